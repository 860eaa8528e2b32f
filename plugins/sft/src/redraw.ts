import type { Awaitable, PluginContext, Task } from '@rlvr/core'

/** Tasks drawn for one step before it gives up, where the data set has no end. */
const MAX_DRAWS = 10_000

/** What `teach` makes of the `drawn` tasks. For each that it gives nothing for, it draws another. */
export async function redraw(
  ctx: PluginContext,
  drawn: Task[],
  teach: (task: Task) => Awaitable<Task[]>,
): Promise<Task[]> {
  const dataset = ctx.get('dataset')
  const found = (await Promise.all(drawn.map(teach))).flat()
  const most = Math.max(MAX_DRAWS, 2 * (dataset.size ?? 0))
  for (let draws = 0; found.length < drawn.length && draws < most; draws++) {
    ctx.signal.throwIfAborted()
    found.push(...(await teach((await dataset.take(1))[0]!)))
  }
  return found
}
