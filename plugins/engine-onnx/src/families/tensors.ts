import { InputError, type StoredTensor } from '@rlvr/core'
import type { Architecture } from './family.js'

/** Finds a tensor by its name below the root, and checks its shape. */
export function finderOf(arch: Architecture, stored: Record<string, StoredTensor>) {
  return (name: string, shape: (number | undefined)[]): StoredTensor => {
    const tensor = stored[`${arch.root}.${name}`] ?? stored[name]
    if (!tensor)
      throw new InputError(`The model's files lack the tensor "${name}". Download or export the model again.`)
    if (tensor.shape.length !== shape.length || shape.some((size, at) => size && size !== tensor.shape[at])) {
      const shapes = `is [${tensor.shape}], but config.json implies [${shape.map((size) => size ?? 'any')}]`
      throw new InputError(`${tensor.file}: "${name}" ${shapes}. Use the config that came with these weights.`)
    }
    return tensor
  }
}
