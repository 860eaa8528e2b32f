// Leaves a reasoning model room to think, and keeps the replies of any other model short.
import { type Failure, isFailure } from '../judge.js'
import type { Question } from './dialect.js'
import type { EndpointOptions } from './options.js'
import { afterThinking, type Choice, isSilent } from './reply.js'

const THINKING_TOKENS = 16_384

const OUT_OF_TOKENS: Failure = {
  failure: 'unavailable',
  problem: 'it runs out of tokens before it answers. To let it think longer, raise the option "maxTokens"',
}

type Send = (question: Question) => Promise<Choice | Failure>

/** The result asks for a short reply, and again with room unless that `isWhole`. A known thinker gets room at once. */
export function withRoomToThink(send: Send, { maxTokens, body, omit }: EndpointOptions) {
  const isLimitSet =
    maxTokens !== undefined ||
    ['max_tokens', 'max_completion_tokens'].some((name) => name in body || omit.includes(name))
  let isThinker = false
  /** Its template opens the think block, so a reply that never closes one is all thinking. */
  let startsInThought = false

  async function complete(question: Question, isWhole: (choice: Choice) => boolean): Promise<Choice | Failure> {
    if (isLimitSet) return send(question)
    const roomy = { ...question, maxTokens: question.maxTokens + THINKING_TOKENS, isOffer: true }
    if (isThinker) return send(roomy)
    const short = await send(question)
    if (isFailure(short) || isWhole(short)) return short
    isThinker ||= short.cutOff && isSilent(short)
    return send(roomy).then((long) => (isFailure(long) && long.failure === 'refused' ? short : long))
  }

  return async (question: Question, isWhole: (choice: Choice) => boolean): Promise<Choice | Failure> => {
    const choice = await complete(question, isWhole)
    if (isFailure(choice)) return choice
    const hasThought = afterThinking(choice.text) > 0
    isThinker ||= hasThought
    startsInThought ||= hasThought && !choice.text.includes('<think>')
    // A right reply can be hard to judge, so it is not blamed for this.
    return choice.cutOff && (isSilent(choice) || (startsInThought && !hasThought)) ? OUT_OF_TOKENS : choice
  }
}
