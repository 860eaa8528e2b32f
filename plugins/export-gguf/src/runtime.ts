// Runs an exported GGUF in llama.cpp, for the export's check.
import { readFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { gguf } from '@huggingface/gguf'
import type { Runtime } from '@rlvr/core'
import { GGUF } from './companions.js'
import { startLlamaServer } from './llama-server.js'

interface Scored {
  id: number
  logprob: number
}

/** By default llama.cpp keeps keys and values in 16 bits, which would hide how exact an f32 file is. */
const EXACT = ['--cache-type-k', 'f32', '--cache-type-v', 'f32', '--flash-attn', 'off']

export async function runInLlamaCpp(
  folder: string,
  precision: string,
  signal?: AbortSignal,
): Promise<Runtime | undefined> {
  const file = resolve(folder, GGUF)
  const [, context] = /^PARAMETER num_ctx (\d+)$/m.exec(await readFile(join(folder, 'Modelfile'), 'utf8'))!
  const { metadata } = await gguf(file, { allowLocalFile: true })
  const stopIds = (metadata as Record<string, unknown>)['tokenizer.ggml.eos_token_ids'] as number[]
  const flags = ['--ctx-size', context!, '--parallel', '1', '--cache-ram', '0', ...(precision === 'f32' ? EXACT : [])]
  const server = await startLlamaServer(file, flags, signal)
  if (!server) return undefined
  const { post, close } = server

  /** The server fails on a text that is not UTF-8, as a model may write. So it must say "a", and list its own choice. */
  async function next(prompt: number[]): Promise<Scored> {
    const request = { prompt, n_predict: 1, n_probs: 1, logit_bias: [['a', 1e6]] }
    const reply = await post<{ completion_probabilities: [{ top_logprobs: [Scored] }] }>('/completion', request)
    return reply.completion_probabilities[0].top_logprobs[0]
  }

  return {
    name: 'llama.cpp',
    close,
    async promptOf(content) {
      const { prompt } = await post<{ prompt: string }>('/apply-template', { messages: [{ role: 'user', content }] })
      return (await post<{ tokens: number[] }>('/tokenize', { content: prompt, add_special: true })).tokens
    },
    async complete(promptIds, maxTokens) {
      const [tokens, logprobs]: [number[], number[]] = [[], []]
      while (tokens.length < maxTokens && !stopIds.includes(tokens.at(-1)!)) {
        const { id, logprob } = await next([...promptIds, ...tokens])
        tokens.push(id)
        logprobs.push(logprob)
      }
      return { tokens, logprobs }
    },
  }
}
