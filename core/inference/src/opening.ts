// From a conversation to the tokens of its prompt, and the strings that end its reply.
import { type Conversation, InputError, type Tokenizer } from '@rlvr/core'
import { createDialogue } from '@rlvr/core/helpers'
import type { Stops } from './text.js'

export interface Opened {
  promptIds: number[]
  /** The start of the reply, which the prompt supplied. */
  prefill: string
  stops: Stops
}

/** No token stands for more characters than this, so a longer text is refused before it is tokenized. */
const MAX_CHARACTERS_PER_TOKEN = 32

/** `stop` has the caller's stop strings. A prompt that leaves no room for a reply is refused with `context-length`. */
export function openConversation(
  { tokenizer, contextLength }: { tokenizer: Tokenizer; contextLength: number },
  conversation: Conversation,
  stop: readonly string[] = [],
): Opened {
  const tooLong = (size: string): InputError =>
    new InputError(`The prompt has ${size}, and the model's context holds ${contextLength} tokens. Shorten it.`, {
      code: 'context-length',
    })
  const characters = JSON.stringify([conversation.messages, conversation.variables]).length
  if (characters > contextLength * MAX_CHARACTERS_PER_TOKEN) throw tooLong(`about ${characters} characters`)
  const opened = createDialogue(tokenizer, conversation).open(conversation.messages, conversation.prefill)
  const { promptIds, prefill = '', stop: own = [] } = opened
  if (promptIds.length >= contextLength) throw tooLong(`${promptIds.length} tokens`)
  const kept = conversation.stop ?? []
  return { promptIds, prefill, stops: { kept, hidden: [...own.filter((one) => !kept.includes(one)), ...stop] } }
}
