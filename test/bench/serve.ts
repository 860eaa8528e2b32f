// Tokens per second through `rlvr serve`, for many clients at once and for one alone. The two take turns.
import { createRandom, sum } from '@rlvr/core'
import OpenAI from 'openai'
import { startServe } from '../support/serve-command.js'
import { count, modelFlags, shapeFlags, type Values } from './harness/flags.js'
import type { BenchResult } from './harness/main.js'
import { median, now, say } from './harness/measure.js'

export const flags = {
  clients: count(32, 'clients at once'),
  repeats: count(3, 'timed turns, after one to warm up'),
  replyTokens: shapeFlags.replyTokens,
  ...modelFlags,
}

const CAST = 'fox sailor robot baker queen violin dragon farmer river doctor spider clock'.split(' ')
/** Requests in a row, for the client that is alone. */
const ALONE = 4

export default async function serve(options: Values<typeof flags>): Promise<BenchResult> {
  const { model, clients, repeats, replyTokens, threads, set } = options
  const settings = [`engine.threads=${threads}`, ...set].flatMap((one) => ['--set', one])
  const { url, stop } = await startServe([model, '--concurrency', String(clients), ...settings])
  const client = new OpenAI({ baseURL: url, apiKey: process.env.RLVR_API_KEY ?? 'none', maxRetries: 0 })
  const random = createRandom('serve')
  let asked = 0

  /** No two questions start alike, so only the template's own text is shared. */
  async function ask(): Promise<number> {
    const content = `${++asked}. Write a long story about a ${random.pick(CAST)}, a ${random.pick(CAST)} and a ${random.pick(CAST)}.`
    const { usage } = await client.chat.completions
      .stream({
        model,
        messages: [{ role: 'user', content }],
        max_tokens: replyTokens,
        stream_options: { include_usage: true },
      })
      .finalChatCompletion()
    return usage!.completion_tokens
  }

  async function rate(atOnce: number, inARow: number): Promise<number> {
    const began = now()
    let tokens = 0
    for (let made = 0; made < inARow; made++) tokens += sum(await Promise.all(Array.from({ length: atOnce }, ask)))
    return tokens / (now() - began)
  }

  const [alone, together]: [number[], number[]] = [[], []]
  try {
    for (let turn = 0; turn <= repeats; turn++) {
      const [one, many] = [await rate(1, turn ? ALONE : 1), await rate(clients, 1)]
      say(`${turn ? `Turn ${turn}` : 'Warm-up'}: ${one.toFixed(1)} tokens/s alone, ${many.toFixed(1)} with ${clients}`)
      if (turn === 0) continue
      alone.push(one)
      together.push(many)
    }
  } finally {
    await stop()
  }
  const [ours, peer] = [median(together), median(alone)]
  const unit = "completion tokens per second, with the prompts' time"
  return { unit, job: { model, clients, replyTokens, threads }, together, alone, ours, peer, ratio: ours / peer }
}
