// A LoRA learner's state as files. A set of weights gets a file only if nothing else can give it back exactly.
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { InputError, type Model, type SaveOptions, type Tensor } from '@rlvr/contracts'
import { firstA, tensorsOf } from './adapters.js'
import { isScratch, type LearnerIndex, learnerFile, readLearnerIndex, writeLearnerIndex } from './state.js'

type Tensors = Record<string, Tensor>
type Entry = LearnerIndex['weights'][number]

export interface LoraState {
  lora: NonNullable<LearnerIndex['lora']>
  weights: Record<string, { tensors: Tensors; adam?: { steps: number; mean: Tensors; variance: Tensors } }>
}

/** `seed` is the one from which the engine makes a new adapter. */
export async function writeLoraState(
  model: Model,
  folder: string,
  { lora, weights }: LoraState,
  { seed, besidePolicy }: SaveOptions & { seed: number },
): Promise<void> {
  // The policy comes first, since a new adapter is rebuilt in its shapes.
  const names = ['policy', ...Object.keys(weights).filter((name) => name !== 'policy' && !isScratch(name))]
  function sourceOf(name: string, at: number): Partial<Entry> | undefined {
    if (name === 'policy') return besidePolicy ? { isBeside: true } : undefined
    const { tensors } = weights[name]!
    const sameAs = names.slice(0, at).find((earlier) => isDeepStrictEqual(weights[earlier]!.tensors, tensors))
    return sameAs !== undefined ? { sameAs } : isNew(tensors, seed) ? { seed } : undefined
  }
  const entries: Entry[] = []
  for (const [at, name] of names.entries()) {
    const [{ tensors, adam }, source] = [weights[name]!, sourceOf(name, at)]
    entries.push({ name, adamSteps: adam?.steps, ...source })
    if (!source) await model.writeTensors(learnerFile(folder, at, 'weights'), tensors)
    if (!adam) continue
    for (const kind of ['mean', 'variance'] as const)
      await model.writeTensors(learnerFile(folder, at, kind), adam[kind])
  }
  await writeLearnerIndex(folder, { lora, weights: entries })
}

export async function readLoraState(model: Model, folder: string): Promise<LoraState> {
  const { lora, weights: entries } = await readLearnerIndex(folder)
  if (!lora) throw new InputError(`${folder} is from a run that trains all weights. Resume it with --engine torch.`)
  const weights: LoraState['weights'] = {}
  function earlier(name: string): Tensors {
    if (Object.hasOwn(weights, name)) return weights[name]!.tensors
    throw new InputError(`${folder} lacks the weights named "${name}". Restore it from a copy.`)
  }
  for (const [at, { name, adamSteps: steps, isBeside, sameAs, seed }] of entries.entries()) {
    const read = (kind: Parameters<typeof learnerFile>[2]) => model.readTensors(learnerFile(folder, at, kind))
    async function rebuild(): Promise<Tensors> {
      if (isBeside) return tensorsOf(await model.readAdapter(join(folder, '..', 'adapter')))
      if (sameAs !== undefined) return earlier(sameAs)
      return seed === undefined ? read('weights') : newLike(earlier('policy'), seed)
    }
    const adam = steps === undefined ? undefined : { steps, mean: await read('mean'), variance: await read('variance') }
    weights[name] = { tensors: await rebuild(), adam }
  }
  return { lora, weights }
}

const isMatrix = (name: string): boolean => /\.[ab]$/.test(name)

function newTensor(name: string, { shape, data }: Tensor, seed: number): Tensor {
  if (name.endsWith('.a')) return firstA(seed, name.slice(0, -2), shape[0]!, shape[1]!)
  return { shape, data: new Float32Array(data.length) }
}

const newLike = (tensors: Tensors, seed: number): Tensors =>
  Object.fromEntries(Object.entries(tensors).map(([name, tensor]) => [name, newTensor(name, tensor, seed)]))

const isNew = (tensors: Tensors, seed: number): boolean =>
  Object.entries(tensors).every(
    ([name, tensor]) => isMatrix(name) && isDeepStrictEqual(tensor, newTensor(name, tensor, seed)),
  )
