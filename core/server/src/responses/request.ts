// Reads a request to the Responses API.
import { z } from 'zod'
import type { Question, Turn } from '../backend.js'
import { invalid } from '../errors.js'
import * as fields from '../fields.js'
import type { Shelf } from './store.js'

const { content, functionType, harmless, neutral } = fields

const given = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message'), role: z.enum(['system', 'developer', 'user', 'assistant']), content }),
  z.object({ type: z.literal('function_call'), call_id: z.string(), name: z.string(), arguments: z.string() }),
  z.object({ type: z.literal('function_call_output'), call_id: z.string(), output: content }),
  z.object({ type: z.literal('item_reference'), id: z.string() }),
])
type Item = Exclude<z.output<typeof given>, { type: 'item_reference' }>

/** A message and a reference may leave their type out. */
function typed(item: unknown): unknown {
  if (typeof item !== 'object' || item === null || ('type' in item && item.type)) return item
  return { ...item, type: 'id' in item && !('role' in item) ? 'item_reference' : 'message' }
}

const items = z.array(z.preprocess(typed, given)).max(fields.MAX_MESSAGES)
const format = z.object({
  type: z.enum(['text', 'json_object', 'json_schema']),
  name: harmless,
  ...fields.schemaFields,
})
const named = z.object({ type: functionType, name: fields.toolName })

export const schema = z.strictObject({
  ...fields.sharedFields,
  input: fields.listOf(items, (content) => ({ role: 'user', content })),
  instructions: z.string().optional(),
  previous_response_id: z.string().optional(),
  max_output_tokens: fields.maxTokens,
  include: z.array(z.string()).default([]),
  tools: z
    .array(z.object({ type: functionType, strict: harmless, ...fields.toolFields }))
    .max(fields.MAX_TOOLS)
    .default([]),
  tool_choice: z.union([fields.toolModes, named], fields.TOOL_CHOICES).default('auto'),
  text: z.strictObject({ format: format.nullish(), verbosity: neutral('medium', null) }).default({}),
  reasoning: z.object({ effort: neutral('none', null) }).optional(),
  truncation: neutral('disabled'),
  background: neutral(false),
  // It counts only the calls of built-in tools, and there are none.
  max_tool_calls: harmless,
})
export type Request = z.output<typeof schema>

/** An assistant's text and the calls beside it are one turn. */
function append(turns: Turn[], item: Item): void {
  const last = turns.at(-1)
  if (item.type === 'function_call_output') turns.push({ role: 'tool', content: item.output, callId: item.call_id })
  else if (item.type === 'function_call') {
    const call = { id: item.call_id, name: item.name, arguments: item.arguments }
    if (last?.role === 'assistant') last.calls.push(call)
    else turns.push({ role: 'assistant', content: '', calls: [call] })
  } else if (item.role !== 'assistant')
    turns.push({ role: item.role === 'user' ? 'user' : 'system', content: item.content })
  else if (last?.role === 'assistant' && last.calls.length > 0) last.content += item.content
  else turns.push({ role: 'assistant', content: item.content, calls: [] })
}

/** A conversation with the items of a response after it. */
export function continued(conversation: Turn[], output: object[]): Turn[] {
  const turns = structuredClone(conversation)
  for (const item of output) append(turns, given.parse(item) as Item)
  return turns
}

/** All that has been said, less the instructions, which a later response does not inherit. */
export function conversationOf({ input, previous_response_id: id }: Request, shelf: Shelf, most: number): Turn[] {
  const turns = id === undefined ? [] : shelf.get('response', id, 'previous_response_id').conversation
  let size = 0
  for (const item of input) {
    const stored = item.type === 'item_reference' && shelf.get('item', item.id, 'input')
    // A short reference may stand for a long item, many times over.
    size += stored ? JSON.stringify(stored).length : 0
    if (size > most) throw invalid('input', `its references add up to over ${most} bytes.`, 'context_length_exceeded')
    append(turns, (stored ? given.parse(stored) : item) as Item)
  }
  return turns
}

export function questionOf(request: Request, conversation: Turn[]): Question {
  const { instructions, tool_choice: choice, top_logprobs, include, text } = request
  const hasLogprobs = top_logprobs || include.includes('message.output_text.logprobs')
  return {
    messages: instructions ? [{ role: 'system', content: instructions }, ...conversation] : conversation,
    tools: request.tools.map(fields.toolOf),
    toolChoice: typeof choice === 'string' ? choice : { name: choice.name },
    parallelCalls: request.parallel_tool_calls,
    format: fields.formatOf(text.format?.type, text.format ?? undefined),
    settings: {
      ...fields.settingsOf(request),
      maxTokens: request.max_output_tokens,
      topLogprobs: hasLogprobs ? (top_logprobs ?? 0) : undefined,
    },
  }
}
