// KL to the reference for a run whose loss does not compute it.
import { isDemonstration, type Learner, mean, type StepReport } from '@rlvr/core'

/** The bound that the policy losses put on one token's term, so that the two figures compare. */
const MAX_TERM = 10

/** The k3 estimate per token, on `share` of the step's replies. They are the first ones, so they share prompts. */
export async function estimateKl(
  { groups }: StepReport,
  learner: Pick<Learner, 'score'>,
  { share, temperature }: { share: number; temperature: number },
): Promise<number | null> {
  const sampled = groups.flatMap(({ episodes }) => episodes).filter((episode) => !isDemonstration(episode))
  const chosen = sampled.slice(0, Math.ceil(share * sampled.length))
  if (chosen.length === 0) return null
  const reference = await learner.score(chosen, { weights: 'reference', temperature })
  const logRatios = chosen.flatMap(({ logprobs }, at) => logprobs.map((own, t) => reference[at]!.logprobs[t]! - own))
  return mean(logRatios.map((logRatio) => Math.min(MAX_TERM, Math.expm1(logRatio) - logRatio)))
}
