// Exporters that get one thing wrong, and sound ones to compare them with.
import { cpSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Exporter, Tensor } from '@rlvr/core'
import { openModel } from '@rlvr/plugin-model-hf'

const WEIGHTS = 'model.safetensors'

type Change = (tensor: Tensor, name: string) => Float32Array

/** To the nearest of 2^bits steps, in blocks of 32 with a scale each. */
export const rounding =
  (bits: number): Change =>
  ({ shape, data }) =>
    data.map((value, at) => {
      const step = Math.max(...data.subarray(at - (at % 32), at - (at % 32) + 32).map(Math.abs)) / (2 ** (bits - 1) - 1)
      return shape.length < 2 || step === 0 ? value : Math.round(value / step) * step
    })

/** Swaps neighbouring rows of the queries, as a format with another order of rope's pairs would. */
export const misordering: Change = ({ shape: [, width], data }, name) =>
  /(q_proj|c_attn)\.weight$/.test(name)
    ? data.map((_, at) => data[(Math.floor(at / width!) ^ 1) * width! + (at % width!)]!)
    : data

/** Writes safetensors, after `change`. With `from` it takes that model's weights, and so forgets the adapter. */
export const exporterOf = (precision: string, change: Change = ({ data }) => data, from?: string): Exporter => ({
  accept: () => [precision],
  async write({ folder }, out) {
    cpSync(folder, out, { recursive: true })
    const model = await openModel(from ?? folder)
    const files = new Set(Object.values(await model.weights()).map(({ file }) => file))
    const tensors: Record<string, Tensor> = Object.assign({}, ...(await Promise.all([...files].map(model.readTensors))))
    for (const [name, tensor] of Object.entries(tensors)) tensor.data = change(tensor, name)
    await model.writeTensors(join(out, WEIGHTS), tensors)
    return [{ path: WEIGHTS, precision, bytes: statSync(join(out, WEIGHTS)).size }]
  },
  restore: async (folder, into) => cpSync(folder, into, { recursive: true }),
  run: async () => undefined,
  usage: () => '',
})

/** Writes an adapter of `base` that changes the weights `share` times as much as the one in `from`. */
export async function weakened(base: string, from: string, share: number, folder: string): Promise<string> {
  const model = await openModel(base)
  const adapter = await model.readAdapter(from)
  await model.writeAdapter(folder, { ...adapter, alpha: adapter.alpha * share })
  return folder
}
