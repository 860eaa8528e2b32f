import { existsSync } from 'node:fs'
import { InputError, type PluginContext, shellWord } from '@rlvr/core'
import { type Checkpoints, type Snapshot, weightsIn } from '@rlvr/run'

/** The newest checkpoint that is intact, or undefined if none was ever made. */
export async function newestIntact(ctx: PluginContext, checkpoints: Checkpoints): Promise<Snapshot | undefined> {
  const damaged = new Map<number, string>()
  for (const step of checkpoints.steps()) {
    const found = await checkpoints.read(step)
    if (!found) continue
    if (typeof found === 'string') {
      damaged.set(step, `${checkpoints.paths.checkpointOf(step)} is damaged (${found}).`)
      continue
    }
    const { stage, stageStep } = found.position
    const { steps } = ctx.plan.stages[stage]!.settings
    if (stageStep > steps) {
      throw new InputError(`the run has already made ${stageStep} steps. Set --steps to that or more, not ${steps}.`)
    }
    for (const [bad, problem] of damaged) {
      ctx.log.warn(`${problem} Falling back to the checkpoint of step ${step}.`)
      await checkpoints.setAside(bad)
    }
    return found
  }
  if (damaged.size === 0) return undefined
  const { folder } = ctx.get('store')
  const hasWeights = existsSync(weightsIn(folder).path)
  const fromWeights = hasWeights ? `. To start from this run's weights, add --from ${shellWord(folder)}` : ''
  throw new InputError(
    `no checkpoint is intact. ${[...damaged.values()].join(' ')} ` +
      `Restore one from a copy, or start again with another --out${fromWeights}.`,
  )
}
