// Evaluation inside a run: the test before and after, and validation on a schedule.
import { type Evaluation, InputError, type PluginContext, type Position } from '@rlvr/core'
import { cautions, type Examiner, evaluate } from './evaluate.js'
import { measureGains } from './measures.js'
import type { EvalOptions } from './options.js'
import { addGains, taskKey } from './scores.js'
import { type Course, reasonToStop } from './stopping.js'

const examinerOf = (ctx: PluginContext, options: EvalOptions): Examiner => ({
  environment: ctx.get('environment'),
  sampler: ctx.get('sampler'),
  tokenizer: ctx.get('model').tokenizer,
  grader: ctx.find('grader'),
  extractor: ctx.find('extractor'),
  decoding: ctx.find('decoding'),
  meter: ctx.find('meter'),
  settings: ctx.settings,
  options,
  host: ctx.host,
})

/** The store remembers what has been measured, across stages and resumes, so nothing is measured twice. */
export async function scheduleTests(ctx: PluginContext, options: EvalOptions): Promise<void> {
  if (options.tasks === 0) return
  const tasks = await ctx.get('dataset').heldOut('test', options.tasks)
  if (tasks.length === 0) {
    ctx.on('stageStart', () => ctx.log.warn('There are no held-out test tasks, so accuracy is not measured. Add rows.'))
    return
  }
  const own: Evaluation[] = []
  const keys = new Set(tasks.map(taskKey))
  const isOfTheseTasks = ({ replies }: Evaluation): boolean => {
    const theirs = new Set(replies.map(({ task }) => taskKey(task)))
    return theirs.size === keys.size && [...theirs].every((key) => keys.has(key))
  }
  const measured = async (): Promise<Evaluation[]> =>
    ((await ctx.find('store')?.evaluations('test')) ?? own).filter(isOfTheseTasks)

  async function test(when: Evaluation['when'], before?: Evaluation): Promise<void> {
    const { step } = ctx.position
    const evaluation = await evaluate(examinerOf(ctx, options), tasks, { when, split: 'test', step })
    if (before) {
      addGains(before, evaluation)
      Object.assign(evaluation.metrics, measureGains(before, evaluation))
    }
    own.push(evaluation)
    await ctx.emit('evaluation', evaluation)
    for (const caution of cautions(evaluation, ctx.id)) ctx.log.warn(caution)
  }

  // A stage with test tasks of its own gets a "before" of its own, so that before and after always pair.
  ctx.on('stageStart', async (_, { stageStep }) => {
    if (options.before && stageStep === 0 && !(await measured()).some(({ when }) => when === 'before'))
      await test('before')
  })
  ctx.on('stageEnd', async (_, { stage, step }) => {
    const when = stage === ctx.plan.stages.length - 1 ? 'after' : 'during'
    const earlier = await measured()
    if (earlier.some((one) => one.when === when && one.step === step)) return
    await test(
      when,
      earlier.findLast((one) => one.when === 'before'),
    )
  })
}

export async function scheduleValidation(ctx: PluginContext, options: EvalOptions): Promise<void> {
  const { every, metric, stop } = options
  const tasks = every > 0 ? await ctx.get('dataset').heldOut('validation', options.validationTasks) : []
  const decides = (stop.target ?? stop.patience) !== undefined
  if (every > 0 && tasks.length === 0) {
    const problem = 'There are no validation tasks. Add rows, or hold more of them out.'
    if (decides) throw new InputError(`stopping goes by validation. ${problem}`)
    ctx.log.warn(problem)
  }
  let course: Course = { history: [], seconds: 0 }
  /** The reason that this plugin last gave, to tell it from another's. */
  let given: string | null = null
  let since = 0
  const now = (): Course => ({ ...course, seconds: course.seconds + (performance.now() - since) / 1000 })
  const decide = (): string | undefined => {
    given = reasonToStop(now(), options) ?? null
    return given ?? undefined
  }

  async function validateIfDue({ step, stageStep }: Position): Promise<void> {
    const isDue = stageStep % every === 0 || stageStep === ctx.settings.steps
    if (tasks.length === 0 || !isDue || course.history.at(-1)?.step === step) return
    const about = { when: 'during', split: 'validation', step } as const
    const evaluation = await evaluate(examinerOf(ctx, options), tasks, about)
    const score = evaluation[metric]
    if (score !== null) evaluation.metrics.score = score
    else if (decides)
      ctx.log.warn('No validation reply could be scored, so it cannot stop the run. Check the verifier.')
    course.history.push({ step, score })
    await ctx.emit('evaluation', evaluation)
  }

  ctx.on('checkpoint', (state) => {
    state[ctx.id] = { ...now(), given }
  })
  ctx.on('restore', (state) => {
    if (state[ctx.id]) ({ given, ...course } = state[ctx.id] as Course & { given: string | null })
  })
  ctx.on('stageStart', async ({ resumed }, at) => {
    since = performance.now()
    await validateIfDue(at)
    // On resume, the last validation may have been put off, and the limits may have been raised.
    if (resumed && (at.stopped === undefined || at.stopped === given)) at.stopped = decide()
  })
  ctx.on('stepEnd', (_, at) =>
    // On Ctrl-C the step must still commit, or it could not be saved. Resuming makes up the validation.
    validateIfDue(at).catch((error: unknown) => {
      if (!ctx.signal.aborted) throw error
    }),
  )
  ctx.on('stop', decide)
}
