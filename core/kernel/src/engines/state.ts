// A learner's state on disk. Engines share the layout, so that a LoRA run can move between them.

import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '@rlvr/contracts'

const FORMAT_VERSION = 1

export interface LearnerIndex {
  /** Absent if all weights are trained. `targets` are the adapted modules' paths within a layer. */
  lora?: { rank: number; alpha: number; targets?: readonly string[] | undefined }
  /** Each set has a file of weights unless it `isBase`, and files of Adam's moments if it has taken steps. */
  weights: { name: string; adamSteps?: number | undefined; isBase?: boolean }[]
}

/** For the set at `at` in the index. An adapter's tensors are `MODULE.a` and `MODULE.b`; a critic adds `value_head`. */
export const learnerFile = (folder: string, at: number, kind: 'weights' | 'mean' | 'variance'): string =>
  join(folder, `${at}.${kind}.safetensors`)

export async function writeLearnerIndex(folder: string, index: LearnerIndex): Promise<void> {
  await mkdir(folder, { recursive: true })
  const text = JSON.stringify({ formatVersion: FORMAT_VERSION, ...index }, null, 2)
  await writeFile(join(folder, 'learner.json'), `${text}\n`)
}

export async function readLearnerIndex(folder: string): Promise<LearnerIndex> {
  const path = join(folder, 'learner.json')
  const { formatVersion, ...index } = JSON.parse(await readFile(path, 'utf8'))
  if (formatVersion === FORMAT_VERSION) return index
  throw new InputError(
    `${path} has format version ${formatVersion}, and this rlvr reads ${FORMAT_VERSION}. Upgrade rlvr.`,
  )
}
