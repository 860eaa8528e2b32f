// Samples replies to held-out tasks and grades them. It changes no state, so training does not notice it.
import {
  type Awaitable,
  deriveSeed,
  EarlyGrades,
  type Episode,
  type EvaluatedReply,
  type Evaluation,
  type Extractor,
  episodesOf,
  type Grade,
  type Grader,
  type Group,
  type Host,
  mayGradeEarly,
  type Plan,
  type Position,
  policyLength,
  type RunSettings,
  rollOut,
  type ScoredEpisode,
  type ServiceKind,
  type Services,
  scoreGroups,
  type Task,
  textEpisode,
  transcriptOf,
} from '@rlvr/core'
import { type Budget, percent } from '@rlvr/run'
import { addMeasures } from './measures.js'
import type { EvalOptions } from './options.js'
import { counting, samplingProgress } from './progress.js'
import { byDomain, domainScores, scoresOf } from './scores.js'

/** A plugin's context during training, or a command's kernel. */
interface Provider {
  get<Kind extends ServiceKind>(kind: Kind): Awaitable<Services[Kind]>
  find<Kind extends ServiceKind>(kind: Kind): Awaitable<Services[Kind] | undefined>
  host: Host
  plan: Plan
  position: Position
}

interface Request extends Pick<Evaluation, 'when' | 'split' | 'step'> {
  settings: RunSettings
  options: EvalOptions
  /** Only the first `most` tasks are taken, or those that fit into `seconds`. `metrics.unreached` counts the others. */
  most?: number
  seconds?: number | undefined
  /** Hears of the pace. */
  budget?: Budget | undefined
}

/** Episodes per call of the sampler. Each holds its environment's attempt open, so they must be bounded. */
const BATCH = 512
/** Under a time limit, a first batch of this many episodes gives the pace. */
const FIRST_BATCH = 32
/** The best constant answer is sought among this many of the commonest references. */
const CANDIDATES = 5

export async function evaluate(provider: Provider, all: Task[], request: Request): Promise<Evaluation> {
  const { settings, options, most = all.length, seconds = Infinity, budget, ...about } = request
  const { host } = provider
  const players = {
    environment: await provider.get('environment'),
    sampler: await provider.get('sampler'),
    tokenizer: (await provider.get('model')).tokenizer,
    context: { settings, host },
  }
  const grader = await provider.find('grader')
  const extractor = await provider.find('extractor')
  const decoding = await provider.find('decoding')
  const meter = await provider.find('meter')

  const started = performance.now()
  const spent = (): number => (performance.now() - started) / 1000
  const { samples, topK, topP, maxTokens = settings.maxTokens } = options
  const { temperature = samples > 1 ? settings.temperature : 0, k = samples > 1 ? [samples] : [] } = options
  // The seed leaves out the step, so that before and after differ in the weights alone.
  const seed = deriveSeed(settings.seed, 'evaluation', about.split)
  const sampling = { groupSize: samples, temperature, topK, topP, maxTokens, decoding, seed, signal: host.signal }
  const label = `evaluating on ${about.split}`
  const gradesEarly = mayGradeEarly(provider.plan.stages[provider.position.stage]!.instances)
  /** The tasks that it will take in all, at the pace of the first `done`. */
  const reach = (done: number): number => (done > 0 ? Math.min(most, Math.floor((done * seconds) / spent())) : most)

  const replies: EvaluatedReply[] = []
  let at = 0
  for (let end = reach(0); at < end; end = reach(at)) {
    const size = Math.min(end - at, Math.ceil((at === 0 && seconds < Infinity ? FIRST_BATCH : BATCH) / samples))
    const onProgress = samplingProgress(host.reporter, label, at * samples, end * samples)
    onProgress(0, size * samples)
    const grades = grader && new EarlyGrades(grader)
    const onEpisode = gradesEarly ? (task: Task, episode: Episode) => grades?.start(task, episode) : undefined
    const groups = await rollOut(all.slice(at, at + size), players, { ...sampling, onProgress, onEpisode })
    const strict = await scoreGroups(groups, {
      grader: grades && counting(grades, host.reporter, label, size * samples),
    })
    const done = await withLenient(groups, strict, grader)
    const measures = await meter?.measure(groups)
    replies.push(...done.map((reply, at) => (measures ? { ...reply, measures: measures[at] } : reply)))
    host.signal.throwIfAborted()
    at += size
  }
  const tasks = all.slice(0, at)
  const scores = scoresOf(replies, k, (task) => hasShortAnswer(grader, task))
  Object.assign(scores.metrics, { maxTokens, temperature }, at < all.length && { unreached: all.length - at })
  if (meter) addMeasures(scores, replies)
  const seeksConstant = about.when !== 'during' && scores.strict !== null
  const constantOf = (some: Task[]) => bestConstant(some, grader!, extractor, host.signal)
  const constant = seeksConstant ? await constantOf(tasks) : undefined
  const domains = domainScores(replies, k, (task) => hasShortAnswer(grader, task))
  for (const [domain, own] of seeksConstant ? byDomain(tasks, (task) => task) : []) {
    if (domains) domains[domain]!.constant = await constantOf(own)
  }
  budget?.evaluated(replies.length, spent())
  return { ...about, ...scores, constant, strategy: decoding && true, domains, replies }
}

