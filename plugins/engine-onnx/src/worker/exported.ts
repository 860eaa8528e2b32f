// Greedy decoding from an exported file, with its cache fed back as transformers.js does it.
import type { Runtime } from '@rlvr/core'
import type { CacheEntry } from '../export/cache.js'
import { tidy } from './garbage.js'
import { type Feed, type Feeds, floats } from './rows.js'
import { type Hardware, openSession } from './session.js'

export interface ExportSetup extends Hardware {
  cache: CacheEntry[]
  contextLength: number
  file: string
  stopIds: number[]
}

const rowOfInts = (values: number[]): Feed => ({ shape: [1, values.length], data: BigInt64Array.from(values, BigInt) })

function likeliest(logits: Float32Array): { token: number; logprob: number } {
  const most = logits.reduce((a, b) => Math.max(a, b))
  const total = logits.reduce((sum, logit) => sum + Math.exp(logit - most), 0)
  return { token: logits.indexOf(most), logprob: -Math.log(total) }
}

export async function openExport(setup: ExportSetup): Promise<Runtime['complete']> {
  const { cache, contextLength, stopIds } = setup
  const session = await openSession(setup.file, setup)
  return async (promptIds, maxTokens) => {
    const [ids, logprobs] = [[...promptIds], [] as number[]]
    const past: Feeds = Object.fromEntries(cache.map(({ past, shape }) => [past, floats(1, ...shape)]))
    for (let seen = 0; logprobs.length < maxTokens && ids.length < contextLength; ) {
      const outputs = await session.run(past, {
        input_ids: rowOfInts(ids.slice(seen)),
        attention_mask: rowOfInts(ids.map(() => 1)),
        position_ids: rowOfInts([...ids.keys()].slice(seen)),
      })
      for (const { past: name, present } of cache) past[name] = outputs[present]!
      tidy()
      const { token, logprob } = likeliest(outputs.logits!.data)
      seen = ids.push(token) - 1
      logprobs.push(logprob)
      if (token < 0 || stopIds.includes(token)) break
    }
    return { tokens: ids.slice(promptIds.length), logprobs }
  }
}
