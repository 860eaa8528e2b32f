import { type Evaluation, type Host, InputError, type Model, type Plan, withKernel } from '@rlvr/core'
import { cautions, evaluate } from './evaluate.js'
import type { EvalOptions } from './options.js'

export const NAME = '@rlvr/plugin-eval'

export interface EvaluateRequest {
  /** A PEFT folder. Without one, the model is evaluated as the plan starts it. */
  adapter?: string
  split?: 'test' | 'validation'
  /** Sees the model before anything is sampled, and may throw. */
  onModel?: (model: Model) => Promise<void>
}

/** Evaluates with the last stage's services and the options of the plan's eval entry. Nothing is written. */
export async function evaluatePlan(
  plan: Plan,
  { adapter, split = 'test', onModel }: EvaluateRequest = {},
  host: Partial<Host> = {},
): Promise<Evaluation> {
  const { instances, settings } = plan.stages.at(-1)!
  const entry = instances.find(({ plugin }) => plugin.name === NAME)
  if (!entry) throw new InputError(`The config has no entry for ${NAME}. Add one.`)
  const options = entry.options as EvalOptions

  return withKernel(plan, host, async (kernel) => {
    await kernel.enter(plan.stages.length - 1)
    await kernel.find('reporter')
    const limit = split === 'test' ? options.tasks : options.validationTasks
    const tasks = await (await kernel.get('dataset')).heldOut(split, limit)
    if (tasks.length === 0) {
      throw new InputError(`There are no ${split} tasks to evaluate. Give some with --data, or raise --tasks.`)
    }
    const model = await kernel.get('model')
    const weights = adapter === undefined ? undefined : await model.readAdapter(adapter)
    const sampler = await kernel.get('sampler')
    await onModel?.(model)
    if (weights) await (await kernel.get('learner')).setAdapter(weights)
    await sampler.sync(0)
    const when = weights ? 'after' : 'before'
    const evaluation = await evaluate(kernel, tasks, { when, split, step: 0, settings, options })
    for (const text of cautions(evaluation, entry.id))
      kernel.host.reporter.message({ level: 'warn', from: entry.id, text })
    return evaluation
  })
}
