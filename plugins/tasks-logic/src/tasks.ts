import { createRandom, deriveSeed, InputError, type Task } from '@rlvr/core'
import { knights } from './knights.js'
import { sat } from './sat.js'
import { syllogism } from './syllogisms.js'

const GENERATORS = { syllogism, knights, sat }

export type TaskKind = keyof typeof GENERATORS
export type Split = 'train' | 'validation' | 'test'

export const taskKinds = Object.keys(GENERATORS) as TaskKind[]

export interface TaskSettings {
  /** They take turns. The default is all of them. */
  kinds?: readonly TaskKind[]
  /** A level from 1 to 5, or several to draw from. The default is 1. */
  difficulty?: number | readonly number[]
  seed?: number
}

const MAX_HELD_OUT = 10_000
/** This many repeats in a row mean that the split has little more to give. */
const MAX_REPEATS = 100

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
export function heldOutTasks(settings: TaskSettings, split: Exclude<Split, 'train'>, limit: number): Task[] {
  const tasks = new Map<string, Task>()
  for (let index = 0, repeats = 0; tasks.size < Math.min(limit, MAX_HELD_OUT) && repeats < MAX_REPEATS; index++) {
    const task = logicTask(settings, split, index)
    if (tasks.has(task.id)) repeats++
    else {
      tasks.set(task.id, task)
      repeats = 0
    }
  }
  return [...tasks.values()]
}
