// What is reported of a side's steps, and how two sides are compared.
import { sum } from '@rlvr/core'
import { mebibytes, median } from '../harness/measure.js'
import type { OurStep } from '../harness/workload.js'

export type Step = Omit<OurStep, 'enginePeakBytes'>
export type Ratios = Record<'ratioPerStep' | 'ratioPerToken' | 'ratio', number>
export type Figures = ReturnType<typeof summarize>

export const describe = ({ seconds, sample, update, lengths }: Step): string =>
  `${seconds.toFixed(2)} s (sampling ${sample.toFixed(2)}, update ${update.toFixed(2)}), ${sum(lengths)} tokens`

export const labelOf = (index: number): string => (index === 0 ? 'warm-up' : `step ${index}`)

/** The first step is the warm-up, which otherwise counts only towards memory. */
export function summarize(steps: Step[]) {
  const timed = steps.slice(1)
  const lengths = timed.flatMap(({ lengths }) => lengths).sort((a, b) => a - b)
  return {
    seconds: median(timed.map(({ seconds }) => seconds)),
    sample: median(timed.map(({ sample }) => sample)),
    update: median(timed.map(({ update }) => update)),
    everyStep: timed.map(({ seconds }) => seconds),
    warmUp: steps[0]!.seconds,
    tokens: timed.map(({ lengths }) => sum(lengths)),
    tokensPerSecond: 1 / median(timed.map(({ lengths, seconds }) => seconds / sum(lengths))),
    lengths: { min: lengths[0]!, median: median(lengths), mean: sum(lengths) / lengths.length, max: lengths.at(-1)! },
    peakMiB: mebibytes(Math.max(...steps.map(({ peakBytes }) => peakBytes))),
  }
}

/** By chance, one side samples more tokens than the other. The lower ratio counts, so that this never favours us. */
export function compare(ours: Figures, peer: Figures): Ratios {
  const ratioPerStep = peer.seconds / ours.seconds
  const ratioPerToken = ours.tokensPerSecond / peer.tokensPerSecond
  return { ratioPerStep, ratioPerToken, ratio: Math.min(ratioPerStep, ratioPerToken) }
}
