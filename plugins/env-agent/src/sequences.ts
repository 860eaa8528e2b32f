// Decides which sequence a request continues. A conversation that has only grown keeps the ids that were sampled, and
// any other starts a new sequence.
import { isDeepStrictEqual } from 'node:util'
import type { Action, Message, Observation, Tokenizer } from '@rlvr/core'
import { createDialogue } from '@rlvr/core/helpers'
import { callOf } from '@rlvr/inference/api'
import type { Turn } from '@rlvr/server'
import type { AssistantTurn, Request } from './prompts.js'

/** A sequence, as it stands after a turn of the policy. */
interface Tip {
  /** The conversation, up to and with that turn. */
  turns: Turn[]
  frame: unknown
  action: Action
  /** In tokens. */
  length: number
}

/** Clients give calls new ids, write their arguments anew and trim text. None of that is a rewrite. */
const gistOf = (turn: Turn): unknown =>
  turn.role === 'assistant' ? [turn.content.replace(/\s/g, ''), turn.calls.map(callOf)] : [turn.role, turn.content]

/** What the start of the prompt is made from, tools included. */
const frameOf = ({ conversation: { messages, variables } }: Request): unknown => [messages[0], variables]

const isReply = ({ role }: Message): boolean => role === 'assistant'

const labelled = (messages: readonly Message[]): string =>
  messages.map(({ role, content }) => `${role}: ${content}`).join('\n')

export class Sequences {
  private readonly tips: Tip[] = []
  /** Of the turn that the policy is taking. */
  private current: { sequence: number; length: number }

  constructor(
    first: Request,
    private readonly tokenizer: Tokenizer,
    private readonly contextLength: number,
  ) {
    this.current = { sequence: 0, length: first.promptIds.length }
  }

  get count(): number {
    return this.tips.length
  }

  /** Records the policy's turn for `request`, which reached the agent as `message`. */
  add(request: Request, action: Action, message: AssistantTurn): void {
    const { messages } = request.question
    // A last message of the assistant's was the start of this one.
    const asked = messages.length > 1 && isReply(messages.at(-1)!) ? messages.slice(0, -1) : messages
    const { sequence, length } = this.current
    const tip = { turns: [...asked, message], frame: frameOf(request), action, length: length + action.tokens.length }
    this.tips[sequence] = tip
  }

  /** What the policy must read before it answers `request`. */
  observe(request: Request): Observation {
    const { promptIds, prefill, conversation, limits } = request
    const fresh = { ids: promptIds, text: labelled(conversation.messages), prefill, sequence: this.tips.length }
    const observation = this.continuation(request) ?? fresh
    const { sequence, ids } = observation
    this.current = { sequence, length: (this.tips[sequence]?.length ?? 0) + ids.length }
    return { ...observation, limits }
  }

  private continuation(request: Request): (Observation & { sequence: number }) | undefined {
    const { question, conversation } = request
    const isContinued = ({ turns, frame }: Tip): boolean =>
      turns.length < question.messages.length &&
      isDeepStrictEqual(frame, frameOf(request)) &&
      turns.every((turn, at) => isDeepStrictEqual(gistOf(turn), gistOf(question.messages[at]!)))
    const [tip] = this.tips.filter(isContinued).sort((a, b) => b.turns.length - a.turns.length)
    if (!tip) return undefined

    // The prompt may join several results in one message, but it has one for each reply.
    const replies = conversation.messages.flatMap((message, at) => (isReply(message) ? [at] : []))
    const added = conversation.messages.slice(replies[tip.turns.filter(isReply).length - 1]! + 1)
    const observation = createDialogue(this.tokenizer, conversation).follow(tip.action, added, conversation.prefill)
    // The sequence keeps thinking that a template drops, so it may be full where a new prompt is not.
    const fits = tip.length + observation.ids.length < this.contextLength
    return fits ? { ...observation, sequence: this.tips.indexOf(tip) } : undefined
  }
}
