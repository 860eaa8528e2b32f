import { definePlugin, episodesOf, mapEpisodes } from '@rlvr/core'
import { schema } from './loss-options.js'
import { policyLoss } from './losses.js'

/** For a sampler whose arithmetic is not the learner's. A remote one's weights may also be a step old. */
const DEFAULT_CAP = 2

export const loss = definePlugin({
  name: '@rlvr/plugin-grpo#loss',
  kernel: '^1.0.0',
  schema,
  provides: ['loss'],
  requires: ['learner', { kind: 'sampler', optional: true }],
  check({ method, clipLow, dualClip, importanceCap }) {
    if (importanceCap && importanceCap < 1) return 'option "importanceCap" must be 1 or more, or 0 for none.'
    return method === 'cispo' && (clipLow ?? dualClip) !== undefined
      ? 'cispo has a ceiling only. Remove "clipLow" and "dualClip".'
      : undefined
  },
  setup(ctx, { resetReferenceEvery, ...options }) {
    const learner = ctx.get('learner')
    const { maxTokens, temperature } = ctx.settings
    const { remote, approximate } = ctx.find('sampler') ?? {}
    const { importanceCap = remote || approximate ? DEFAULT_CAP : undefined } = options
    ctx.provide('loss', policyLoss({ ...options, importanceCap, maxTokens }))
    if (options.kl > 0) {
      ctx.on('advantages', async (groups) => {
        const scores = await learner.score(episodesOf(groups), { weights: 'reference', temperature })
        return mapEpisodes(groups, (sample, at) => ({ ...sample, referenceLogprobs: scores[at]!.logprobs }))
      })
    }
    if (resetReferenceEvery) {
      ctx.on('stepEnd', (_, { stageStep }) => stageStep % resetReferenceEvery === 0 && learner.snapshot('reference'))
    }
  },
})
