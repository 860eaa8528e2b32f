// The tasks that each source of a mix holds out. A source keeps its own out of training, but knows nothing of the others'.
import type { Dataset, Task } from '@rlvr/core'
import { keyOf, promptText } from './identity.js'

type HeldOut = Parameters<Dataset['heldOut']>[0]

const MAX_GENERATED = 10_000

const problemOf = (task: Task): number => keyOf(promptText(task), task)

export class Holdout {
  /** How many tasks are known of a source that generates them without end. A file's are all known. */
  covered = 0
  private readonly keys = new Map<string, Set<number>>()

  constructor(private readonly datasets: Dataset[]) {}

  cover(count: number): void {
    if (Math.min(count, MAX_GENERATED) <= this.covered) return
    this.covered = Math.min(count, MAX_GENERATED)
    this.keys.clear()
  }

  /** Whether a source other than `own` has the task's problem in one of these splits. */
  async hasElsewhere(task: Task, own: number, splits: HeldOut[]): Promise<boolean> {
    const problem = problemOf(task)
    for (const [at, dataset] of this.datasets.entries()) {
      for (const split of at === own ? [] : splits) {
        const name = `${at} ${split}`
        if (!this.keys.has(name)) {
          const tasks = await dataset.heldOut(split, dataset.size === undefined ? this.covered : Infinity)
          this.keys.set(name, new Set(tasks.map(problemOf)))
        }
        if (this.keys.get(name)!.has(problem)) return true
      }
    }
    return false
  }
}
