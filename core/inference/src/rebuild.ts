// Finds the prompt of a run that has stored none, by starting its environment again.
import { type Entry, type Plan, type Task, withKernel } from '@rlvr/core'
import { kindOf } from '@rlvr/grading'
import type { InstanceDescription, Run, Usage } from '@rlvr/run'
import { describeUsages } from './describe.js'
import type { Origin } from './origin.js'
import type { Setting } from './setting.js'

/** The built-in plugins that shape a prompt or an answer. They only read their options, so any run may set those. */
const PLAIN =
  /^@rlvr\/plugin-(env-prompt(#route)?|extract|verifier-code#extractor|reward-nover#(environment|template)|verifier-(math|text|logic))$/

/** Tasks that the run has kept, so that its data is not needed. They are held-out ones, if it made an evaluation. */
export async function tasksOf(run: Run): Promise<Task[]> {
  const tasks = (run.lastEvaluation()?.replies ?? []).map(({ task }) => task)
  const step = run.rolloutSteps().at(-1)
  if (tasks.length === 0 && step !== undefined) for await (const { task } of run.rollouts(step)) tasks.push(task)
  return tasks
}

export async function rebuildUsages(
  run: Run,
  origin: Origin,
  stage: { name: string; plugins: InstanceDescription[] },
  { plan, host }: Setting,
): Promise<Usage[]> {
  const { plugins } = stage
  const maxTokens = Number(plugins.find(({ id }) => id === 'run')?.options.maxTokens)
  const isForeign = (id: string): boolean => plugins.some((one) => one.id === id && !PLAIN.test(one.plugin))
  const kept = await tasksOf(run)
  const tasks = kept.length > 0 ? kept : [{ id: 'probe', prompt: 'A question?', reference: '0' }]

  const describe = (resolved: Plan): Promise<Usage[]> =>
    withKernel(resolved, host, async (kernel) => {
      await kernel.enter(Math.max(0, resolved.stages.map(({ name }) => name).indexOf(stage.name)))
      const [environment, { tokenizer }] = [await kernel.get('environment'), await kernel.get('model')]
      const { instances } = kernel.stage
      const extractor = instances.findLast(({ plugin }) => plugin.provides?.includes('extractor'))
      const verifier = instances.some(({ id }) => id === 'verifier') && (await kernel.get('verifier', 'verifier'))
      const answerKind = verifier ? (task: Task) => kindOf(verifier, task) : undefined
      return describeUsages(tasks, { environment, tokenizer, extractor, answerKind, maxTokens, context: kernel })
    })

  const base = origin.kind === 'adapter' ? origin.base : { name: origin.path }
  const model: Entry = { id: 'model', use: '@rlvr/plugin-model-hf', options: { ...base, date: origin.date } }
  async function fromBuiltIns(cause?: unknown): Promise<Usage[]> {
    if (isForeign('environment') || isForeign('extractor')) throw cause
    const entries = plugins
      .filter(({ plugin }) => PLAIN.test(plugin))
      .map(({ id, plugin, options }) => ({ id, use: plugin, options }))
    return describe(await plan({ plugins: [model, entries], withoutFlags: true }))
  }
  // Other plugins load as they would for `rlvr eval`. A verifier that has gone costs only the kind of its answers.
  return ['environment', 'extractor', 'verifier'].some(isForeign)
    ? plan({ run: run.folder, asTrained: true }).then(describe).catch(fromBuiltIns)
    : fromBuiltIns()
}
