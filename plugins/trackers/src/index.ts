import { basename, resolve } from 'node:path'
import { definePlugin, type PluginContext, type RunResult } from '@rlvr/core'
import { Run } from '@rlvr/run'
import { Feed } from './feed.js'
import { historyOf } from './history.js'
import { checkOptions, schema, type TrackersOptions } from './options.js'
import { configOf, evaluationPoint, stepPoint } from './points.js'
import type { Point, Sink } from './sink.js'

const isOn = ({ tensorboard, mlflow, wandb }: TrackersOptions): boolean => [tensorboard, mlflow, wandb].some(Boolean)

export default definePlugin({
  name: '@rlvr/plugin-trackers',
  kernel: '^1.0.0',
  mayChange: true,
  lifetime: 'run',
  schema,
  check: checkOptions,
  requires: (options) => (isOn(options) ? ['store'] : []),
  async setup(ctx, options) {
    if (!isOn(options)) return
    const run = new Run(ctx.get('store').folder)
    const sinks = await sinksOf(ctx, options, run)
    let feeds: Feed[] = []
    let status: RunResult['status'] = 'failed'
    const push = (point: Point): void => {
      for (const feed of feeds) feed.push(point)
    }

    // By now the store has dropped the steps that a resume makes again.
    ctx.on('runStart', (_, { step }) => {
      const setup = {
        ...options,
        run: { name: options.name ?? basename(run.folder), config: configOf(ctx.plan) },
        resumedAt: ctx.settings.resume ? step : undefined,
        history: () => historyOf(run),
        log: ctx.log,
      }
      feeds = [...sinks].map(([name, sink]) => new Feed(sink, { ...setup, path: run.paths.trackerOf(name) }))
    })
    ctx.on('metrics', (metrics) => push(stepPoint(metrics)))
    ctx.on('evaluation', (evaluation, { stage }) => push(evaluationPoint(evaluation, ctx.plan.stages[stage]!.name)))
    ctx.on('runEnd', (result) => {
      status = result.status
    })
    // Not in `runEnd`, where the last checkpoint would have to wait for it.
    ctx.onDispose(() => Promise.all(feeds.map((feed) => feed.close(status))))
  },
})

async function sinksOf(ctx: PluginContext, options: TrackersOptions, run: Run): Promise<Map<string, Sink>> {
  const { tensorboard, mlflow, wandb } = options
  const sinks = new Map<string, Sink>()
  if (tensorboard) {
    const { TensorBoard } = await import('./tensorboard.js')
    sinks.set('tensorboard', new TensorBoard(run.paths.tensorboard))
  }
  if (mlflow) {
    const { Mlflow } = await import('./mlflow.js')
    sinks.set('mlflow', new Mlflow(mlflow === true ? {} : mlflow, options.timeout))
  }
  if (wandb) {
    const { Wandb } = await import('./wandb.js')
    const { python, ...rest } = wandb === true ? {} : wandb
    const located = python && /[\\/]/.test(python) ? resolve(ctx.baseOf('wandb'), python) : python
    sinks.set('wandb', new Wandb({ ...rest, python: located }, run.folder))
  }
  return sinks
}
