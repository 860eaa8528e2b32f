// The `dataset` service over files.
import { type Dataset, deriveSeed, InputError, type PluginContext, peek, type Task } from '@rlvr/core'
import { Catalog } from './catalog.js'
import { type DrawState, Draws } from './draws.js'
import { Lengths } from './lengths.js'
import { plural, withoutRepeats } from './messages.js'
import type { FullOptions } from './options.js'
import { preview } from './preview.js'
import { snapshotsOf } from './snapshots.js'
import { splitCatalog } from './splits.js'
import { STATE_VERSION, savedState } from './state.js'

function lengthsFor(ctx: PluginContext, catalog: Catalog, { maxPromptTokens }: FullOptions): Lengths | undefined {
  const environment = ctx.find('environment')
  const contextLength = ctx.find('sampler')?.contextLength ?? Infinity
  // A reply may be cut short by the context, but it always gets a fair part of it.
  const room = Math.max(1, Math.min(ctx.settings.maxTokens, Math.floor(contextLength / 4)))
  const promptTokens = Math.min(maxPromptTokens ?? contextLength - room, contextLength - 1)
  return environment && promptTokens < Infinity
    ? new Lengths(catalog, (task) => peek(environment, task, ctx), { promptTokens, contextLength }, withoutRepeats(ctx))
    : undefined
}

export async function setUpDataset(ctx: PluginContext, options: FullOptions): Promise<void> {
  const { signal, progress, baseOf } = ctx
  const log = withoutRepeats(ctx)
  const snapshots = snapshotsOf(ctx, options.snapshots)
  const catalog = await Catalog.read(options, { log, signal, progress, baseOf, snapshots })
  ctx.onDispose(() => catalog.close())
  const splits = splitCatalog(catalog, options, log)
  const { train, validation, test } = splits
  const { testOnly } = options
  if (train.length === 0 && !testOnly) {
    throw new InputError(
      'every training row is also in a held-out split. Give "test" and "validation" other files than "path".',
    )
  }
  log.info(
    `${plural(train.length, 'task')} to train on, ${validation.length.toLocaleString('en')} for validation and ${test.length.toLocaleString('en')} for testing.`,
  )

  const lengths = lengthsFor(ctx, catalog, options)
  const draws = new Draws(
    catalog,
    testOnly ? test : train,
    options,
    deriveSeed(ctx.settings.seed, ctx.position.stage, ctx.id),
    lengths,
  )
  await draws.checkUsable()
  await lengths?.survey(train.concat(validation, test), options.longPrompts)

  /** The tasks whose results the curriculum waits for. */
  const pending = new Map<string, number>()
  const dataset: Dataset = {
    size: train.length,
    async take(count) {
      const indexes = await draws.take(count)
      lengths?.reportGrowth()
      return indexes.map((index) => {
        const task = catalog.task(index)
        if (options.curriculum) pending.set(task.id, index)
        return task
      })
    },
    async heldOut(split, limit) {
      const tasks: Task[] = []
      for (const index of splits[split]) {
        if (tasks.length >= limit) break
        if (!lengths || (await lengths.fits(index))) tasks.push(catalog.task(index))
      }
      lengths?.report()
      return tasks
    },
  }
  ctx.provide('dataset', dataset)
  ctx.on('runStart', () => {
    if (testOnly) throw new InputError('"testOnly" is for evaluation. Remove it to train.')
    return preview(ctx, dataset)
  })
  ctx.on('reward', (groups) => {
    for (const { task, episodes } of groups) {
      if (pending.has(task.id)) draws.curriculum.observe(pending.get(task.id)!, episodes)
    }
    pending.clear()
    if (options.curriculum) ctx.report({ [`${ctx.id}/mixedTasks`]: draws.curriculum.mixed.size })
  })
  ctx.on('stageEnd', () => lengths?.report())

  const digest = `${catalog.digest()}:${train.length}`
  const files = await catalog.digestOfFiles()
  ctx.on('checkpoint', (state) => {
    state[ctx.id] = { version: STATE_VERSION, digest, files, ...draws.save() }
  })
  ctx.on('restore', (state) => {
    const saved = savedState<DrawState & { digest: string; files?: string }>(state, ctx.id)
    if (saved.digest !== digest || (saved.files ?? files) !== files) {
      throw new InputError(
        `${[options.path].flat().join(', ')} has changed since the checkpoint, so the run cannot resume exactly. ` +
          "Put the data back as it was, or start a new run from this run's adapter.",
      )
    }
    draws.load(saved)
  })
}
