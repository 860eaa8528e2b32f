// Shows other plugins a few tasks before anything is sampled, so that a verifier that does not fit them is found at once.
import { type Dataset, type PluginContext, peek } from '@rlvr/core'

const TASKS_PER_SPLIT = 16

export async function preview(ctx: PluginContext, dataset: Dataset): Promise<void> {
  const { position, plan, settings } = ctx
  // One part of a mix does not speak for the whole.
  const datasets = plan.stages[position.stage]!.instances.filter(({ plugin }) => plugin.provides?.includes('dataset'))
  if (position.step > 0 || settings.steps === 0 || datasets.length > 1) return
  // Held-out tasks are a fair sample, and reading them moves no draw.
  const tasks = [
    ...(await dataset.heldOut('validation', TASKS_PER_SPLIT)),
    ...(await dataset.heldOut('test', TASKS_PER_SPLIT)),
  ]
  if (tasks.length === 0) return
  const environment = ctx.find('environment')
  const attempt = environment && (await peek(environment, tasks[0]!, ctx))
  if (!attempt?.demonstrate && !environment?.ownVerdicts) await ctx.emit('preview', tasks)
}
