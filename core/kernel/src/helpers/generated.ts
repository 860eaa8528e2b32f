// What every dataset of generated tasks needs: endless lists, held-out sets without repeats, and a saved position.
import { InputError, type Task } from '@rlvr/contracts'

import { deriveSeed } from '../loop/seed.js'
import type { PluginContext } from '../plan/plugin.js'

export type Split = 'train' | 'validation' | 'test'

/** A tenth each is held out. Where `parts` name the problem alone, no seed or setting trains on a held-out one. */
export const splitOf = (...parts: readonly (string | number)[]): Split =>
  (['validation', 'test'] as const)[deriveSeed(...parts) % 10] ?? 'train'

const MAX_HELD_OUT = 1_000_000
/** This many repeats in a row mean that the list has little more to give. */
const MAX_REPEATS = 100

/** The first `limit` different tasks of an endless list, or fewer if it holds few. */
export function distinctTasks(taskAt: (index: number) => Task, limit: number): Task[] {
  const tasks = new Map<string, Task>()
  for (let index = 0, repeats = 0; tasks.size < limit && repeats < MAX_REPEATS; index++) {
    if (tasks.size === MAX_HELD_OUT)
      throw new InputError(`A held-out set has at most ${MAX_HELD_OUT} tasks. Ask for fewer.`)
    const task = taskAt(index)
    if (tasks.has(task.id)) repeats++
    else {
      tasks.set(task.id, task)
      repeats = 0
    }
  }
  return [...tasks.values()]
}

/** Provides `dataset` from a pure function, which must keep the splits' tasks apart. */
export function provideGenerated(ctx: PluginContext, taskAt: (split: Split, index: number) => Task): void {
  // Each stage starts far along the list, so that it does not replay the last one.
  let next = ctx.position.stage * 2 ** 40
  ctx.provide('dataset', {
    take: (count) => Array.from({ length: count }, () => taskAt('train', next++)),
    heldOut: (split, limit) => distinctTasks((index) => taskAt(split, index), limit),
  })
  ctx.on('checkpoint', (state) => {
    state[ctx.id] = next
  })
  ctx.on('restore', (state) => {
    const saved = state[ctx.id]
    if (typeof saved === 'number') next = saved
  })
}
