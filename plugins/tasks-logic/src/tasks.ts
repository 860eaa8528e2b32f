import { createRandom, deriveSeed, distinctTasks, InputError, type Split, type Task } from '@rlvr/core'
import { knights } from './knights.js'
import { sat } from './sat.js'
import { syllogism } from './syllogisms.js'

const GENERATORS = { syllogism, knights, sat }

export type TaskKind = keyof typeof GENERATORS

export const taskKinds = Object.keys(GENERATORS) as TaskKind[]

export interface TaskSettings {
  /** They take turns. The default is all of them. */
  kinds?: readonly TaskKind[]
  /** A level from 1 to 5, or several to draw from. The default is 1. */
  difficulty?: number | readonly number[]
  seed?: number
}

/** A problem's hash alone decides its split, so no seed or setting can train on a held-out problem. */
const splitOf = (hash: number): Split => (['validation', 'test'] as const)[hash % 10] ?? 'train'

/** The task at `index` in a split's endless list. */
export function logicTask(settings: TaskSettings, split: Split, index: number): Task {
  const { kinds = taskKinds, difficulty = 1, seed = 0 } = settings
  const random = createRandom('tasks-logic', seed, split, index)
  const [kind, level] = [kinds[index % kinds.length]!, random.pick([difficulty].flat())]
  if (!taskKinds.includes(kind) || ![1, 2, 3, 4, 5].includes(level)) {
    throw new InputError(`Logic tasks need a difficulty from 1 to 5 and kinds among ${taskKinds.join(', ')}.`)
  }
  for (;;) {
    const { prompt, reference, fields, essence } = GENERATORS[kind](random, level)
    if (splitOf(deriveSeed(kind, essence)) !== split) continue
    const id = `${kind}-${deriveSeed(prompt).toString(36)}`
    return { id, prompt, reference, domain: 'logic', fields: { ...fields, kind, difficulty: level } }
  }
}

/** Up to `limit` different tasks. There are fewer if the settings allow few problems. */
export const heldOutTasks = (settings: TaskSettings, split: Exclude<Split, 'train'>, limit: number): Task[] =>
  distinctTasks((index) => logicTask(settings, split, index), limit)
