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

/** The messages in `value`, or undefined if it is no conversation. A table's cell may hold one as JSON. */
export function toMessages(value: Value | undefined): Message[] | undefined {
  if (typeof value === 'string' && /^\s*\[\s*\{\s*["'](role|content|from|value)["'][\s\S]*\]\s*$/.test(value)) {
    return toMessages(parseJson(value))
  }
  const turns = Array.isArray(value) ? value : [value]
  if (!turns.some((turn) => isValues(turn) && ('role' in turn || 'from' in turn))) return undefined
  return turns.map((turn) => {
    const role = isValues(turn) ? (turn.role ?? turn.from) : undefined
    if (!isValues(turn) || typeof role !== 'string') throw new BadRow('one of its messages has no "role"')
    const name = role.trim().toLowerCase()
    return { role: ROLES.get(name) ?? name, content: contentOf(turn.content ?? turn.value) }
  })
}

/** A closing turn of the assistant is the reply to learn, and all before it the prompt. */
export function splitChat(value: Value | undefined): { prompt: Message[]; reply?: string } {
  const messages = isBlank(value) ? [] : toMessages(value)
  if (!messages) throw new BadRow('its conversation is not a list of messages with "role" and "content"')
  const last = messages.at(-1)
  return last?.role === 'assistant' ? { prompt: messages.slice(0, -1), reply: last.content } : { prompt: messages }
}
