// Samples replies to held-out tasks and grades them. It changes no state, so training does not notice it.
import {
  type Decoding,
  deriveSeed,
  type Environment,
  type Episode,
  type EvaluatedReply,
  type Evaluation,
  type Extractor,
  type Grade,
  type Grader,
  type Host,
  type Meter,
  type Players,
  policyLength,
  type RunSettings,
  rollOut,
  type Task,
  textEpisode,
  transcriptOf,
} from '@rlvr/core'
import type { Budget } from '@rlvr/run'
import { addMeasures } from './measures.js'
import type { EvalOptions } from './options.js'
import { byDomain, domainScores, scoresOf } from './scores.js'

export interface Examiner extends Players {
  grader?: Grader
  extractor?: Extractor
  decoding?: Decoding
  meter?: Meter
  budget?: Budget
  settings: RunSettings
  options: EvalOptions
  host: Host
}

/** Episodes per call of the sampler, which bounds memory however many tasks there are. */
const BATCH = 512
/** Under a time limit, a first batch of this many episodes gives the pace. */
const FIRST_BATCH = 32
/** The best constant answer is sought among this many of the commonest references. */
const CANDIDATES = 5

/** With `limits`, it takes the first tasks that fit, and counts the others in `metrics.unreached`. */
export async function evaluate(
  examiner: Examiner,
  all: Task[],
  about: Pick<Evaluation, 'when' | 'split' | 'step'>,
  { tasks: most = all.length, seconds = Infinity }: { tasks?: number; seconds?: number } = {},
): Promise<Evaluation> {
  const started = performance.now()
  const spent = (): number => (performance.now() - started) / 1000
  const { settings, options, host, decoding, grader } = examiner
  const { samples, topK, topP, maxTokens = settings.maxTokens } = options
  const { temperature = samples > 1 ? settings.temperature : 0, k = samples > 1 ? [samples] : [] } = options
  // The seed leaves out the step, so that before and after differ in the weights alone.
  const seed = deriveSeed(settings.seed, 'evaluation', about.split)
  const sampling = { groupSize: samples, temperature, topK, topP, maxTokens, decoding, seed, signal: host.signal }
  const players = { ...examiner, environment: withoutDemonstrations(examiner.environment) }
  const [label, total] = [`evaluating on ${about.split}`, most * samples]
  function batchAfter(done: number): number {
    const affordable = done > 0 ? Math.floor((done * seconds) / spent()) - done : Infinity
    const episodes = done === 0 && seconds < Infinity ? FIRST_BATCH : BATCH
    return Math.min(most - done, Math.ceil(episodes / samples), affordable)
  }

  const replies: EvaluatedReply[] = []
  let at = 0
  for (let size = batchAfter(0); size > 0; size = batchAfter(at)) {
    const onProgress = (done: number) => host.reporter.progress({ label, done: at * samples + done, total })
    onProgress(0)
    const groups = await rollOut(all.slice(at, at + size), players, { ...sampling, onProgress })
    const grading = groups.flatMap(({ task, episodes }) => episodes.map((episode) => graded(grader, task, episode)))
    const done = await Promise.all(grading)
    const measures = await examiner.meter?.measure(groups)
    replies.push(...done.map((reply, at) => (measures ? { ...reply, measures: measures[at] } : reply)))
    host.signal.throwIfAborted()
    at += size
  }
  const tasks = all.slice(0, at)
  const scores = scoresOf(replies, k, (task) => hasShortAnswer(grader, task))
  Object.assign(scores.metrics, { maxTokens, temperature }, at < all.length && { unreached: all.length - at })
  if (examiner.meter) addMeasures(scores, replies)
  const seeksConstant = about.when !== 'during' && scores.strict !== null
  const constant = seeksConstant ? await bestConstant(examiner, tasks) : undefined
  const domains = domainScores(replies, k, (task) => hasShortAnswer(grader, task))
  for (const [domain, own] of seeksConstant ? byDomain(tasks, (task) => task) : []) {
    if (domains) domains[domain]!.constant = await bestConstant(examiner, own)
  }
  examiner.budget?.evaluated(replies.length, spent())
  return { ...about, ...scores, constant, strategy: decoding && true, domains, replies }
}

/** Two right programs, poems or plays seldom have the same text, so to count equal ones says nothing. */
const hasShortAnswer = (grader: Grader | undefined, task: Task): boolean =>
  ['math', 'text'].includes(grader?.answerKind?.(task) ?? 'text')

/** In a supervised stage the environment plays the demonstration, which is not what the model would say. */
const withoutDemonstrations = (environment: Environment): Environment => ({
  async reset(task, options) {
    const attempt = await environment.reset(task, options)
    const { promptIds, prefill, stop } = attempt
    return attempt.demonstrate ? { promptIds, prefill, stop, step: (action) => attempt.step(action) } : attempt
  },
})

const isRight = (grade: Grade | undefined): boolean | null =>
  grade?.verdict && grade.verdict.verdict !== 'unscorable' ? grade.verdict.verdict === 'accepted' : null

async function graded(grader: Grader | undefined, task: Task, episode: Episode): Promise<EvaluatedReply> {
  const strict = await grader?.grade(task, episode)
  // A reply that is right in the format is right, so lenient accuracy is never below strict.
  const lenient = isRight(strict) === false ? await grader!.grade(task, episode, { lenient: true }) : strict
  const isScorable = isRight(lenient) !== null
  return {
    task,
    text: transcriptOf(episode),
    tokens: policyLength(episode),
    cutOff: episode.stop === 'length',
    answer: strict?.answer ?? null,
    lenientAnswer: lenient?.answer ?? null,
    strict: isScorable ? isRight(strict) : null,
    lenient: isRight(lenient),
    reason: (isScorable ? strict : lenient)?.verdict?.reason,
  }
}

async function bestConstant({ grader, extractor, host }: Examiner, tasks: Task[]): Promise<Evaluation['constant']> {
  const counts = new Map<string, number>()
  for (const { reference } of tasks.filter((task) => hasShortAnswer(grader, task)))
    if (reference) counts.set(reference, (counts.get(reference) ?? 0) + 1)
  let best: Evaluation['constant']
  for (const [answer] of [...counts].sort((a, b) => b[1] - a[1]).slice(0, CANDIDATES)) {
    const text = extractor?.write?.(answer) ?? answer
    const grades = await Promise.all(
      tasks.map((task) => grader!.grade(task, textEpisode(task, text), { lenient: true })),
    )
    host.signal.throwIfAborted()
    const scored = grades.map(isRight).filter((right) => right !== null)
    const score = scored.filter(Boolean).length / scored.length
    if (score > (best?.score ?? 0)) best = { answer, score }
  }
  return best
}

/** What makes a figure mislead, each with its cure. */
export function cautions({ metrics }: Evaluation, id: string): string[] {
  const { cutOff = 0, maxTokens, unscorable, unreached } = metrics
  const warnings: string[] = []
  if (unreached) warnings.push(`The time limit left out ${unreached} held-out tasks. Raise --minutes to include them.`)
  if (cutOff > 0.05) {
    warnings.push(
      `${(cutOff * 100).toFixed(1)}% of the held-out replies were cut off at ${maxTokens} tokens, ` +
        `so brevity may pass for skill. Raise ${id}.maxTokens.`,
    )
  }
  if (unscorable)
    warnings.push(`${unscorable} held-out replies could not be scored, and are left out. Each has its reason saved.`)
  return warnings
}
