// Folds an adapter into the weights, and writes a model that transformers loads on its own.
import { join } from 'node:path'
import { type Adapter, InputError, type StoredTensor, type Tensor, type Tokenizer } from '@rlvr/core'
import { replaceText } from '@rlvr/run'
import { isBuffer, type LazyTensor, loadTensor, writeTensors } from '@rlvr/safetensors'
import { storesTransposed } from './adapter.js'
import { type JsonObject, type Source, toJson } from './source.js'
import { type TokenizerFiles, writeTokenizerFiles } from './tokenizer-files.js'

/** weight[i, j] += scale · Σ left[i, k] · right[k, j]. Each row is summed in fp64 and rounded once. */
function addProduct(weight: Float32Array, left: Tensor, right: Tensor, scale: number): void {
  const [rank, columns] = right.shape as [number, number]
  const sums = new Float64Array(columns)
  for (let i = 0; i < left.shape[0]!; i++) {
    const row = weight.subarray(i * columns, (i + 1) * columns)
    sums.set(row)
    for (let k = 0; k < rank; k++) {
      const factor = scale * left.data[i * rank + k]!
      const values = right.data.subarray(k * columns, (k + 1) * columns)
      for (let j = 0; j < columns; j++) sums[j]! += factor * values[j]!
    }
    row.set(sums)
  }
}

function transpose({ shape, data }: Tensor): Tensor {
  const [rows, columns] = shape as [number, number]
  return { shape: [columns, rows], data: data.map((_, i) => data[(i % rows) * columns + Math.floor(i / rows)]!) }
}

export interface MergeBase {
  source: Source
  config: JsonObject
  weights: Record<string, StoredTensor>
  tokenizer: Tokenizer
  files: TokenizerFiles
}

/** Generates as training sampled: none of the base model's settings, such as a repetition penalty, and no spare rows. */
function generationConfig({ config, tokenizer: { size, stopIds }, files }: Omit<MergeBase, 'weights'>): object {
  const { bos_token_id, pad_token_id } = { ...config, ...files.generation }
  const spare = Array.from({ length: Number(config.vocab_size) - size }, (_, i) => size + i)
  return { bos_token_id, pad_token_id, eos_token_id: stopIds, ...(spare.length > 0 && { suppress_tokens: spare }) }
}

export async function writeMerged(folder: string, adapter: Adapter, base: MergeBase): Promise<void> {
  const { source, config, weights } = base
  const tensors: Record<string, LazyTensor> = {}
  for (const [name, stored] of Object.entries(weights)) {
    if (!isBuffer(name)) tensors[name] = { shape: stored.shape, data: async () => (await loadTensor(stored)).data }
  }
  for (const [module, { a, b }] of Object.entries(adapter.modules)) {
    if (module === 'lm_head' && (config.tie_word_embeddings ?? storesTransposed(config))) {
      throw new InputError(
        `The adapter changes lm_head, which ${source.name} ties to its embedding: it cannot be merged.`,
      )
    }
    // A checkpoint saved without its head has no prefix on its names.
    const name = [module, module.replace(/^(transformer|model)\./, '')]
      .map((stem) => `${stem}.weight`)
      .find((key) => key in weights)
    if (!name) throw new InputError(`The adapter changes ${module}, which ${source.name} lacks. Is it another model's?`)
    const stored = weights[name]!
    const [left, right] = storesTransposed(config) && module !== 'lm_head' ? [transpose(a), transpose(b)] : [b, a]
    const shape = [left.shape[0]!, right.shape[1]!]
    if (String(shape) !== String(stored.shape)) {
      throw new InputError(
        `The adapter's ${module} is [${shape}], but that of ${source.name} is [${stored.shape}]. Is it another model's?`,
      )
    }
    const data = async () => {
      const { data } = await loadTensor(stored)
      addProduct(data, left, right, adapter.alpha / adapter.rank)
      return data
    }
    tensors[name] = { shape, data }
  }
  await writeTensors(join(folder, 'model.safetensors'), tensors)
  await writeCompanions(folder, base)
}

/** The files that make a folder of fp32 weights a model. */
export async function writeCompanions(folder: string, base: Omit<MergeBase, 'weights'>): Promise<void> {
  await writeTokenizerFiles(folder, base.files)
  await replaceText(join(folder, 'generation_config.json'), toJson(generationConfig(base)))
  // transformers loads in the config's type, and 16 bits would round a small update away.
  await replaceText(join(folder, 'config.json'), toJson({ ...base.config, dtype: 'float32', torch_dtype: 'float32' }))
}
