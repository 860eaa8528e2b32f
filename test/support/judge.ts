// A scripted OpenAI-compatible server on loopback, and a judge's verifier in a kernel.
import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { type Entry, type Host, Kernel, resolvePlan, type Task } from '@rlvr/core'
import engine from '@rlvr/plugin-engine-onnx'
import model from '@rlvr/plugin-model-hf'
import verifier, { endpoint, local } from '@rlvr/plugin-reward-judge'
import { onTestFinished } from 'vitest'

type Options = Record<string, unknown>

export interface Call {
  path: string
  headers: IncomingHttpHeaders
  body: Options
  prompt: string
  /** The prompt's quoted fields, by label. */
  data: Record<string, string>
  index: number
  at: number
}

/** Text is the model's reply, an object is the whole JSON body, and nothing means that `response` was dealt with. */
export type Behaviour = (call: Call, response: ServerResponse) => unknown

export const fieldsOf = (prompt: string): Record<string, string> =>
  Object.fromEntries([...prompt.matchAll(/^([\w ]+): (".*")$/gm)].map(([, label, text]) => [label, JSON.parse(text)]))

export const fair: Behaviour = ({ data }) => (data.Response === data.Reference ? 'YES' : 'NO')

/** A reply of these tokens, each with its probability and those of its rivals. */
export function withLogprobs(...tokens: [string, number, Record<string, number>?][]): object {
  const entry = ([token, share]: [string, number]) => ({ token, logprob: Math.log(share) })
  const content = tokens.map(([token, share, rivals]) => ({
    ...entry([token, share]),
    top_logprobs: Object.entries({ [token]: share, ...rivals }).map(entry),
  }))
  return { choices: [{ message: { content: tokens.map(([token]) => token).join('') }, logprobs: { content } }] }
}

export async function serve(behave: Behaviour = fair) {
  const calls: Call[] = []
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString())
    const prompt = body.messages[0].content
    const { url: path = '', headers } = request
    const call = { path, headers, body, prompt, data: fieldsOf(prompt), index: calls.length, at: performance.now() }
    calls.push(call)
    const reply = await behave(call, response)
    if (reply === undefined || reply === response) return
    response.end(JSON.stringify(typeof reply === 'string' ? { choices: [{ message: { content: reply } }] } : reply))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, calls }
}

export const endpointAt = (url: string, options: Options = {}, id = 'judge'): Entry => ({
  use: endpoint,
  id,
  options: { url, model: 'test', backoff: 0.001, ...options },
})

export const localJudge = (name: string, options: Options = {}, engineOptions: Options = {}): Entry[] => [
  { use: model, id: 'judge-model', options: { name } },
  { use: engine, id: 'judge-engine', options: { model: 'judge-model', ...engineOptions } },
  { use: local, id: 'judge', options },
]

export const capital: Task = { id: 'capital', prompt: 'What is the capital of France?', reference: 'Paris' }

export async function openJudge(judge: Entry, options: Options = {}, host: Partial<Host> = {}) {
  const warnings: string[] = []
  const reporter = { message: ({ text }: { text: string }) => void warnings.push(text), progress() {} }
  const plan = await resolvePlan({ plugins: [judge, { use: verifier, id: 'verifier', options }] })
  const kernel = new Kernel(plan, { reporter, ...host })
  onTestFinished(() => kernel.close())
  const service = await kernel.get('verifier', 'verifier')
  const verify = async (answer: string, task: Partial<Task> = {}) =>
    service.verify({ answer, task: { ...capital, ...task } })
  return { kernel, warnings, verify }
}

/** A server, and a verifier that asks it. */
export async function judgeWith(behave?: Behaviour, judge: Options = {}, options: Options = {}) {
  const server = await serve(behave)
  return { ...server, ...(await openJudge(endpointAt(server.url, judge), options)) }
}
