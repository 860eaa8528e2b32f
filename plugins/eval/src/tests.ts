// The test before training, and after each stage.
import type { Evaluation, PluginContext } from '@rlvr/core'
import { addGains, compare } from './compare.js'
import { cautions, evaluate } from './evaluate.js'
import type { EvalOptions } from './options.js'
import { taskKey } from './scores.js'
import type { Validation } from './validation.js'

/**
 * The store remembers what has been measured, across stages and resumes, so nothing is measured twice.
 * Returns a way to ask how many tasks the closing test has.
 */
export async function scheduleTests(
  ctx: PluginContext,
  options: EvalOptions,
  validation: Validation,
): Promise<() => number> {
  const tasks = options.tasks > 0 ? await ctx.get('dataset').heldOut('test', options.tasks) : []
  if (tasks.length === 0) {
    const warning = 'There are no held-out test tasks, so accuracy is not measured. Add rows.'
    if (options.tasks > 0) ctx.on('stageStart', () => ctx.log.warn(warning))
    return () => 0
  }
  const [settings, budget] = [ctx.settings, ctx.find('budget')]
  const own: Evaluation[] = []
  const reachedBy = (evaluation?: Evaluation): number => tasks.length - (evaluation?.metrics.unreached ?? 0)
  const isOfTheseTasks = (evaluation: Evaluation): boolean => {
    const ours = new Set(tasks.slice(0, reachedBy(evaluation)).map(taskKey))
    const theirs = new Set(evaluation.replies.map(({ task }) => taskKey(task)))
    return theirs.size === ours.size && [...theirs].every((key) => ours.has(key))
  }
  const measured = async (): Promise<Evaluation[]> =>
    ((await ctx.find('store')?.evaluations('test')) ?? own).filter(isOfTheseTasks)
  const opening = (tests: Evaluation[]): Evaluation | undefined => tests.findLast(({ when }) => when === 'before')

  async function test(when: Evaluation['when'], earlier: Evaluation[] = []): Promise<void> {
    const before = opening(earlier)
    const seconds = budget?.allowance(when === 'before' ? 'opening' : 'closing')
    const about = { when, split: 'test', step: ctx.position.step } as const
    const evaluation = await evaluate(ctx, tasks, {
      ...about,
      settings,
      options,
      most: reachedBy(before),
      seconds,
      budget,
    })
    if (before) addGains(before, evaluation)
    // An older "after" is from the middle of this stage, which has since been extended.
    const stageStart = earlier.findLast((one) => one.when !== 'after')
    const sinceStageStart = stageStart && compare(stageStart, evaluation)?.strict
    if (sinceStageStart) evaluation.stageChange = sinceStageStart
    if (when !== 'before' && validation.kept) evaluation.kept = validation.kept
    own.push(evaluation)
    await ctx.emit('evaluation', evaluation)
    for (const caution of cautions(evaluation, ctx.id)) ctx.log.warn(caution)
  }

  let reached = tasks.length
  // A stage with test tasks of its own gets a "before" of its own, so that before and after always pair.
  ctx.on('stageStart', async (_, { stageStep }) => {
    if (options.before && stageStep === 0 && !opening(await measured())) await test('before')
    reached = reachedBy(opening(await measured()))
  })
  ctx.on('stageEnd', async (_, { stage, step }) => {
    const when = stage === ctx.plan.stages.length - 1 ? 'after' : 'during'
    const earlier = await measured()
    if (!earlier.some((one) => one.when === when && one.step === step)) await test(when, earlier)
  })
  return () => reached
}
