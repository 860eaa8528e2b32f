// Folds an adapter into the weights, and writes a model that transformers loads on its own.
import { join } from 'node:path'
import { type Adapter, InputError, type StoredTensor, type Tensor } from '@rlvr/core'
import { isBuffer, type LazyTensor, loadTensor, writeTensors } from '@rlvr/safetensors'
import { storesTransposed } from './adapter.js'
import { type Companions, textConfigOf, writeCompanions } from './companions.js'
import type { Source } from './source.js'

/** weight[i, j] += scale · Σ left[i, k] · right[k, j]. Each row is summed in fp64 and rounded once. */
function addProduct(weight: Float32Array, left: Tensor, right: Tensor, scale: number): void {
  const [rank, columns] = right.shape as [number, number]
  // Four terms a pass take half the time. Zeros fill up the rank.
  const terms = new Float64Array((rank + 3) * columns)
  terms.set(right.data)
  const [sums, factors] = [new Float64Array(columns), new Float64Array(rank + 3)]
  for (let i = 0; i < left.shape[0]!; i++) {
    const row = weight.subarray(i * columns, (i + 1) * columns)
    sums.set(row)
    for (let k = 0; k < rank; k++) factors[k] = scale * left.data[i * rank + k]!
    for (let k = 0; k < rank; k += 4) {
      const [a, b, c, d] = [factors[k]!, factors[k + 1]!, factors[k + 2]!, factors[k + 3]!]
      for (let j = 0, at = k * columns; j < columns; j++, at++)
        sums[j]! +=
          a * terms[at]! + b * terms[at + columns]! + c * terms[at + 2 * columns]! + d * terms[at + 3 * columns]!
    }
    row.set(sums)
  }
}

function transpose({ shape, data }: Tensor): Tensor {
  const [rows, columns] = shape as [number, number]
  return { shape: [columns, rows], data: data.map((_, i) => data[(i % rows) * columns + Math.floor(i / rows)]!) }
}

export interface MergeBase extends Companions {
  source: Source
  weights: Record<string, StoredTensor>
}

/**
 * transformers renames weights as it loads them, but only in the wrappers around the layers. Gemma 3 stores
 * `language_model.model.layers` and runs `model.language_model.layers`, and a model saved without its head has no prefix.
 */
const unwrapped = (name: string): string =>
  name.replace(/(?<=^|\.)(transformer|model|language_model|vision_model)\./g, '')

function storedName(module: string, { source, weights }: MergeBase): string {
  const wanted = `${module}.weight`
  const [name, other] =
    wanted in weights ? [wanted] : Object.keys(weights).filter((key) => unwrapped(key) === unwrapped(wanted))
  if (!name) throw new InputError(`The adapter changes ${module}, which ${source.name} lacks. Is it another model's?`)
  if (other) throw new InputError(`The adapter's ${module} may be ${name} or ${other}. Merge it with PEFT instead.`)
  return name
}

export async function writeMerged(folder: string, adapter: Adapter, base: MergeBase): Promise<void> {
  const { source, config, weights } = base
  const tensors: Record<string, LazyTensor> = {}
  for (const [name, stored] of Object.entries(weights)) {
    if (!isBuffer(name)) tensors[name] = { shape: stored.shape, data: async () => (await loadTensor(stored)).data }
  }
  for (const [module, { a, b }] of Object.entries(adapter.modules)) {
    if (module === 'lm_head' && (textConfigOf(config).tie_word_embeddings ?? storesTransposed(config))) {
      throw new InputError(
        `The adapter changes lm_head, which ${source.name} ties to its embedding: it cannot be merged.`,
      )
    }
    const name = storedName(module, base)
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
