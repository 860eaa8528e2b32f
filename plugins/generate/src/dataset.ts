// The `dataset` service: tasks are generated as training asks for them, so their difficulty follows the policy.
import { createRandom, deriveSeed, InputError, type Json, type PluginContext, type Task } from '@rlvr/core'
import { countsText, fixFor, posedOf } from './fates.js'
import { type GeneratorState, TaskGenerator } from './generator.js'
import type { GenerateOptions } from './schema.js'

declare module '@rlvr/core' {
  interface Services {
    generator: TaskGenerator
  }
}

/** Held-out tasks of each split that are ruled out, where their source has no end. A file's all are. */
const MAX_HELD_OUT = 2000
/** Earlier tasks that can fill a step when nothing new comes. */
const MAX_SPARE = 1024

type Saved = { generator: GeneratorState; fresh: Task[]; spare: Task[] }

async function openGenerator(ctx: PluginContext, options: GenerateOptions): Promise<TaskGenerator> {
  const { poser, heldOut } = options
  const examiner = {
    environment: ctx.get('environment'),
    sampler: ctx.get('sampler'),
    tokenizer: ctx.get('model').tokenizer,
    grader: ctx.get('grader'),
    extractor: ctx.find('extractor'),
    context: ctx,
    settings: ctx.settings,
    signal: ctx.signal,
  }
  const second = poser && {
    sampler: ctx.get('sampler', poser.engine),
    tokenizer: ctx.get('model', poser.model).tokenizer,
  }
  await second?.sampler.sync(0)
  const seed = deriveSeed(ctx.settings.seed, ctx.position.stage, 'generate', ctx.id)
  const generator = new TaskGenerator(second ?? examiner, examiner, options, seed)
  const source = heldOut === undefined ? undefined : ctx.get('dataset', heldOut)
  const limit = source?.size === undefined ? MAX_HELD_OUT : Infinity
  const held = [await source?.heldOut('test', limit), await source?.heldOut('validation', limit)]
  await generator.prepare(held.flatMap((tasks) => tasks ?? []))
  return generator
}

export async function setUpDataset(ctx: PluginContext, options: GenerateOptions): Promise<void> {
  const generator = await openGenerator(ctx, options)
  let [fresh, spare]: [Task[], Task[]] = [[], []]
  let hasWarned = false

  /** Earlier tasks in place of new ones. The kinds get one round at the next step, when the policy has moved. */
  function repeats(count: number): Task[] {
    const { counts, histories, round } = generator.state
    const why = `${countsText(counts)} ${fixFor(counts, ctx.id)}`
    if (spare.length === 0) throw new InputError(`${ctx.id}: the model generated no usable task. ${why}`)
    if (!hasWarned)
      ctx.log.warn(`No new task was generated in ${options.patience} rounds, so earlier ones are reused. ${why}`)
    hasWarned = true
    for (const history of Object.values(histories)) history.barren = options.patience - 1
    const order = createRandom(ctx.settings.seed, 'spare', round).shuffle(spare)
    return Array.from({ length: count }, (_, at) => order[at % order.length]!)
  }

  ctx.provide('generator', generator)
  ctx.provide('dataset', {
    async take(count) {
      while (fresh.length < count && generator.live.length > 0) {
        ctx.progress({ label: 'generating tasks', done: fresh.length, total: count })
        fresh.push(...(await generator.round()))
      }
      const tasks = fresh.splice(0, count)
      spare = [...spare, ...tasks].slice(-MAX_SPARE)
      const { counts } = generator.state
      const figures = Object.entries({ posed: posedOf(counts), ...counts, repeated: count - tasks.length })
      ctx.report(Object.fromEntries(figures.map(([name, value]) => [`${ctx.id}/${name}`, value])))
      return tasks.length < count ? [...tasks, ...repeats(count - tasks.length)] : tasks
    },
    // Tasks that the policy has generated and filtered would be no fair test of it.
    heldOut: (split, limit) =>
      options.heldOut === undefined ? [] : ctx.get('dataset', options.heldOut).heldOut(split, limit),
  })
  ctx.on('checkpoint', (state) => {
    state[ctx.id] = structuredClone({ generator: generator.state, fresh, spare } satisfies Saved) as unknown as Json
  })
  ctx.on('restore', (state) => {
    const saved = structuredClone(state[ctx.id]) as unknown as Saved
    generator.restore(saved.generator)
    ;({ fresh, spare } = saved)
  })
}
