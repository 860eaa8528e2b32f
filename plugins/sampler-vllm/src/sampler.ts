import {
  type Completion,
  InputError,
  type Learner,
  type SampleOptions,
  type SampleRequest,
  type Sampler,
  type Tokenizer,
} from '@rlvr/core'
import type { Adapters } from './adapters.js'
import type { Job, Pool } from './pool.js'
import { drawReply } from './reply.js'

export interface Served {
  completion: Completion
  address: string
}

export interface SamplerParts {
  pool: Pool
  adapters: Adapters
  learner: Learner
  /** The engine's own sampler. */
  local: Sampler
  tokenizer: Tokenizer
  contextLength: number
}

const MAX_TEMPERATURE = 2

export function checkTemperature(temperature: number, option: string): void {
  if (temperature <= MAX_TEMPERATURE) return
  throw new InputError(`vLLM takes a temperature of at most ${MAX_TEMPERATURE}, not ${temperature}. Lower ${option}.`)
}

/** Draws every seed of every request from the newest adapter, and says which server wrote each reply. */
export async function serve(
  { pool, adapters, tokenizer, contextLength }: SamplerParts,
  requests: SampleRequest[],
  { signal, onProgress, onReply }: SampleOptions = {},
): Promise<Served[]> {
  const tooLong = requests.find(({ promptIds: { length } }) => length === 0 || length >= contextLength)
  if (tooLong) {
    throw new InputError(
      `A prompt has ${tooLong.promptIds.length} tokens, and needs between 1 and ${contextLength - 1} to leave room ` +
        "for a completion. Shorten or drop that task, or raise vLLM's --max-model-len.",
    )
  }
  for (const { temperature } of requests)
    checkTemperature(temperature, 'the option that sets it, such as eval.temperature')
  const adapter = adapters.newest!
  let done = 0
  const jobs: Job<Served>[] = requests.flatMap((request, at) =>
    request.seeds.map(
      (seed, index): Job<Served> =>
        async (server, signal) => {
          const order = { request, seed, tokenizer, contextLength }
          const { tokens, logprobs, stop } = await drawReply(order, (fields) =>
            server.complete(adapter, fields, signal),
          )
          const completion = { tokens, logprobs, entropies: [], stop, version: adapter.version }
          signal.throwIfAborted()
          onReply?.(at, index, completion)
          onProgress?.(++done, jobs.length)
          return { completion, address: server.address }
        },
    ),
  )
  adapter.users++
  try {
    return await pool.runAll(jobs, signal)
  } finally {
    adapter.users--
  }
}

export interface Watcher {
  /** Runs once, when the servers first get the learner's weights. */
  greet(): Promise<void>
  note(replies: Served[]): void
}

export function createSampler(parts: SamplerParts, watcher: Watcher, overlap: boolean): Sampler {
  const { pool, adapters, learner, local, contextLength } = parts
  let greeted: Promise<void> | undefined
  let synced: Promise<void> | undefined

  // Servers load an adapter when they are first asked for it, so an outage cannot fail a step that has been trained.
  async function publish(version: number): Promise<void> {
    await local.sync(version)
    const needed = await adapters.publish(await learner.getAdapter(), version)
    await Promise.all(pool.up.map((server) => server.unloadAllBut(needed)))
    greeted ??= watcher.greet()
    await greeted
  }

  return {
    contextLength,
    remote: { overlap },
    sync(version) {
      synced = publish(version)
      return synced
    },
    async sample(requests, options) {
      // A decoding strategy needs the logits, which only the engine has.
      if (requests.some(({ decoding }) => decoding)) return local.sample(requests, options)
      synced ??= publish(0)
      await synced
      const replies = await serve(parts, requests, options)
      watcher.note(replies)
      let next = 0
      return requests.map(({ seeds }) => seeds.map(() => replies[next++]!.completion))
    },
  }
}
