// Keeps a run on the versions of Hub data sets that it began with.
import type { PluginContext, Position } from '@rlvr/core'
import type { Snapshots } from './source-files.js'

/** By run, since each stage reads its data anew. A run has one position, which stands for it here. */
const taken = new WeakMap<Position, Snapshots>()

/** The run's snapshots so far. What is added to them is stored with the run as the stage starts. */
export function snapshotsOf(ctx: PluginContext, stored: Snapshots = {}): Snapshots {
  const snapshots = Object.assign(taken.get(ctx.position) ?? {}, stored)
  taken.set(ctx.position, snapshots)
  ctx.on('stageStart', async () => {
    const folder = ctx.find('store')?.folder
    if (!folder || Object.keys(snapshots).length === 0) return
    const { pinOptions } = await import('@rlvr/stored-config')
    await pinOptions(folder, '@rlvr/plugin-data', ctx.id, { snapshots })
  })
  return snapshots
}
