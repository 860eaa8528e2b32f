// Writes a model's tensors after the header, one at a time.
import { writeFile } from 'node:fs/promises'
import { InputError, type Model } from '@rlvr/core'
import { replacePath } from '@rlvr/run'
import { loadTensor, sizeOf } from '@rlvr/safetensors'
import type { Architecture } from './decoder.js'
import { headerOf, type Keys, paddingAfter } from './header.js'
import { translate } from './names.js'
import { bytesOf, type Precision, precisionFor } from './precisions.js'

export interface Weight {
  name: string
  shape: number[]
  read(): Promise<Float32Array>
}

export async function weightsOf(model: Model, architecture: Architecture): Promise<Weight[]> {
  const weights = Object.entries(architecture.tensors ?? {}).map(
    ([name, { shape, data }]): Weight => ({ name, shape, read: async () => data }),
  )
  for (const [name, whole] of Object.entries(await model.weights())) {
    const { gguf, layout } = translate(name, 'transformers', architecture) ?? {}
    if (!gguf || !layout) continue
    // Training never samples the spare rows past the last token. llama.cpp would, so they are cut off.
    const hasTokens = /^(token_embd|output)\./.test(gguf)
    const stored = hasTokens ? { ...whole, shape: whole.shape.with(0, rowsOf(model)) } : whole
    weights.push({ name: gguf, shape: layout.shape(stored.shape), read: () => loadTensor(stored).then(layout.toGguf) })
  }
  return weights
}

/** How many tokens the GGUF has. A tokenizer may have added some that the weights lack. */
export const rowsOf = ({ tokenizer, config }: Model): number =>
  Math.min(tokenizer.size, Number(config.vocab_size ?? Infinity))

function checkRange(name: string, values: Float32Array, largest: number): void {
  for (let at = 0; at < values.length; at++) {
    const value = values[at]!
    if (Math.abs(value) <= largest) continue
    const fix = Number.isFinite(value)
      ? 'This precision cannot hold it: use --precision f32'
      : 'Export an earlier checkpoint'
    throw new InputError(`The weight ${name} has the value ${value}. ${fix}.`)
  }
}

export async function writeGguf(file: string, keys: Keys, weights: Weight[], wanted: Precision, signal?: AbortSignal) {
  const rows = weights.map((weight) => {
    const precision = precisionFor(weight.name, weight.shape, wanted)
    return { ...weight, precision, type: precision.tensorType, bytes: bytesOf(sizeOf(weight.shape), precision) }
  })
  async function* pieces(): AsyncIterable<Uint8Array> {
    yield await headerOf(keys, rows)
    for (const { name, read, precision, bytes } of rows) {
      const values = await read()
      checkRange(name, values, precision.largest)
      yield precision.encode(values)
      yield new Uint8Array(paddingAfter(bytes))
    }
  }
  await replacePath(file, (draft) => writeFile(draft, pieces(), { signal }))
}
