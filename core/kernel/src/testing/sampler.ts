import type { Completion, SampleRequest, Sampler, Tokenizer } from '@rlvr/contracts'

/** Replies that are given in turn, over and over, or a function that writes each. `index` counts within a request. */
export type Script =
  readonly string[] | ((turn: { prompt: string; index: number; seed: number; version: number }) => string)

export interface ScriptedSampler extends Sampler {
  readonly tokenizer: Tokenizer
  /** Every request so far. */
  readonly requests: SampleRequest[]
}

const END = 256

/** One token for each UTF-8 byte, and one that ends a reply. */
export const byteTokenizer: Tokenizer = {
  size: END + 1,
  stopIds: [END],
  encode: (text) => [...Buffer.from(text)],
  decode: (ids) => Buffer.from(ids.flatMap((id) => (id === END ? [...Buffer.from('<|end|>')] : id))).toString(),
}

/** A sampler with no model, for testing environments and rewards. It honours length caps and stop strings. */
export function scriptedSampler(
  script: Script,
  { tokenizer = byteTokenizer, contextLength = 4096 }: { tokenizer?: Tokenizer; contextLength?: number } = {},
): ScriptedSampler {
  if (typeof script !== 'function' && script.length === 0) throw new Error('A script needs at least one completion.')
  const requests: SampleRequest[] = []
  let [version, played] = [0, 0]

  function complete(
    { promptIds, maxTokens, stop: strings = [] }: SampleRequest,
    seed: number,
    index: number,
  ): Completion {
    const prompt = tokenizer.decode(promptIds)
    const text =
      typeof script === 'function' ? script({ prompt, index, seed, version }) : script[played++ % script.length]!
    const tokens: number[] = []
    let stop: Completion['stop'] = 'length'
    for (const id of [...tokenizer.encode(text), tokenizer.stopIds[0]!].slice(0, maxTokens)) {
      tokens.push(id)
      if (tokenizer.stopIds.includes(id)) stop = 'end'
      else if (strings.some((string) => tokenizer.decode(tokens).includes(string))) stop = 'stop'
      if (stop !== 'length') break
    }
    return { tokens, logprobs: tokens.map(() => 0), entropies: tokens.map(() => 0), stop, version }
  }

  return {
    tokenizer,
    contextLength,
    requests,
    async sample(batch, { signal, onProgress } = {}) {
      signal?.throwIfAborted()
      requests.push(...batch)
      const completions = batch.map((request) => request.seeds.map((seed, index) => complete(request, seed, index)))
      onProgress?.(completions.flat().length, completions.flat().length)
      return completions
    },
    async sync(published) {
      version = published
    },
  }
}
