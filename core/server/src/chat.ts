// POST /v1/chat/completions.
import { z } from 'zod'
import type { Ending, Logprob, Turn } from './backend.js'
import { invalid } from './errors.js'
import { type Exchange, newId, type Reply, unixTime } from './exchange.js'
import * as fields from './fields.js'
import { checked } from './question.js'

const { content, functionType, harmless, neutral } = fields

const call = z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) })

const message = z.discriminatedUnion('role', [
  z.object({ role: z.enum(['system', 'developer', 'user']), content }),
  z.object({
    role: z.literal('assistant'),
    content: content.nullish(),
    tool_calls: z.array(call).nullish(),
    function_call: neutral(null),
    audio: neutral(null),
  }),
  z.object({ role: z.literal('tool'), content, tool_call_id: z.string() }),
])

const named = z.object({ type: functionType, function: z.object({ name: fields.toolName }) })

const schema = z.strictObject({
  ...fields.sharedFields,
  messages: z.array(message).max(fields.MAX_MESSAGES),
  n: z.int().min(1).max(16).default(1),
  max_tokens: fields.maxTokens,
  max_completion_tokens: fields.maxTokens,
  logprobs: z.boolean().default(false),
  tools: z
    .array(z.object({ type: functionType, function: z.object(fields.toolFields) }))
    .max(fields.MAX_TOOLS)
    .default([]),
  tool_choice: z.union([fields.toolModes, named], fields.TOOL_CHOICES).default('auto'),
  response_format: z
    .discriminatedUnion('type', [
      z.object({ type: z.enum(['text', 'json_object']), json_schema: z.undefined().optional() }),
      z.object({ type: z.literal('json_schema'), json_schema: z.object(fields.schemaFields) }),
    ])
    .optional(),
  prediction: harmless,
  modalities: neutral(['text']),
  reasoning_effort: neutral('none'),
  verbosity: neutral('medium'),
})

function turnOf(given: z.output<typeof message>): Turn {
  if (given.role === 'tool') return { role: 'tool', content: given.content, callId: given.tool_call_id }
  if (given.role !== 'assistant') return { role: given.role === 'user' ? 'user' : 'system', content: given.content }
  const calls = given.tool_calls?.map(({ id, function: called }) => ({ id, ...called })) ?? []
  return { role: 'assistant', content: given.content ?? '', calls }
}

/** `sendChoice` gets each chunk of the choice. */
async function choiceOf(reply: Reply, hasLogprobs: boolean, sendChoice: (chunk: object) => void) {
  const send = (delta: object, more?: object): void =>
    sendChoice({ delta, logprobs: null, finish_reason: null, ...more })
  const logprobsOf = (content: Logprob[]) => (hasLogprobs ? { content, refusal: null } : null)
  const [calls, logprobs]: [object[], Logprob[]] = [[], []]
  let text = ''
  let ending!: Ending
  send({ role: 'assistant', content: '' })
  await reply((event) => {
    if (event.type === 'end') ending = event
    else if (event.type === 'call') {
      const call = { id: newId('call_'), type: 'function', function: { name: event.name, arguments: event.arguments } }
      send({ tool_calls: [{ index: calls.length, ...call }] })
      calls.push(call)
    } else {
      send({ content: event.text }, { logprobs: logprobsOf(event.logprobs ?? []) })
      text += event.text
      logprobs.push(...(event.logprobs ?? []))
    }
  })
  const hasCalls = calls.length > 0
  const finish_reason = ending.isCutOff ? 'length' : hasCalls ? 'tool_calls' : 'stop'
  send({}, { finish_reason })
  const said = { role: 'assistant', content: text, refusal: null }
  const message = hasCalls ? { ...said, content: text || null, tool_calls: calls } : said
  return { ending, choice: { message, logprobs: logprobsOf(logprobs), finish_reason } }
}

export function chatCompletion(body: unknown, model: string): Exchange {
  const request = fields.check(schema, body)
  const { logprobs, top_logprobs, tool_choice: choice, response_format: format } = request
  if (top_logprobs && !logprobs) throw invalid('top_logprobs', 'needs "logprobs": true.')
  const question = checked(
    {
      messages: request.messages.map(turnOf),
      tools: request.tools.map((tool) => fields.toolOf(tool.function)),
      toolChoice: typeof choice === 'string' ? choice : choice.function,
      parallelCalls: request.parallel_tool_calls,
      format: fields.formatOf(format?.type, format?.json_schema),
      settings: {
        ...fields.settingsOf(request),
        maxTokens: request.max_completion_tokens ?? request.max_tokens,
        topLogprobs: logprobs ? (top_logprobs ?? 0) : undefined,
      },
    },
    'messages',
  )
  const head = { id: newId('chatcmpl-'), object: 'chat.completion', created: unixTime(), model }
  const wantsUsage = request.stream_options?.include_usage
  const chunk = { ...head, object: 'chat.completion.chunk', ...(wantsUsage && { usage: null }) }
  return {
    question,
    choices: request.n,
    streams: request.stream,
    async answer(replies, send) {
      const results = await Promise.all(
        replies.map((reply, index) =>
          choiceOf(reply, logprobs, (one) => send({ ...chunk, choices: [{ index, ...one }] })),
        ),
      )
      const prompt_tokens = results[0]!.ending.promptTokens
      const completion_tokens = results.reduce((total, { ending }) => total + ending.completionTokens, 0)
      const usage = { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens }
      if (wantsUsage) send({ ...chunk, choices: [], usage })
      send('[DONE]')
      return { ...head, choices: results.map(({ choice }, index) => ({ index, ...choice })), usage }
    },
    fail: (error, send) => send(error.body),
  }
}
