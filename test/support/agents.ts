// Unmodified agents on the real SDKs. Each asks a question with one tool at hand, asks a second one in the same
// conversation, and then has a sub-agent sum up.
import { createOpenAI } from '@ai-sdk/openai'
import { Agent, tool as agentsTool, OpenAIProvider, Runner, user } from '@openai/agents'
import type { AgentInput } from '@rlvr/plugin-env-agent'
import { generateText, type ModelMessage, stepCountIs, streamText, tool } from 'ai'
import OpenAI from 'openai'
import { z } from 'zod'

export const SYSTEM = 'Be brief.'
export const FOLLOW_UP = 'Are you sure?'
export const SUM_UP = 'Sum up.'
const description = 'Adds.'
const parameters = z.object({ a: z.number(), b: z.number() })
const execute = ({ a, b }: z.infer<typeof parameters>) => String(a + b)
/** These would change every logprob, if they applied. */
const sampling = { temperature: 0.1, topP: 0.3 }

type Play = (input: AgentInput, stream: boolean, more: { stop?: string[] }) => Promise<string>

const chat: Play = async ({ task, baseURL, apiKey }, stream, more) => {
  const { completions } = new OpenAI({ baseURL, apiKey }).chat
  const tools = [
    { type: 'function' as const, function: { name: 'add', description, parameters: z.toJSONSchema(parameters) } },
  ]
  async function say(messages: OpenAI.ChatCompletionMessageParam[]): Promise<string> {
    const body = { model: 'any', messages, tools, ...more, temperature: 0.1, top_p: 0.3 }
    const { message } = (await (stream ? completions.stream(body).finalChatCompletion() : completions.create(body)))
      .choices[0]!
    messages.push(message)
    for (const call of message.tool_calls ?? [])
      if (call.type === 'function')
        messages.push({ role: 'tool', tool_call_id: call.id, content: execute(JSON.parse(call.function.arguments)) })
    return message.tool_calls?.length ? say(messages) : (message.content ?? '')
  }
  const messages: OpenAI.ChatCompletionMessageParam[] = [
    { role: 'system', content: SYSTEM },
    { role: 'user', content: String(task.prompt) },
  ]
  await say(messages)
  messages.push({ role: 'user', content: FOLLOW_UP })
  await say(messages)
  return say([{ role: 'user', content: SUM_UP }])
}

const responses: Play = async ({ task, baseURL, apiKey }, stream, more) => {
  const client = new OpenAI({ baseURL, apiKey }).responses
  const tools = [
    { type: 'function' as const, name: 'add', description, parameters: z.toJSONSchema(parameters), strict: false },
  ]
  async function say(input: string | OpenAI.Responses.ResponseInput, instructions?: string, previous?: string) {
    const body = {
      model: 'any',
      input,
      instructions,
      tools,
      ...more,
      previous_response_id: previous,
      temperature: 0.1,
    }
    const response = await (stream ? client.stream(body).finalResponse() : client.create(body))
    const results = response.output.flatMap((item) =>
      item.type === 'function_call'
        ? { type: 'function_call_output' as const, call_id: item.call_id, output: execute(JSON.parse(item.arguments)) }
        : [],
    )
    return results.length > 0 ? say(results, instructions, response.id) : response
  }
  await say(FOLLOW_UP, SYSTEM, (await say(String(task.prompt), SYSTEM)).id)
  const { output } = await say(SUM_UP)
  return output
    .flatMap((item) => (item.type === 'message' ? item.content.map((part) => ('text' in part ? part.text : '')) : []))
    .join('')
}

const aiSdk =
  (api: 'responses' | 'chat'): Play =>
  async ({ task, baseURL, apiKey }, stream, more) => {
    const model = createOpenAI({ baseURL, apiKey })[api]('any')
    const tools = { add: tool({ description, inputSchema: parameters, execute }) }
    async function say(messages: ModelMessage[], system?: string): Promise<string> {
      const settings = {
        model,
        system,
        messages,
        tools,
        maxOutputTokens: more.stop && 6,
        stopWhen: stepCountIs(4),
        ...sampling,
      }
      const result = await (stream ? streamText(settings) : generateText(settings))
      messages.push(...(await result.response).messages)
      return result.text
    }
    const messages: ModelMessage[] = [{ role: 'user', content: String(task.prompt) }]
    await say(messages, SYSTEM)
    messages.push({ role: 'user', content: FOLLOW_UP })
    await say(messages, SYSTEM)
    return say([{ role: 'user', content: SUM_UP }])
  }

const agentsSdk: Play = async ({ task, baseURL, apiKey }, stream, more) => {
  const runner = new Runner({ modelProvider: new OpenAIProvider({ baseURL, apiKey }), model: 'any' })
  const settings = {
    tools: [agentsTool({ name: 'add', description, parameters, execute })],
    modelSettings: { providerData: more, ...sampling },
  }
  async function say(agent: Agent, input: Parameters<Runner['run']>[1]) {
    if (!stream) return runner.run(agent, input)
    const result = await runner.run(agent, input, { stream })
    for await (const _ of result);
    await result.completed
    return result
  }
  const main = new Agent({ name: 'main', instructions: SYSTEM, ...settings })
  const { history } = await say(main, String(task.prompt))
  await say(main, [...history, user(FOLLOW_UP)])
  return (await say(new Agent({ name: 'sub', ...settings }), SUM_UP)).finalOutput ?? ''
}

const plays = {
  'openai, Chat Completions': chat,
  'openai, Responses': responses,
  'ai, Responses': aiSdk('responses'),
  'ai, Chat Completions': aiSdk('chat'),
  '@openai/agents': agentsSdk,
}

export const sdkAgents = Object.entries(plays).flatMap(([sdk, play]) =>
  [false, true].map((stream) => ({
    name: `${sdk}${stream ? ', streaming' : ''}`,
    agent: (input: AgentInput, more = {}) => play(input, stream, more),
  })),
)
