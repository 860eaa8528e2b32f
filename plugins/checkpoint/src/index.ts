import { definePlugin, messageOf, type PluginState, shellWord } from '@rlvr/core'
import { type Best, Checkpoints, type Snapshot, writeWeights } from '@rlvr/run'
import { newestIntact } from './resume.js'

export default definePlugin({
  name: '@rlvr/plugin-checkpoint',
  kernel: '^1.0.0',
  mayChange: true,
  lifetime: 'run',
  schema: {
    type: 'object',
    properties: {
      every: { type: 'integer', minimum: 1, default: 10, description: 'The most steps between checkpoints.' },
      minutes: {
        type: 'number',
        exclusiveMinimum: 0,
        default: 2,
        description: 'Also save a checkpoint when a step ends this long after the last checkpoint.',
      },
      keep: {
        type: 'integer',
        minimum: 1,
        description:
          'How many of the newest checkpoints to keep, besides the best. Default: 2, and 1 once the run has finished.',
      },
    },
    additionalProperties: false,
  },
  requires: ['store', 'model', 'learner'],
  setup(ctx, { every, minutes, keep }) {
    const [store, model, learner] = [ctx.get('store'), ctx.get('model'), ctx.get('learner')]
    const checkpoints = new Checkpoints(store.folder)
    /** The last finished step, which an interrupt can still save. */
    let committed: Snapshot | undefined
    let savedStep: number | undefined
    let savedAt = performance.now()
    /** The best checkpoint on disk, and the current step if it has just done better. */
    let best: Best = null
    let contender: Best = null

    /** A failure leaves the earlier checkpoints as they are, and training goes on. */
    async function save({ position, state }: Snapshot): Promise<void> {
      const { step } = position
      const nextBest = contender?.step === step ? contender : best
      try {
        const snapshot = { position, state: { ...state, [ctx.id]: { best: nextBest } } }
        await checkpoints.write(snapshot, async (folder, learnerFolder) => {
          await writeWeights(folder, learner, model)
          await learner.save(learnerFolder, { besidePolicy: true })
        })
        ;[savedStep, savedAt, best] = [step, performance.now(), nextBest]
        await checkpoints.markBest(best)
        await checkpoints.prune(keep ?? 2, best)
      } catch (error) {
        const cause = /ENOSPC|EDQUOT/.test(messageOf(error)) ? 'the disk is full' : messageOf(error)
        const outcome = savedStep === step ? 'Older checkpoints were not removed' : `Step ${step} was not saved`
        ctx.log.warn(`${outcome}: ${cause}. A resume would fall back to ${fallback()}.`)
      }
    }
    const fallback = (): string => (savedStep === undefined ? 'the beginning' : `the checkpoint of step ${savedStep}`)

    ctx.on('resume', async () => {
      const found = ctx.settings.resume ? await newestIntact(ctx, checkpoints) : undefined
      savedStep = found?.position.step
      return found
    })
    ctx.on('restore', async (state, { step }) => {
      await learner.load(checkpoints.learnerOf(step))
      const steps = checkpoints.steps()
      const known = (state[ctx.id] as { best: Best } | undefined)?.best
      best = known && steps.includes(known.step) ? known : null
      await checkpoints.markBest(best)
      ctx.log.info(`Resuming from the checkpoint of step ${step}.`)
    })
    ctx.on('evaluation', async ({ split, step, strict, metrics: { score = strict } }, { stage, stageStep }) => {
      if (split !== 'validation' || stageStep === 0 || score === null) return
      // Stages may have different validation tasks, so each begins the contest anew.
      if (best?.stage === stage && score <= best.score) return
      contender = { step, stage, score }
      if (savedStep !== step) return
      // A validation that Ctrl-C put off belongs to the checkpoint that has just been loaded.
      best = contender
      await checkpoints.markBest(best)
    })
    ctx.on('commit', async ({ last }, position) => {
      const state: PluginState = {}
      await ctx.emit('checkpoint', state)
      // A copy, since plugins go on changing what they handed over.
      committed = structuredClone({ position, state })
      const { step } = position
      // The first step is saved so that a folder that cannot take a checkpoint shows at once.
      const isDue = last || step === 1 || step % every === 0 || performance.now() - savedAt >= minutes * 60_000
      if (isDue || contender?.step === step) await save(committed)
    })
    ctx.on('runEnd', async ({ status }, { stage, step, version }) => {
      if (status === 'finished') {
        // A spare guards unfinished work. Now the result is in the run's own weights, and one is enough to train on.
        if (savedStep !== step) return
        const warn = (error: unknown) => ctx.log.warn(`Older checkpoints were not removed: ${messageOf(error)}.`)
        return checkpoints.prune(keep ?? 1, best).catch(warn)
      }
      if (committed && committed.position.step !== savedStep) {
        // Once an unfinished step has moved the weights, they no longer match the state.
        if (committed.position.version === version && committed.position.stage === stage) await save(committed)
      }
      if (savedStep === undefined || (status === 'failed' && !committed)) return
      ctx.log.info(`Step ${savedStep} is saved. Resume with: rlvr train --resume --out ${shellWord(store.folder)}`)
    })
  },
})
