// Reads the frozen base weights into fp32 or int8.
import { closeSync, openSync, readSync } from 'node:fs'
import { InputError, type StoredTensor } from '@rlvr/core'
import type { Architecture } from '../families/family.js'
import { finderOf } from '../families/tensors.js'
import type { LevelType } from '../graph/int8.js'
import { surveyLayers, traceFinalNorm, type WeightSpec } from '../graph/layer.js'
import { input } from '../graph/ops.js'
import { collect } from './garbage.js'
import { levelType, Quantizer } from './quantize.js'
import { type Feeds, type Floats, floats } from './rows.js'
import type { Hardware } from './session.js'

export type Precision = 'fp32' | 'int8'

export interface BaseWeights {
  layers: Feeds[]
  /** The final norm's weights, and the head in each of its forms. */
  top: Feeds
  /** These stay in fp32. */
  head: Floats
  embedding: Floats
  positions: Floats | undefined
  /** In int8, how the matrices are stored. */
  quantized: LevelType | undefined
}

export interface WeightsSetup extends Hardware {
  tensors: Record<string, StoredTensor>
  /** Rows past it have no token. They are left out, so they can be neither sampled nor given probability. */
  vocabulary: number
  precision: Precision
}

export async function readWeights(arch: Architecture, setup: WeightsSetup): Promise<BaseWeights> {
  const find = finderOf(arch, setup.tensors)
  const quantizer = setup.precision === 'int8' ? new Quantizer(setup, await levelType()) : undefined
  async function readAll(prefix: string, specs: Map<string, WeightSpec>): Promise<Feeds> {
    const feeds: Feeds = {}
    for (const [name, { shape, isLinear }] of specs) {
      const flip = isLinear && arch.storedTransposed
      const stored = read(find(prefix + name, flip ? shape.toReversed() : shape))
      const tensor = flip ? transpose(stored) : stored
      Object.assign(feeds, isLinear && quantizer ? await quantizer.feedsOf(name, tensor) : { [name]: tensor })
    }
    return feeds
  }
  function readTable(name: string): Floats {
    const tensor = find(`${name}.weight`, [undefined, arch.hidden])
    return read({ ...tensor, shape: [Math.min(setup.vocabulary, tensor.shape[0]!), arch.hidden] })
  }

  const embedding = readTable(arch.embedding)
  const head = arch.tiedHead ? embedding : readTable('lm_head')
  const positions =
    arch.positionEmbedding && find(`${arch.positionEmbedding}.weight`, [arch.contextLength, arch.hidden])
  const layers: Feeds[] = []
  for (const [at, { weights }] of surveyLayers(arch).entries())
    layers.push(await readAll(`${arch.layerList}.${at}.`, weights))
  const norm = await readAll('', traceFinalNorm(arch, input('x')).weights)
  const top = { ...norm, head, ...(await quantizer?.feedsOf('head', head)) }
  await quantizer?.release()
  collect()
  return {
    layers,
    top,
    head,
    embedding,
    positions: positions ? read(positions) : undefined,
    quantized: quantizer?.type,
  }
}

const staging = new Uint32Array(1 << 18)
let halfValues: Float32Array | undefined

function read({ file, offset, dtype, shape }: StoredTensor): Floats {
  const tensor = floats(...shape)
  const bytes = dtype === 'F32' ? 4 : 2
  const perChunk = staging.byteLength / bytes
  const handle = openSync(file, 'r')
  try {
    for (let start = 0; start < tensor.data.length; start += perChunk) {
      const target = tensor.data.subarray(start, start + perChunk)
      const length = target.length * bytes
      if (readSync(handle, dtype === 'F32' ? target : staging, 0, length, offset + start * bytes) < length) {
        throw new InputError(`${file} ends too early. Delete it and download the model again.`)
      }
      if (dtype !== 'F32') widen(new Uint16Array(staging.buffer), target, dtype)
    }
  } finally {
    closeSync(handle)
  }
  return tensor
}

function widen(halves: Uint16Array, target: Float32Array, dtype: 'F16' | 'BF16'): void {
  if (dtype === 'BF16') {
    const bits = new Int32Array(target.buffer, target.byteOffset, target.length)
    for (let i = 0; i < bits.length; i++) bits[i] = halves[i]! << 16
    return
  }
  halfValues ??= Float32Array.from({ length: 1 << 16 }, (_, bits) => fromHalf(bits))
  for (let i = 0; i < target.length; i++) target[i] = halfValues[halves[i]!]!
}

function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024]
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15))
}

function transpose({ data, shape: [rows = 0, columns = 0] }: Floats): Floats {
  const result = floats(columns, rows)
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) result.data[j * rows + i] = data[i * columns + j]!
  return result
}
