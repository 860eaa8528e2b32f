// Trainable weights. Each set is one fp32 vector, so that the optimiser, copies and blends are plain loops.
import { type Adapter, InputError, type Tensor } from '@rlvr/core'
import { adapterOf, chooseModules, firstA } from '@rlvr/core/engines'
import type { Architecture } from '../families/family.js'
import { type LoraShape, surveyLayers } from '../graph/layer.js'
import type { Floats } from './rows.js'

export interface LoraOptions {
  rank: number
  alpha: number
  /** Modules by their last name or their path in the layer. All linear modules by default. */
  targets?: readonly string[] | undefined
}

interface Slot {
  layer: number
  /** Within the layer, such as `mlp.up_proj.a`. */
  name: string
  /** The module's full path. */
  module: string
  matrix: 'a' | 'b'
  shape: number[]
  offset: number
}

/** Where each matrix lies in the vector. A critic's vector ends with a value head: a weight per dimension, then a bias. */
export class LoraLayout implements LoraShape {
  readonly targets: string[]
  readonly rank: number
  readonly scale: number
  readonly size: number = 0
  private readonly slots: Slot[] = []

  constructor(
    private readonly arch: Architecture,
    readonly options: LoraOptions,
  ) {
    const layers = surveyLayers(arch)
    this.targets = chooseModules([...new Set(layers.flatMap(({ linears }) => [...linears.keys()]))], options.targets)
    this.rank = options.rank
    this.scale = options.alpha / options.rank
    for (const [layer, { linears }] of layers.entries()) {
      for (const target of this.targets.filter((name) => linears.has(name))) {
        const { inputs, outputs } = linears.get(target)!
        const module = `${arch.root}.${arch.layerList}.${layer}.${target}`
        for (const matrix of ['a', 'b'] as const) {
          const shape = matrix === 'a' ? [options.rank, inputs] : [outputs, options.rank]
          this.slots.push({ layer, name: `${target}.${matrix}`, module, matrix, shape, offset: this.size })
          this.size += shape[0]! * shape[1]!
        }
      }
    }
  }

  get criticSize(): number {
    return this.size + this.arch.hidden + 1
  }

  initial(seed: number): Float32Array {
    const vector = new Float32Array(this.size)
    for (const slot of this.slots.filter(({ matrix }) => matrix === 'a')) {
      vector.set(firstA(seed, slot.module, this.rank, slot.shape[1]!).data, slot.offset)
    }
    return vector
  }

  /** Views of `vector`, by layer and name. */
  byLayer(vector: Float32Array): Record<string, Floats>[] {
    const layers = Array.from({ length: this.arch.layers.length }, (): Record<string, Floats> => ({}))
    for (const slot of this.slots) layers[slot.layer]![slot.name] = view(vector, slot)
    return layers
  }

  /** Views of `vector`, named `<module>.a`, `<module>.b` and `value_head`. */
  toTensors(vector: Float32Array): Record<string, Tensor> {
    const tensors = Object.fromEntries(this.slots.map((slot) => [`${slot.module}.${slot.matrix}`, view(vector, slot)]))
    const head = vector.subarray(this.size)
    return head.length > 0 ? { ...tensors, value_head: { shape: [head.length], data: head } } : tensors
  }

  fromTensors(tensors: Record<string, Tensor>): Float32Array {
    const vector = new Float32Array(tensors.value_head ? this.criticSize : this.size)
    const views = this.toTensors(vector)
    const fix = 'Use an adapter that was made for this model, with the same modules in every layer.'
    for (const name of new Set([...Object.keys(views), ...Object.keys(tensors)])) {
      const [wanted, given] = [views[name], tensors[name]]
      if (!wanted || !given || String(wanted.shape) !== String(given.shape)) {
        const describe = (tensor?: Tensor): string => (tensor ? `[${tensor.shape}]` : 'absent')
        throw new InputError(
          `"${name}" is ${describe(given)} in the adapter, but ${describe(wanted)} in the model. ${fix}`,
        )
      }
      wanted.data.set(given.data)
    }
    return vector
  }

  toAdapter(vector: Float32Array): Adapter {
    return adapterOf(this.options, this.toTensors(vector))
  }
}

const view = (vector: Float32Array, { shape, offset }: Slot): Floats => ({
  shape,
  data: vector.subarray(offset, offset + shape[0]! * shape[1]!),
})
