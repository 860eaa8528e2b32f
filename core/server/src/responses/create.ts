// POST /v1/responses.
import type { Ending } from '../backend.js'
import { type Exchange, newId, type Send, unixTime } from '../exchange.js'
import { check } from '../fields.js'
import { checked } from '../question.js'
import { type Emit, Output } from './output.js'
import { continued, conversationOf, questionOf, type Request, schema } from './request.js'
import type { Shelf } from './store.js'

/** A response repeats its request's settings. */
function begun(request: Request, model: string) {
  const { tools, tool_choice, parallel_tool_calls, store, text } = request
  return {
    id: newId('resp_'),
    object: 'response',
    created_at: unixTime(),
    status: 'in_progress',
    model,
    output: [],
    usage: null,
    error: null,
    incomplete_details: null,
    instructions: request.instructions ?? null,
    previous_response_id: request.previous_response_id ?? null,
    max_output_tokens: request.max_output_tokens ?? null,
    temperature: request.temperature ?? 0,
    top_p: request.top_p ?? 1,
    metadata: request.metadata ?? {},
    text: { format: text.format ?? { type: 'text' } },
    tools,
    tool_choice,
    parallel_tool_calls,
    store,
  }
}

const usageOf = ({ promptTokens, completionTokens }: Ending): object => ({
  input_tokens: promptTokens,
  input_tokens_details: { cached_tokens: 0 },
  output_tokens: completionTokens,
  output_tokens_details: { reasoning_tokens: 0 },
  total_tokens: promptTokens + completionTokens,
})

export function createResponse(body: unknown, model: string, shelf: Shelf, bodyBytes: number): Exchange {
  const request = check(schema, body)
  const conversation = conversationOf(request, shelf, bodyBytes)
  const start = begun(request, model)
  let sent = 0
  const numbered =
    (send: Send): Emit =>
    (type, fields) =>
      send({ type, sequence_number: sent++, ...fields }, type)
  return {
    question: checked(questionOf(request, conversation), 'input'),
    choices: 1,
    streams: request.stream,
    async answer([reply], send) {
      const emit = numbered(send)
      const output = new Output(emit)
      let ending!: Ending
      emit('response.created', { response: start })
      emit('response.in_progress', { response: start })
      await reply!((event) => {
        if (event.type === 'text') output.addText(event)
        else if (event.type === 'call') output.addCall(event)
        else ending = event
      })
      const status = ending.isCutOff ? 'incomplete' : 'completed'
      output.end(status)
      const incomplete_details = ending.isCutOff ? { reason: 'max_output_tokens' } : null
      const response = { ...start, status, incomplete_details, output: output.items, usage: usageOf(ending) }
      if (request.store) {
        shelf.put('response', start.id, { response, conversation: continued(conversation, output.items) })
        for (const item of output.items) shelf.put('item', item.id, item)
      }
      emit(`response.${status}`, { response })
      return response
    },
    fail({ body: { error }, code, message, param }, send) {
      // The reference has the fields in the event, and the SDKs look for them under `error`.
      numbered(send)('error', { code, message, param, error })
      numbered(send)('response.failed', { response: { ...start, status: 'failed', error: { code, message } } })
    },
  }
}
