// `rlvr serve` as a process, and its server over a token stream that follows a script.
import type { Tokenizer, TokenStream } from '@rlvr/core'
import { LoadedModel } from '@rlvr/inference'
import { createBackend } from '@rlvr/plugin-serve'
import type { Usage } from '@rlvr/run'
import { type Backend, type ServerOptions, startServer } from '@rlvr/server'
import OpenAI from 'openai'
import { onTestFinished } from 'vitest'
import { tinyTokenizer } from './play.js'
import { startServe } from './serve-command.js'

export const clientOf = (baseURL: string, apiKey = 'unused') => new OpenAI({ baseURL, apiKey, maxRetries: 0 })

/** It is stopped when the test ends. */
export async function served(...args: Parameters<typeof startServe>) {
  const server = await startServe(...args)
  onTestFinished(async () => void (await server.stop()))
  return { ...server, client: clientOf(server.url) }
}

export async function hosting(backend: Backend, options: Partial<ServerOptions> = {}) {
  const failures: unknown[] = []
  const { url, close } = await startServer(() => backend, { report: (error) => failures.push(error), ...options })
  onTestFinished(close)
  return { url, close, failures, client: clientOf(url) }
}

/** A model that gives these replies in turn, a token at a time, and repeats the last. `prompts` is what it has read. */
export async function scripted(replies: string[], given: { tokenizer?: Tokenizer; usage?: Usage } = {}) {
  const { tokenizer = await tinyTokenizer(), usage = {} } = given
  const prompts: string[] = []
  const tokens: TokenStream = async function* ({ promptIds, maxTokens }) {
    const text = replies[prompts.push(tokenizer.decode(promptIds)) - 1] ?? replies.at(-1)!
    const ids = [...tokenizer.encode(text), tokenizer.stopIds[0]!]
    for (const [at, id] of ids.entries()) {
      const stop = at === ids.length - 1 ? 'end' : at === maxTokens - 1 ? 'length' : undefined
      yield { id, logprob: -1, ...(stop && { stop }) }
    }
  }
  const parts = { name: 'script', contextLength: 4096, extractor: undefined, close: async () => {} }
  return { prompts, ...(await hosting(createBackend(new LoadedModel({ ...parts, tokenizer, usage, tokens })))) }
}

export const post = (url: string, body: unknown, init: RequestInit = {}) =>
  fetch(url, {
    method: 'POST',
    body: typeof body === 'string' ? body : JSON.stringify(body),
    ...init,
    headers: { 'content-type': 'application/json', ...init.headers },
  })

export const user = (content: string) => ({ role: 'user' as const, content })

export async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const list: Item[] = []
  for await (const item of items) list.push(item)
  return list
}
