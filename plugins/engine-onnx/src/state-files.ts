// The learner's state on disk: `learner.json`, and safetensors files whose tensors are named by module.
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError, type Model } from '@rlvr/core'
import type { EngineState } from './worker/engine.js'

const FORMAT_VERSION = 1

interface Index {
  formatVersion: number
  lora: EngineState['lora']
  /** The files of entry `n` are `n.weights`, and `n.mean` and `n.variance` if it has taken steps. */
  weights: { name: string; adamSteps?: number }[]
}

const fileOf = (folder: string, at: number, kind: string): string => join(folder, `${at}.${kind}.safetensors`)

export async function writeState(model: Model, folder: string, { lora, weights }: EngineState): Promise<void> {
  await mkdir(folder, { recursive: true })
  const index: Index = { formatVersion: FORMAT_VERSION, lora, weights: [] }
  for (const [at, [name, { tensors, adam }]] of Object.entries(weights).entries()) {
    index.weights.push({ name, adamSteps: adam?.steps })
    const files = { weights: tensors, ...(adam && { mean: adam.mean, variance: adam.variance }) }
    for (const [kind, content] of Object.entries(files)) await model.writeTensors(fileOf(folder, at, kind), content)
  }
  await writeFile(join(folder, 'learner.json'), `${JSON.stringify(index, null, 2)}\n`)
}

export async function readState(model: Model, folder: string): Promise<EngineState> {
  const path = join(folder, 'learner.json')
  const index: Index = JSON.parse(await readFile(path, 'utf8'))
  if (index.formatVersion !== FORMAT_VERSION) {
    throw new InputError(
      `${path} has format version ${index.formatVersion}, and this rlvr reads ${FORMAT_VERSION}. Upgrade rlvr.`,
    )
  }
  const weights: EngineState['weights'] = {}
  for (const [at, { name, adamSteps: steps }] of index.weights.entries()) {
    const read = (kind: string) => model.readTensors(fileOf(folder, at, kind))
    const adam = steps === undefined ? undefined : { steps, mean: await read('mean'), variance: await read('variance') }
    weights[name] = { tensors: await read('weights'), adam }
  }
  return { lora: index.lora, weights }
}
