// What every syntax needs to read and write a call.
import type { Json } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'

export interface Call {
  name: string
  arguments: Json
}

export type Reading = Call | { error: string }

const MAX_DEPTH = 32

const isShallow = (value: Json, depth = 0): boolean =>
  typeof value !== 'object' ||
  value === null ||
  (depth < MAX_DEPTH && Object.values(value).every((inner) => isShallow(inner, depth + 1)))

/** Node's own message differs between versions, which would change the episode. */
export function parse(text: string): { value: Json } | { error: string } {
  try {
    const value: Json = JSON.parse(text)
    return isShallow(value) ? { value } : { error: `the call nests more than ${MAX_DEPTH} deep` }
  } catch {
    return { error: 'the call is not valid JSON' }
  }
}

export function callWith(name: string, json: string): Reading {
  const parsed = parse(json.trim() || '{}')
  return 'error' in parsed ? parsed : { name, arguments: parsed.value }
}

export function jsonCall(text: string): Reading {
  const parsed = parse(text)
  if ('error' in parsed) return parsed
  const { name, arguments: given, parameters } = isObject(parsed.value) ? parsed.value : ({} as Record<string, Json>)
  if (typeof name !== 'string') return { error: 'the call needs a "name"' }
  const args = given ?? parameters ?? {}
  // Models that learned OpenAI's form give the arguments as a string.
  return typeof args === 'string' ? callWith(name, args) : { name, arguments: args }
}

/** JSON as chat templates write it, with a space after each comma and colon. */
export const spaced = (value: Json): string =>
  JSON.stringify(value, null, 1).replace(/,\n */g, ', ').replace(/\n */g, '')

/** As much of a value as its schema decides. */
export function startOfJson({ type, required }: { type?: unknown; required?: unknown }): string {
  const [key] = Array.isArray(required) ? required : []
  if (type !== 'object') return type === 'array' ? '[' : ''
  return typeof key === 'string' ? `{${JSON.stringify(key)}:` : '{'
}

/** Reads each `<tag>…</tag>`. */
export function blocks(text: string, tags: string[], read: (tag: string, body: string) => Reading): Reading[] {
  const opening = new RegExp(`<(${tags.join('|')})>`, 'g')
  const found: Reading[] = []
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const closing = `</${match[1]}>`
    const end = text.indexOf(closing, opening.lastIndex)
    if (end < 0) return [...found, { error: `the call must end with ${closing}` }]
    found.push(read(match[1]!, text.slice(opening.lastIndex, end)))
    opening.lastIndex = end + closing.length
  }
  return found
}
