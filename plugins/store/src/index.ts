import { resolve } from 'node:path'
import { definePlugin, InputError, messageOf, type PluginContext, type RunResult, type StepReport } from '@rlvr/core'
import { RunWriter, type Summary, writeRunFile, writeWeights } from '@rlvr/run'
import { folderOf } from '@rlvr/stored-config'
import { keepConfig } from './config.js'
import { estimateKl } from './kl.js'
import { stepMetrics } from './metrics.js'
import { createSpeller, type Speller } from './pieces.js'
import { addRollouts } from './rollouts.js'
import { summarize } from './summary.js'

// With it come the types of the hooks.
export type { Store } from '@rlvr/run'
export { prompts } from './prompts.js'

export default definePlugin({
  name: '@rlvr/plugin-store',
  kernel: '^1.0.0',
  mayChange: true,
  lifetime: 'run',
  schema: {
    type: 'object',
    properties: {
      runs: { type: 'string', minLength: 1, default: 'runs', description: 'Where a run without `out` gets a folder.' },
      rollouts: { type: 'boolean', default: true, description: 'Keep every episode of every step.' },
      klShare: {
        type: 'number',
        minimum: 0,
        maximum: 1,
        default: 0.05,
        description:
          'The share of completions on which to measure KL to the reference, if the loss does not measure it.',
      },
      allowChanges: {
        type: 'array',
        items: { type: 'string' },
        default: [],
        description: 'Ids or options, such as "optimizer.learningRate", that may differ on resume.',
      },
    },
    additionalProperties: false,
  },
  provides: ['store'],
  // Late, so that a used folder is refused before a model loads.
  requires: [
    { kind: 'model', late: true },
    { kind: 'learner', late: true },
  ],
  hooks: { metrics: 'observe', summary: 'observe' },
  async setup(ctx, { runs, rollouts, klShare, allowChanges }) {
    const opened = performance.now()
    const run = await openFolder(ctx, runs)
    let discard = false
    ctx.onDispose(() => run.close(discard))

    const previous = run.summary()
    discard = !run.config()
    const completeConfig = await keepConfig(ctx, run, allowChanges)

    let spell: Speller | undefined
    let started = false
    let earlierSeconds = 0
    const seconds = (): number => earlierSeconds + (performance.now() - opened) / 1000
    const writing = (work: Promise<void>): Promise<void> =>
      work.catch((error: unknown) => {
        if (!/ENOSPC|EDQUOT/.test(messageOf(error))) throw error
        throw new Error(`the disk that holds ${run.folder} is full. Free some space, then continue with --resume.`)
      })

    let share = klShare
    // A figure for the log is no reason to lose a step.
    const measureKl = (report: StepReport): Promise<number | null> =>
      estimateKl(report, ctx.get('learner'), { share, temperature: ctx.settings.temperature }).catch(
        (error: unknown) => {
          share = 0
          ctx.log.info(`KL to the reference is not measured from here on: ${messageOf(error)}`)
          return null
        },
      )

    ctx.provide('store', { folder: run.folder, evaluations: async (split) => run.evaluations(split) })
    ctx.on('checkpoint', (state) => {
      state[ctx.id] = { seconds: seconds() }
    })
    ctx.on('restore', (state) => {
      earlierSeconds = Math.max(
        (state[ctx.id] as { seconds: number } | undefined)?.seconds ?? 0,
        previous?.seconds ?? 0,
      )
    })
    ctx.on('runStart', async ({ resumed }, { step }) => {
      if (ctx.settings.resume && !resumed) startAfresh(ctx, run.folder, previous)
      await writing(completeConfig())
      await writing(run.rewind(step))
      ;[started, discard] = [true, false]
      ctx.log.info(`Run folder: ${run.folder}`)
    })
    // By now the stage before has chosen the weights that it hands over.
    ctx.on('stageStart', async ({ resumed }, { stage }) => {
      if (stage === 0 || resumed) return
      const home = run.paths.stageOf(ctx.plan.stages[stage - 1]!.name)
      await writing(writeWeights(home, ctx.get('learner'), ctx.get('model')))
    })
    ctx.on('report', async (report, { version }) => {
      const engine = await ctx.get('learner').memory()
      const extra = {
        version,
        elapsed: seconds(),
        memory: process.memoryUsage.rss() + engine.current,
        memoryPeak: process.resourceUsage().maxRSS * 1024 + engine.peak,
      }
      const metrics = stepMetrics(report, extra, ctx.settings.prompts)
      metrics.kl ??= await measureKl(report)
      spell ??= createSpeller(ctx.get('model').tokenizer)
      if (rollouts) await writing(addRollouts(run, report, spell))
      // The metrics line goes last, so a reader that sees it finds the step's rollouts too.
      await writing(run.addMetrics(metrics))
      await ctx.emit('metrics', metrics)
    })
    ctx.on('evaluation', (evaluation, { stage }) => {
      const { stages } = ctx.plan
      const stored = { stage: stages[stage]!.name, ...evaluation }
      return writing(writeRunFile(run.paths.evaluationOf(stored, stages.length > 1 ? stage : undefined), stored))
    })
    ctx.on('runEnd', async (result) => {
      if (!started) {
        // The config of an interrupted run stays, for `--resume`.
        discard &&= result.status === 'failed'
        return
      }
      const unchanged = previous?.status === 'finished' && previous.steps === result.steps
      const ending = writing(finish(ctx, run, result, unchanged ? previous.seconds : seconds()))
      // After an interrupt or a failure, later handlers must still get to save a checkpoint.
      await (result.status === 'finished' ? ending : ending.catch((error: unknown) => ctx.log.warn(messageOf(error))))
    })
  },
})

function openFolder({ settings: { resume }, plan, baseOf }: PluginContext, runs: string): Promise<RunWriter> {
  const folder = folderOf(plan)
  if (folder !== undefined) return RunWriter.claim(folder, resume)
  if (resume) throw new InputError('--resume needs to know which run. Name its folder with --out.')
  return RunWriter.fresh(resolve(baseOf('runs'), runs))
}

/** A resume that found no checkpoint begins again, unless that would throw a result away. */
function startAfresh(ctx: PluginContext, folder: string, previous: Summary | undefined): void {
  if (previous?.status === 'finished' && previous.steps > 0) {
    throw new InputError(`${folder} holds a finished run, but no checkpoint to resume from. Choose another --out.`)
  }
  ctx.log.warn(`${folder} has no checkpoint yet, so the run starts from the beginning.`)
}

async function finish(ctx: PluginContext, run: RunWriter, result: RunResult, seconds: number): Promise<void> {
  try {
    await writeWeights(run.folder, ctx.get('learner'), ctx.get('model'))
  } catch (error) {
    if (result.status === 'finished') throw error
    ctx.log.warn(`The weights could not be written: ${messageOf(error)}`)
  }
  const ending = summarize(result, seconds, run.evaluations('test'))
  await writeRunFile(run.paths.summary, ending.summary)
  Object.assign(result, { folder: run.folder, eval: ending.summary.eval })
  await ctx.emit('summary', { folder: run.folder, ...ending })
}
