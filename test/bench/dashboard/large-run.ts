// A long run's folder, in the store's format. Its replies are drawn from a vocabulary, since no model could write them in time.
import { linkSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createRandom, type Group, type Random, type Sample, type StepReport, sum, textEpisode } from '@rlvr/core'
import { indexLines } from '@rlvr/run'
import { stepMetrics } from '../../../plugins/store/src/metrics.js'
import { rolloutLines } from '../../../plugins/store/src/rollouts.js'

export const [GROUPS, GROUP_SIZE] = [10, 10]
/** Only the first step has these, so a search from the newest must read every step to find them. */
export const RARE = { text: 'eureka', task: 'rare-task', domain: 'rare-domain' }
/** The steps repeat after this many. Each has its own files, so that the system's cache does not flatter a search. */
const DISTINCT_STEPS = 97
const VALIDATE_EVERY = 100

const WORDS = [
  ...`the the the the of of to to and and is is we we so that then each total number answer first next find has more than
    there are in for this gives which means let be cost per hour left after check multiply divide equation value
    therefore because remaining subtract twice apples Wait So Now = = + - * / $x$ \\frac{1}{2}`
    .split(/\s+/)
    .map((word) => ` ${word}`),
  ...'0 1 2 3 4 5 6 7 8 9 1 2 0 5 . . , ,'.split(' '),
  '.\n',
]
const PLUGINS = 'engine reward eval store checkpoint log audit data environment advantage loss optimizer'.split(' ')

const spell = (tokens: readonly number[]): string[] => tokens.map((id) => WORDS[id % WORDS.length]!)
const draw = (random: Random, length: number): number[] => Array.from({ length }, () => random.int(0, 49_151))

function groupOf(random: Random, id: string, tokens: number): Group<Sample> {
  const promptIds = draw(random, 96)
  const task = {
    id,
    prompt: spell(promptIds.slice(0, 64)).join(''),
    reference: '42',
    domain: random.pick(['math', 'logic']),
  }
  const episodes = Array.from({ length: GROUP_SIZE }, (_, index): Sample => {
    const ids = draw(random, random.int(tokens / 2, tokens * 1.5))
    const score = random.int(0, 1)
    return {
      ...textEpisode(task, spell(ids).join('')),
      index,
      promptIds,
      tokens: ids,
      spans: [{ start: 0, end: ids.length, version: 0 }],
      logprobs: ids.map(() => Math.log(random.next())),
      entropies: ids.map(() => 2 * random.next()),
      answer: score ? '42' : '7',
      verdict: { verdict: score ? 'accepted' : 'rejected', score, confidence: 1, reason: score ? 'match' : 'mismatch' },
      reward: { total: score + 0.1, parts: { accuracy: score, format: 0.1 }, confidence: 1 },
      advantage: score - 0.5,
    }
  })
  return { task, episodes }
}

function reportOf(step: number, tokens: number): StepReport {
  const random = createRandom('step', step)
  const groups = Array.from({ length: GROUPS }, (_, at) => groupOf(random, `task-${step}-${at}`, tokens))
  if (step === 0) {
    Object.assign(groups[0]!.task, { id: RARE.task, domain: RARE.domain })
    const verdict = { verdict: 'unscorable', score: null, confidence: 0, reason: 'timeout' }
    Object.assign(groups[0]!.episodes[0]!, { text: `${RARE.text}!`, verdict, reward: null })
  }
  const seconds = { sample: 8, verify: 0.2, reward: 0.01, advantage: 0.001, update: 12 }
  const secondsByPlugin = Object.fromEntries(PLUGINS.map((id) => [id, 1]))
  return { step, stage: 'train', groups, batch: groups, updates: [], seconds, secondsByPlugin, metrics: {} }
}

