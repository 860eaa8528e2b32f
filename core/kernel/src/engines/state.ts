// A learner's state on disk. Engines share the layout, so that a LoRA run can move between them.

import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '@rlvr/contracts'

const FORMAT_VERSION = 2

export interface LearnerIndex {
  /** Absent if all weights are trained. `targets` are the adapted modules' paths within a layer. */
  lora?: { rank: number; alpha: number; targets?: readonly string[] | undefined }
  /** A set has a file of weights unless its entry says where else they are. */
  weights: {
    name: string
    /** If it has taken steps, it has files of Adam's moments. */
    adamSteps?: number | undefined
    /** They are the base model's own. */
    isBase?: boolean
    /** They are in `adapter/`, next to this folder. */
    isBeside?: boolean
    /** They equal those of this earlier set. */
    sameAs?: string
    /** They are those of a new adapter, made from this seed. */
    seed?: number
  }[]
}

/** A set that lasts only for a step, and need not be saved. */
export const isScratch = (name: string): boolean => name.startsWith('scratch-')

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
  if (formatVersion === 1 || formatVersion === FORMAT_VERSION) return index
  throw new InputError(
    `${path} has format version ${formatVersion}, and this rlvr reads up to ${FORMAT_VERSION}. Upgrade rlvr.`,
  )
}
