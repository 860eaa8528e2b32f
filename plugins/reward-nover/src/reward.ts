import { definePlugin, InputError, isDemonstration, type Need, type PluginContext, type Task } from '@rlvr/core'
import { figuresOf } from './figures.js'
import { type Findings, type Parts, PROXY, type RewardedGroup, rewardGroup } from './group.js'
import { createMeter } from './meter.js'
import { checkOptions, type NoverOptions, schema } from './options.js'
import { createSteering } from './steering.js'

/** So many groups in a row with no reward for any well-formed reply end the run. */
const MAX_FAILED_GROUPS = 16
const BARREN_STEPS = 3

/** The proxy is one more adapter in the learner, whose checkpoints hold every named set of weights. */
async function keepProxy(ctx: PluginContext, { every, keep, isReference }: NoverOptions['proxy']): Promise<void> {
  const learner = ctx.get('learner')
  await learner.snapshot(PROXY)
  ctx.on('stepEnd', async (_, { stageStep }) => {
    if (every === 0 || stageStep % every !== 0) return
    await learner.blend(PROXY, keep)
    if (isReference) await learner.blend('reference', keep)
  })
}

/** Only training is stopped. A command such as `rlvr check` goes on, and reports the missing rewards. */
function watchFailures(ctx: PluginContext): (task: Task, score: RewardedGroup) => void {
  let [failed, hasWarned, isTraining] = [0, false, false]
  ctx.on('stageStart', () => {
    isTraining = true
  })
  return ({ id }, { failure, findings }) => {
    if (findings.length > 0) failed = 0
    else if (failure && isTraining) failed++
    if (failed >= MAX_FAILED_GROUPS) {
      const message = `${failed} groups in a row could not be scored. For the task "${id}", ${failure}`
      throw new InputError(message, { code: 'scoring-failed' })
    }
    if (!failure || hasWarned) return
    hasWarned = true
    ctx.log.warn(`Completions for the task "${id}" are left out of training: ${failure}`)
  }
}

export const reward = definePlugin({
  name: '@rlvr/plugin-reward-nover',
  kernel: '^1.0.0',
  schema,
  check: checkOptions,
  provides: ['reward', 'meter'],
  requires: ({ steering }): Need[] => [
    'template',
    'model',
    'sampler',
    'learner',
    ...Object.values(steering).flatMap(({ verifier: id }): Need[] =>
      id === undefined ? [] : [{ kind: 'verifier', id }],
    ),
  ],
  async setup(ctx, options) {
    const [template, { contextLength }] = [ctx.get('template'), ctx.get('sampler')]
    let hasCut = false
    const onCut = (): void => {
      if (!hasCut)
        ctx.log.warn(`Some references do not fit the model's ${contextLength} tokens, so only their start is scored.`)
      hasCut = true
    }
    const reader = {
      learner: ctx.get('learner'),
      tokenizer: ctx.get('model').tokenizer,
      tags: template.tags,
      contextLength,
      maxTokens: ctx.settings.maxTokens,
      onCut,
    }
    const parts: Parts = { template, reader, steering: createSteering(ctx, options), options }
    // A lone demonstration has nothing to be ranked against, so a warm-up does not pay for the proxy.
    const unranked = { ...parts, options: { ...options, weights: { ...options.weights, rank: 0, efficiency: 0 } } }
    await keepProxy(ctx, options.proxy)

    const watch = watchFailures(ctx)
    const seen: Findings[] = []
    ctx.provide('meter', createMeter(parts, ctx.signal))
    ctx.provide('reward', {
      ignoresAnswer: true,
      async score(group, { stageStep }) {
        const isWarmUp = ctx.settings.groupSize === 1 && group.episodes.every(isDemonstration)
        const score = await rewardGroup(group, stageStep, isWarmUp ? unranked : parts)
        const ruling = group.episodes.find(({ ruling }) => ruling?.details?.failure)?.ruling
        watch(group.task, ruling ? { ...score, failure: `the environment failed: ${ruling.reason}` } : score)
        seen.push(...score.findings)
        return score.rewards
      },
    })
    let barren = 0
    ctx.on('advantages', (groups, { stageStep }) => {
      barren = seen.length > 0 ? 0 : barren + 1
      if (barren === BARREN_STEPS && groups.length > 0) {
        ctx.log.warn(
          `No completion has met the format for ${barren} steps, so there is no reasoning to rank. ` +
            'Each reward in rollouts/ names its fault. If completions are not truncated, list "nover#warmUp" after the preset.',
        )
      }
      ctx.report(figuresOf(seen.splice(0), parts.steering.weightsAt(stageStep)))
    })
  },
})
