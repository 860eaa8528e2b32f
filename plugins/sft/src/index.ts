import { configure, definePlugin, definePreset, type Loss, mapEpisodes, policyLength, sum, use } from '@rlvr/core'
import { withConversations } from './conversations.js'
import { demonstrations } from './demonstrations.js'

/** The mean negative log-likelihood per token. */
export const likelihoodLoss: Loss = {
  prepare(batch) {
    const tokens = sum(batch.map(policyLength))
    return (_, { logprobs }) => ({ value: -sum(logprobs) / tokens, dLogprobs: logprobs.map(() => -1 / tokens) })
  },
}

export const loss = definePlugin({
  name: '@rlvr/plugin-sft#loss',
  kernel: '^1.0.0',
  provides: ['loss'],
  setup: (ctx) => ctx.provide('loss', likelihoodLoss),
})

/** Every demonstration counts the same, whatever its reward. */
export const advantage = definePlugin({
  name: '@rlvr/plugin-sft#advantage',
  kernel: '^1.0.0',
  provides: ['advantage'],
  setup: (ctx) =>
    ctx.provide('advantage', { estimate: (groups) => mapEpisodes(groups, (one) => ({ ...one, advantage: 1 })) }),
})

export { verified } from './verified.js'
export { demonstrations, withConversations }

/** Turns a stage, or a whole run, into supervised training. It goes after a preset. */
const supervised = definePreset('@rlvr/plugin-sft', [
  use(demonstrations),
  use(advantage),
  use(loss),
  configure('run', { groupSize: 1, temperature: 1 }),
])
export default supervised

/** The same, on the tasks that have an example conversation. */
export const conversations = definePreset('@rlvr/plugin-sft#conversations', [supervised, use(withConversations)])
