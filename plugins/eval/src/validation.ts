// Validation on a schedule: the learning curve, early stopping, and the weights that a stage hands over.
import { type Evaluation, InputError, type PluginContext, type Position } from '@rlvr/core'
import { evaluate } from './evaluate.js'
import type { EvalOptions } from './options.js'
import { bestOf, type Course, reasonToStop } from './stopping.js'

/** The learner's name for the best weights so far. Checkpoints hold every named set, so it survives a resume. */
const BEST = 'best'

export interface Validation {
  /** The tasks of each validation. */
  size(): number
  /** Until `stop.minutes` ends the stage. */
  secondsLeft(): number
  /** Taps the stage's start. It comes after the opening test, which validation must not delay. */
  begin(): void
  /** Set at the stage's end, if it went back to earlier weights. */
  kept?: Evaluation['kept']
}

export async function scheduleValidation(ctx: PluginContext, options: EvalOptions): Promise<Validation> {
  const { every, metric, stop, keepBest } = options
  const tasks = every > 0 ? await ctx.get('dataset').heldOut('validation', options.validationTasks) : []
  const decides = keepBest || (stop.target ?? stop.patience) !== undefined
  if (every > 0 && tasks.length === 0) {
    const problem = 'There are no validation tasks. Add rows, or hold more of them out.'
    if (decides) throw new InputError(`${keepBest ? '"keepBest"' : 'stopping'} needs validation. ${problem}`)
    ctx.log.warn(problem)
  }
  const learner = keepBest ? ctx.get('learner') : undefined
  if (learner && !learner.revert) throw new InputError('"keepBest" needs an engine that has `revert`. Unset it.')

  const [settings, budget] = [ctx.settings, ctx.find('budget')]
  let course: Course = { history: [], seconds: 0 }
  /** The reason that this plugin last gave, to tell it from another's. */
  let given: string | null = null
  let since = 0
  const now = (): Course => ({ ...course, seconds: course.seconds + (performance.now() - since) / 1000 })
  const size = (): number => tasks.length - (course.unreached ?? 0)
  const decide = (): string | undefined => {
    given = reasonToStop(now(), options) ?? null
    return given ?? undefined
  }

  async function validate({ step }: Position): Promise<void> {
    if (tasks.length === 0 || course.history.at(-1)?.step === step) return
    // Only the first may be cut short, since scores compare only on the same tasks.
    const seconds = course.history.length === 0 ? budget?.allowance('opening') : undefined
    const about = { when: 'during', split: 'validation', step } as const
    const evaluation = await evaluate(ctx, tasks, { ...about, settings, options, most: size(), seconds, budget })
    const score = evaluation[metric]
    if (score !== null) evaluation.metrics.score = score
    else if (decides)
      ctx.log.warn('No validation completion could be scored, so it cannot stop the run. Check the verifier.')
    course.unreached = evaluation.metrics.unreached ?? 0
    course.history.push({ step, score })
    if (bestOf(course)?.step === step) await learner?.snapshot(BEST)
    await ctx.emit('evaluation', evaluation)
  }
  async function validateIfDue(at: Position): Promise<void> {
    if (at.stageStep % every === 0 || at.stageStep === settings.steps) await validate(at)
  }

  const validation: Validation = {
    size,
    secondsLeft: () => (stop.minutes ?? Infinity) * 60 - now().seconds,
    begin: () =>
      ctx.on('stageStart', (_, at) => {
        since = performance.now()
        return validateIfDue(at)
      }),
  }
  ctx.on('checkpoint', (state) => {
    state[ctx.id] = { ...now(), given }
  })
  ctx.on('restore', (state) => {
    if (state[ctx.id]) ({ given, ...course } = state[ctx.id] as Course & { given: string | null })
  })
  // On Ctrl-C the step must still commit, or it could not be saved. Resuming makes up the validation.
  const unlessInterrupted = (error: unknown): void => {
    if (!ctx.signal.aborted) throw error
  }
  ctx.on('report', (_, at) => validateIfDue(at).catch(unlessInterrupted))
  ctx.on('stop', decide)
  // On resume, the last validation may have been put off, and the limits may have been raised.
  ctx.on('reconsider', ({ reason }) => (reason === undefined || reason === given ? { reason: decide() } : undefined))
  // The weights of a stage that ends early are contenders too, and its last checkpoint should know their score.
  ctx.on('commit', ({ last }, at) => last && keepBest && validate(at).catch(unlessInterrupted))
  ctx.on('stageEnd', async (_, at) => {
    if (!learner) return
    await validate(at)
    const best = bestOf(course)
    if (!best || best.step === at.step) return
    await learner.revert!(BEST, 0)
    await ctx.get('sampler').sync(at.version)
    validation.kept = {
      ...best,
      lastScore: course.history.at(-1)!.score,
      isStart: best.step === at.step - at.stageStep,
    }
    ctx.log.info(`Going back to the weights of step ${best.step}, which were the best on validation.`)
  })
  return validation
}
