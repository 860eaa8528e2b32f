// Reads a task's example conversation, in OpenAI's form, as the turns that a model should learn.
import { InputError, type Json, type Task } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { type Call, callWith, parse } from './calls.js'

/** One turn of the assistant's, with one call at most. */
export interface ExampleTurn {
  text: string
  call?: Call
  /** The call's result. The last call of a conversation may have none. */
  result?: string
  /** What the user or the system says next. */
  said: { role: 'user' | 'system'; content: string }[]
}

type Given = Record<string, Json>

/** A table's cell holds its JSON as text. */
export function listIn(value: Json | undefined): Json[] | undefined {
  const parsed = typeof value === 'string' ? parse(value) : { value }
  return 'value' in parsed && Array.isArray(parsed.value) ? parsed.value : undefined
}

function textOf(content: Json | undefined): string {
  if (typeof content === 'string') return content
  const isParts = Array.isArray(content) && content.every((part) => isObject(part) && typeof part.text === 'string')
  if (isParts) return content.map((part) => (part as Given).text).join('\n')
  return content === undefined || content === null ? '' : JSON.stringify(content)
}

function messageOf(given: Json): Given {
  const message: Given = Object(given)
  return { ...message, role: textOf(message.role).trim().toLowerCase() }
}

const callsOf = ({ tool_calls: calls }: Given): Given[] => (listIn(calls) ?? []).map(Object)

function callOf(given: Given, refuse: (problem: string) => never): Call {
  const { name, arguments: args }: Given = Object(given.function ?? given)
  if (typeof name !== 'string' || !name) refuse('has a tool call with no "function.name"')
  const call = callWith(name, textOf(args))
  return 'error' in call || !isObject(call.arguments)
    ? refuse(`calls "${name}" with arguments that are no JSON object`)
    : call
}

/**
 * The turns from the first call in the row's `messages`, or else from its last reply. Calls that were made together are
 * taught one after another, since most syntaxes end a turn at a call. Undefined if the row shows no reply.
 */
export function exampleOf({ id, fields: { messages: cell } = {} }: Task): ExampleTurn[] | undefined {
  if (cell === undefined || cell === null || cell === '') return undefined
  function refuse(problem: string): never {
    throw new InputError(`The conversation in "messages" of the task "${id}" ${problem}. Write it in OpenAI's form.`)
  }
  const messages = (listIn(cell) ?? refuse('is not a list')).map(messageOf)
  const firstCall = messages.findIndex((message) => callsOf(message).length > 0)
  const start = firstCall >= 0 ? firstCall : messages.findLastIndex(({ role }) => role === 'assistant')
  if (start < 0) return undefined

  const turns: ExampleTurn[] = []
  const waiting: { id: Json | undefined; turn: ExampleTurn }[] = []
  for (const message of messages.slice(start)) {
    const [{ role }, text] = [message, textOf(message.content)]
    if (role === 'tool') {
      const at = waiting.findIndex(({ id }) => !id || !message.tool_call_id || id === message.tool_call_id)
      if (at < 0) refuse('has a result that follows no call')
      waiting.splice(at, 1)[0]!.turn.result = text
    } else if (waiting[0]) refuse(`has no result for its call of "${waiting[0].turn.call!.name}"`)
    else if (role === 'user' || role === 'system' || role === 'developer')
      turns.at(-1)!.said.push({ role: role === 'user' ? 'user' : 'system', content: text })
    else if (role !== 'assistant') refuse(`has a message whose role is ${JSON.stringify(role)}`)
    else if (callsOf(message).length === 0) turns.push({ text, said: [] })
    else {
      for (const [at, call] of callsOf(message).entries()) {
        turns.push({ text: at === 0 ? text : '', call: callOf(call, refuse), said: [] })
        waiting.push({ id: call.id, turn: turns.at(-1)! })
      }
    }
  }
  // What follows a call that has no result cannot be shown.
  return waiting[0] ? turns.slice(0, turns.indexOf(waiting[0].turn) + 1) : turns
}
