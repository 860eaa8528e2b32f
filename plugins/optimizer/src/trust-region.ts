// Shortens any step that moves the policy too far, as measured by KL on the step's own completions.
import { episodesOf, InputError, isDemonstration, mean, type PluginContext, type Sample, sum } from '@rlvr/core'

/** The learner's name for the weights before the step. */
const PREVIOUS = 'scratch-previous'
/** The completions on which KL is measured. Each costs a forward pass. */
const PROBES = 8
/** KL grows with the square of a small step. Past this many times the limit that fails, so it is measured again. */
const FAR = 16
const MAX_TRIES = 10

/** The k3 estimate, summed over each completion's tokens, and averaged over the completions. */
const klPerCompletion = (before: number[][], after: number[][]): number =>
  mean(
    before.map((old, at) =>
      sum(old.map((logprob, t) => Math.expm1(after[at]![t]! - logprob) - (after[at]![t]! - logprob))),
    ),
  )

export function keepWithin(ctx: PluginContext, limit: () => number): void {
  const learner = ctx.get('learner')
  if (!learner.revert) throw new InputError('"maxKl" needs an engine that has `revert`. Unset it.')
  let probes: Sample[] = []
  let before: number[][] = []
  const logprobs = async (): Promise<number[][]> =>
    (await learner.score(probes, { temperature: ctx.settings.temperature })).map((scores) => scores.logprobs)

  ctx.on('advantages', async (groups) => {
    const sampled = episodesOf(groups).filter((episode) => !isDemonstration(episode))
    probes = sampled.filter((_, at) => at % Math.ceil(sampled.length / PROBES) === 0)
    if (probes.length === 0) return
    before = await logprobs()
    await learner.snapshot(PREVIOUS)
  })
  ctx.on('update', async ({ update }) => {
    if (probes.length === 0 || !update.applied) return
    let share = 1
    for (let tries = 1; ; tries++) {
      const kl = klPerCompletion(before, await logprobs())
      if (tries === 1) ctx.report({ proposedKl: kl })
      if (kl <= limit()) break
      const isFar = !(kl < FAR * limit())
      const keep = !isFar ? Math.sqrt(limit() / kl) : tries < MAX_TRIES && !Number.isNaN(kl) ? FAR ** -0.5 : 0
      await learner.revert!(PREVIOUS, keep)
      share *= keep
      if (!isFar || keep === 0) break
    }
    ctx.report({ stepShare: share })
  })
}