/** Writes one report's files under any step's number, without turning its numbers into text again. */
function writerOf(report: StepReport, links: boolean) {
  const texts = [...rolloutLines(report, spell)]
  const tails = texts.map((group) =>
    group
      .split(/^\{"step":\d+/m)
      .slice(1)
      .map((tail) => Buffer.from(tail)),
  )
  const figures = {
    ...stepMetrics(report),
    loss: 1e-3,
    gradNorm: 0.4,
    kl: 0.01,
    samplerGap: 1e-5,
    memory: 2e9,
    memoryPeak: 3e9,
  }
  /** By the length of the step's number, which moves every offset. */
  const earlier = new Map<number, { path: string; index: string }>()
  function write(folder: string, step: number): number[] {
    const head = Buffer.from(`{"step":${step}`)
    const sizes = tails.map((group) => sum(group.map((tail) => head.length + tail.length)))
    const path = join(folder, 'rollouts', `${nameOf(step)}.jsonl`)
    const twin = earlier.get(head.length)
    if (twin && links) linkSync(twin.path, path)
    else writeFileSync(path, Buffer.concat(tails.flat().flatMap((tail) => [head, tail])))
    const index = twin?.index ?? [...indexLines(report.groups, sizes)].join('')
    writeFileSync(join(folder, 'index', `${nameOf(step)}.txt`), index)
    earlier.set(head.length, { path, index })
    return [sum(sizes), index.length]
  }
  return { figures, write }
}

const TEST_TASKS = 10_000

const nameOf = (step: number): string => `step-${String(step).padStart(6, '0')}`
const writeJson = (path: string, value: object): void =>
  writeFileSync(path, JSON.stringify({ format: 1, ...value }, null, 2))

export function writeLargeRun(
  folder: string,
  { steps, tokens, links }: { steps: number; tokens: number; links: boolean },
) {
  for (const name of ['rollouts', 'index', 'evaluations']) mkdirSync(join(folder, name), { recursive: true })
  const reports = Array.from({ length: DISTINCT_STEPS + 1 }, (_, step) => reportOf(step, tokens))
  const writers = reports.map((report) => writerOf(report, links))
  const replies = reports
    .slice(1, 3)
    .flatMap(({ groups }) => groups.flatMap(({ task, episodes }) => episodes.map(({ text }) => ({ task, text }))))
  const random = createRandom('metrics')
  const lines: string[] = []
  const bytes = { rollouts: 0, index: 0 }
  for (let step = 1; step <= steps; step++) {
    const { figures, write } = writers[step === 1 ? 0 : 1 + (step % DISTINCT_STEPS)]!
    const [rollouts = 0, index = 0] = write(folder, step)
    bytes.rollouts += rollouts
    bytes.index += index
    // Real figures have all their digits, and differ at every step.
    const noisy = Object.entries(figures).map(([key, value]) => [
      key,
      typeof value === 'number' ? value * (0.8 + 0.2 * random.next()) : value,
    ])
    const strict = 0.2 + 0.5 * Math.sqrt(step / steps)
    lines.push(
      `${JSON.stringify({ ...Object.fromEntries(noisy), step, accuracy: strict + 0.2 * random.next() - 0.1, elapsed: step * 21 })}\n`,
    )
    if (step % VALIDATE_EVERY !== 0) continue
    const metrics = { strictLow: strict - 0.07, strictHigh: strict + 0.07 }
    const evaluation = {
      step,
      when: 'during',
      split: 'validation',
      n: replies.length,
      strict,
      lenient: strict,
      metrics,
      replies,
    }
    writeJson(join(folder, 'evaluations', `${nameOf(step)}-during-validation.json`), evaluation)
  }
  for (const [when, step] of [
    ['before', 0],
    ['after', steps],
  ] as const) {
    const tested = Array.from({ length: TEST_TASKS }, (_, at) => {
      const { task, text } = replies[at % replies.length]!
      const strict = random.next() < (step > 0 ? 0.7 : 0.3)
      const grade = {
        answer: '42',
        lenientAnswer: '42',
        strict,
        lenient: strict,
        reason: strict ? 'match' : 'mismatch',
      }
      return { task: { ...task, id: `test-${at}` }, text, tokens, cutOff: false, ...grade }
    })
    const test = { step, when, split: 'test', n: TEST_TASKS, strict: 0.5, lenient: 0.5, metrics: {}, replies: tested }
    writeJson(join(folder, 'evaluations', `${nameOf(step)}-${when}-test.json`), test)
  }
  writeFileSync(join(folder, 'metrics.jsonl'), lines.join(''))
  writeJson(join(folder, 'config.json'), { stages: [{ plugins: [] }] })
  writeJson(join(folder, 'summary.json'), { status: 'finished', steps })
  return bytes
}
