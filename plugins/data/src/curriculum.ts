// Remembers the tasks that the policy sometimes solves and sometimes fails: only those give a group a gradient.
import { mean, type Random, type ScoredEpisode, sum } from '@rlvr/core'

/** Bounds the state that goes into every checkpoint. The oldest entries leave first. */
const MAX_TASKS = 2048

export class Curriculum {
  /** From a task's index to the variance of its last group's correctness, oldest first. */
  mixed = new Map<number, number>()

  /** Judges by verdicts, so that a bonus for format or length does not make a group look mixed. */
  observe(index: number, episodes: readonly Pick<ScoredEpisode, 'verdict'>[]): void {
    const scores = episodes.flatMap(({ verdict }) => verdict?.score ?? [])
    const centre = mean(scores)
    this.mixed.delete(index)
    if (new Set(scores).size < 2) return
    this.mixed.set(index, mean(scores.map((score) => (score - centre) ** 2)))
    if (this.mixed.size > MAX_TASKS) this.mixed.delete(this.mixed.keys().next().value!)
  }

  /** One of the `allowed` tasks, the more likely the nearer it is to half right. */
  pick(random: Random, allowed: (index: number) => boolean): number | undefined {
    const candidates = [...this.mixed].filter(([index]) => allowed(index))
    let left = random.next() * sum(candidates.map(([, weight]) => weight))
    for (const [index, weight] of candidates) {
      left -= weight
      if (left <= 0) return index
    }
    return candidates.at(-1)?.[0]
  }
}
