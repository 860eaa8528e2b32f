// Conversations, as OpenAI's, TRL's and ShareGPT's formats write them.
import type { Message } from '@rlvr/core'
import { parseJson } from '../formats/json-value.js'
import { BadRow, isValues, toText, type Value } from '../formats/rows.js'
import { isBlank } from './columns.js'

const ROLES = new Map([
  ['human', 'user'],
  ['gpt', 'assistant'],
  ['chatgpt', 'assistant'],
  ['bot', 'assistant'],
  ['model', 'assistant'],
  ['function_call', 'assistant'],
  ['observation', 'tool'],
])

function contentOf(content: Value | undefined): string {
  if (content === undefined || content === null) throw new BadRow('one of its messages has no text')
  if (!Array.isArray(content)) return toText(content)
  const parts = content.map((part) => {
    const text = isValues(part) ? part.text : part
    if (typeof text !== 'string')
      throw new BadRow('one of its messages holds something other than text, such as an image')
    return text
  })
  return parts.join('')
}

/** A table's cell may hold a conversation as JSON. */
function turnsIn(value: Value | undefined): (Value | undefined)[] {
  const isText = typeof value === 'string' && /^\s*\[\s*\{\s*["'](role|content|from|value)["'][\s\S]*\]\s*$/.test(value)
  const parsed = isText ? parseJson(value) : value
  return Array.isArray(parsed) ? parsed : [parsed]
}

const callsTools = (turn: Value | undefined): boolean =>
  isValues(turn) && Array.isArray(turn.tool_calls) && turn.tool_calls.length > 0

/** The messages in `value`, or undefined if it is no conversation. */
export function toMessages(value: Value | undefined): Message[] | undefined {
  const turns = turnsIn(value)
  if (!turns.some((turn) => isValues(turn) && ('role' in turn || 'from' in turn))) return undefined
  return turns.map((turn) => {
    const role = isValues(turn) ? (turn.role ?? turn.from) : undefined
    if (!isValues(turn) || typeof role !== 'string') throw new BadRow('one of its messages has no "role"')
    const name = role.trim().toLowerCase()
    return { role: ROLES.get(name) ?? name, content: contentOf(turn.content ?? turn.value) }
  })
}

/**
 * A closing turn of the assistant is the reply to learn, and all before it the prompt. A conversation with tool calls
 * is an `example` of a whole episode, so its prompt ends before the first call.
 */
export function splitChat(value: Value | undefined): { prompt: Message[]; reply?: string; example?: Value } {
  const turns = turnsIn(value) as Value[]
  const firstCall = turns.findIndex(callsTools)
  if (firstCall > 0) {
    const last = turns.at(-1)
    const { reply } = callsTools(last) ? { reply: undefined } : splitChat([last!])
    return { prompt: toMessages(turns.slice(0, firstCall)) ?? [], reply, example: turns }
  }
  const messages = isBlank(value) ? [] : toMessages(value)
  if (!messages) throw new BadRow('its conversation is not a list of messages with "role" and "content"')
  const last = messages.at(-1)
  return last?.role === 'assistant' ? { prompt: messages.slice(0, -1), reply: last.content } : { prompt: messages }
}
