// Scales the sample's time and memory up to the whole stage.
import { totalmem } from 'node:os'
import { type Group, mean, type Sequence, sequenceOf, sum } from '@rlvr/core'
import { type Bench, ifSettable, providerWith } from './bench.js'
import { count, type Finding } from './finding.js'

/** The backward pass is timed on about this many tokens. */
const TIMED_TOKENS = 768
const LONG_RUN_HOURS = 24
const MIB = 2 ** 20

export interface Workload {
  groups: Group[]
  /** What it took to sample and score them. */
  seconds: number
  /** The share of groups that would be trained on. */
  trained: number
}

/** Episodes of one group share their prompt's work. */
const sizeOf = (episodes: readonly Sequence[]): number =>
  episodes[0]!.promptIds.length + sum(episodes.map(({ tokens }) => tokens.length))

/** Seconds for the forward and backward pass of one token. It changes no weights. */
async function timeLearning({ learner }: Bench, groups: Group[]): Promise<number> {
  if (!learner) return 0
  const time = async (batch: Sequence[]): Promise<number> => {
    const started = performance.now()
    await learner.gradient(batch, ({ logprobs }) => ({ value: 0, dLogprobs: logprobs.map(() => 1e-3) }), {
      approximate: true,
    })
    return (performance.now() - started) / 1000
  }
  const chosen: Sequence[][] = []
  let size = 0
  for (const { episodes } of groups) {
    if (size >= TIMED_TOKENS) break
    let taken = 1
    while (taken < episodes.length && size + sizeOf(episodes.slice(0, taken)) < TIMED_TOKENS) taken++
    chosen.push(episodes.slice(0, taken))
    size += sizeOf(chosen.at(-1)!)
  }
  // The first call also builds the engine's graphs.
  const { promptIds, tokens } = chosen[0]![0]!
  await time([sequenceOf(promptIds.slice(0, 2), tokens.slice(0, 1))])
  return (await time(chosen.flat())) / size
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Number(seconds.toPrecision(2))} s`
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Number((seconds / 3600).toPrecision(2))} h`
}

const gigabytes = (bytes: number): string => `${(bytes / 2 ** 30).toFixed(1)} GiB`

export async function checkCost(bench: Bench, { groups: all, seconds, trained }: Workload): Promise<Finding[]> {
  // An episode that failed before its first turn has no tokens to time.
  const groups = all.filter(({ episodes }) => episodes.every(({ spans }) => spans.length > 0))
  if (groups.length === 0) return []
  const { steps, prompts, groupSize } = bench.kernel.stage.settings
  const episodes = groups.flatMap((group) => group.episodes)
  const groupTokens = mean(episodes.map(({ promptIds, tokens }) => promptIds.length + groupSize * tokens.length))
  const sampling = (seconds / episodes.length) * prompts * groupSize
  const learning = (await timeLearning(bench, groups)) * groupTokens * prompts * trained
  const total = steps * (sampling + learning)

  const budget = providerWith(bench, 'learner', 'memory')?.options.memory
  const used = process.resourceUsage().maxRSS * 1024 + ((await bench.learner?.memory())?.peak ?? 0)
  // A whole step is larger than the sample, and may fill the engine's budget for activations.
  const atMost = used + (typeof budget === 'number' ? budget * MIB : 0)
  const available = Math.min(totalmem(), process.constrainedMemory() || Infinity)
  const memory = atMost > used ? `${gigabytes(used)} to ${gigabytes(atMost)}` : `at least ${gigabytes(used)}`

  const findings: Finding[] = [
    {
      check: 'cost',
      severity: 'info',
      message:
        `Expected time: about ${duration(sampling + learning)} a step (${duration(sampling)} sampling, ${duration(learning)} learning), ` +
        `and ${duration(total)} for ${count(steps, 'step')}, without evaluation.\nExpected memory: ${memory}, of this machine's ${gigabytes(available)}.`,
      details: { secondsPerStep: sampling + learning, seconds: total, memoryBytes: used, maxMemoryBytes: atMost },
    },
  ]
  if (total > LONG_RUN_HOURS * 3600) {
    const message = `The run would take about ${duration(total)} at this machine's present speed.`
    findings.push({
      check: 'time',
      severity: 'warning',
      message,
      cure: 'Lower run.steps, run.prompts or run.maxTokens, or use a faster machine.',
    })
  }
  if (atMost > 0.9 * available) {
    const message = `The run may need ${gigabytes(atMost)} of memory, and this machine has ${gigabytes(available)}.`
    findings.push({
      check: 'memory',
      severity: 'warning',
      message,
      cure: `Choose a smaller model${ifSettable(bench, 'learner', 'memory', (name) => `, or lower ${name}`)}.`,
    })
  }
  return findings
}
