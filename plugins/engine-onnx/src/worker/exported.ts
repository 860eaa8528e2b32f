// Greedy decoding from an exported file, with its cache fed back as transformers.js does it.
import type { Runtime } from '@rlvr/core'
import { pastName, presentName } from '../export/decoder.js'
import type { Architecture } from '../families/family.js'
import { discard } from './garbage.js'
import { type Feed, type Feeds, floats, type Hardware, openSession } from './session.js'

export interface ExportSetup extends Hardware, Pick<Architecture, 'kvHeads' | 'headDim' | 'contextLength'> {
  layers: number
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
  const { layers, kvHeads, headDim, contextLength, stopIds } = setup
  const session = await openSession(setup.file, setup)
  const cache = Array.from({ length: layers }).flatMap((_, at) =>
    ['key', 'value'].map((part) => [pastName(at, part), presentName(at, part)] as const),
  )
  return async (promptIds, maxTokens) => {
    const [ids, logprobs] = [[...promptIds], [] as number[]]
    const past: Feeds = Object.fromEntries(cache.map(([name]) => [name, floats(1, kvHeads, 0, headDim)]))
    for (let seen = 0; logprobs.length < maxTokens && ids.length < contextLength; ) {
      const outputs = await session.run(past, {
        input_ids: rowOfInts(ids.slice(seen)),
        attention_mask: rowOfInts(ids.map(() => 1)),
        position_ids: rowOfInts([...ids.keys()].slice(seen)),
      })
      for (const [name, present] of cache) {
        discard(past[name]!.data as Float32Array)
        past[name] = outputs[present]!
      }
      const { token, logprob } = likeliest(outputs.logits!.data)
      seen = ids.push(token) - 1
      logprobs.push(logprob)
      if (token < 0 || stopIds.includes(token)) break
    }
    return { tokens: ids.slice(promptIds.length), logprobs }
  }
}