/** Two right programs, poems or plays seldom have the same text, so to count equal ones says nothing. */
const hasShortAnswer = (grader: Grader | undefined, task: Task): boolean =>
  ['math', 'text'].includes(grader?.answerKind?.(task) ?? 'text')

const isRight = ({ verdict }: Grade): boolean | null =>
  verdict && verdict.verdict !== 'unscorable' ? verdict.verdict === 'accepted' : null

async function withLenient(
  groups: Group[],
  scored: Group<ScoredEpisode>[],
  grader: Grader | undefined,
): Promise<EvaluatedReply[]> {
  // A reply that is right in the format is right, so lenient accuracy is never below strict.
  const isWrong = (grade: Grade): boolean => isRight(grade) === false
  const wrong = groups.map(({ task, episodes }, group) => ({
    task,
    episodes: episodes.filter((_, at) => isWrong(scored[group]!.episodes[at]!)),
  }))
  const regraded = episodesOf(await scoreGroups(wrong, { grader, lenient: true }))
  return scored.flatMap(({ task, episodes }) =>
    episodes.map((strict) => {
      const lenient = isWrong(strict) ? regraded.shift()! : strict
      const isScorable = isRight(lenient) !== null
      const { verdict } = isScorable ? strict : lenient
      return {
        task,
        text: transcriptOf(strict),
        tokens: policyLength(strict),
        cutOff: strict.stop === 'length',
        answer: strict.answer,
        lenientAnswer: lenient.answer,
        strict: isScorable ? isRight(strict) : null,
        lenient: isRight(lenient),
        reason: verdict?.reason,
        ...(verdict?.details && verdict.verdict !== 'accepted' && { details: verdict.details }),
      }
    }),
  )
}

async function bestConstant(
  tasks: Task[],
  grader: Grader,
  extractor: Extractor | undefined,
  signal: AbortSignal,
): Promise<Evaluation['constant']> {
  const counts = new Map<string, number>()
  for (const { reference } of tasks.filter((task) => hasShortAnswer(grader, task)))
    if (reference) counts.set(reference, (counts.get(reference) ?? 0) + 1)
  let best: Evaluation['constant']
  for (const [answer] of [...counts].sort((a, b) => b[1] - a[1]).slice(0, CANDIDATES)) {
    const text = extractor?.write?.(answer) ?? answer
    const grades = await Promise.all(
      tasks.map((task) => grader.grade(task, textEpisode(task, text), { lenient: true })),
    )
    signal.throwIfAborted()
    const scored = grades.map(isRight).filter((right) => right !== null)
    const score = scored.filter(Boolean).length / scored.length
    if (score > (best?.score ?? 0)) best = { answer, score }
  }
  return best
}

/** What makes a figure mislead, each with its fix. */
export function cautions({ metrics }: Evaluation, id: string): string[] {
  const { cutOff = 0, maxTokens, unscorable, unreached } = metrics
  const warnings: string[] = []
  if (unreached) warnings.push(`The time limit left out ${unreached} held-out tasks. Raise --minutes to include them.`)
  if (cutOff > 0.05) {
    warnings.push(
      `${percent(cutOff)} of the held-out completions were truncated at ${maxTokens} tokens, ` +
        `so shorter completions may look more accurate than they are. Raise ${id}.maxTokens.`,
    )
  }
  if (unscorable)
    warnings.push(
      `${unscorable} held-out completions could not be scored, and are left out. Each has its reason saved.`,
    )
  return warnings
}
