// New adapters, and the flat tensors (`MODULE.a` and `MODULE.b`) in which checkpoints hold them.
import { type Adapter, InputError, type Tensor } from '@rlvr/contracts'

import { createRandom } from '../helpers/random.js'

/** Options that every engine has, so that a config can change its engine and nothing else. */
export const engineOptions = {
  model: { type: 'string', description: "The id of the model's entry, if the config has several." },
  rank: { type: 'integer', minimum: 1, maximum: 1024, default: 16, description: 'The rank of a new adapter.' },
  alpha: { type: 'number', exclusiveMinimum: 0, default: 32, description: 'A new adapter is scaled by alpha / rank.' },
  targets: {
    type: 'array',
    items: { type: 'string' },
    minItems: 1,
    description: 'The linear modules to adapt, such as "q_proj". Default: all except the output head.',
  },
  adapter: { type: 'string', description: 'A PEFT folder to start from. Its rank, alpha and modules apply.' },
  precision: {
    enum: ['fp32', 'int8'],
    default: 'fp32',
    description:
      "The precision of the embedded engine's frozen weights: fp32 is exact, and int8 is faster. The PyTorch engine uses dtype instead.",
  },
} as const

/** The distinct paths of these modules within a layer, such as `mlp.up_proj`. */
export const pathsInLayer = (modules: readonly string[]): string[] => [
  ...new Set(modules.map((module) => module.replace(/^.*?\.\d+\./, ''))),
]

/** The `modules` whose paths end in one of `targets`, or all of them. */
export function chooseModules(modules: readonly string[], targets: readonly string[] | undefined): string[] {
  const matches = (module: string, target: string): boolean => `.${module}`.endsWith(`.${target}`)
  const unknown = targets?.find((target) => !modules.some((module) => matches(module, target)))
  if (unknown !== undefined) {
    const choices = pathsInLayer(modules).join(', ')
    throw new InputError(`This model has no linear module "${unknown}" to adapt. Choose from: ${choices}.`)
  }
  return modules.filter((module) => targets?.some((target) => matches(module, target)) ?? true)
}

/** A module's first `a`, uniform within ±1/√inputs as in PEFT. With `b` zero, the policy begins as the base model. */
export function firstA(seed: number, module: string, rank: number, inputs: number): Tensor {
  const [random, bound] = [createRandom(seed, 'lora', module), inputs ** -0.5]
  return { shape: [rank, inputs], data: new Float32Array(rank * inputs).map(() => (2 * random.next() - 1) * bound) }
}

export const tensorsOf = ({ modules }: Adapter): Record<string, Tensor> =>
  Object.fromEntries(
    Object.entries(modules).flatMap(([name, { a, b }]): [string, Tensor][] => [
      [`${name}.a`, a],
      [`${name}.b`, b],
    ]),
  )

export const modulesOf = (tensors: Record<string, Tensor>): string[] =>
  Object.keys(tensors).flatMap((name) => (name.endsWith('.a') ? name.slice(0, -2) : []))

export function adapterOf({ rank, alpha }: Pick<Adapter, 'rank' | 'alpha'>, tensors: Record<string, Tensor>): Adapter {
  const modules = modulesOf(tensors).map((name) => [name, { a: tensors[`${name}.a`], b: tensors[`${name}.b`] }])
  return { rank, alpha, modules: Object.fromEntries(modules) }
}
