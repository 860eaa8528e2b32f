import type { Episode, Grade, Grader, Task } from '@rlvr/contracts'
import { providerFor, usesEngine } from '../plan/needs.js'
import type { Instance } from '../plan/plugin.js'

/** An engine's results vary slightly with what shares a batch, so what runs on one gets the whole round at once. */
export const mayGradeEarly = (instances: readonly Instance[]): boolean =>
  (['environment', 'grader'] as const).every((kind) => {
    const provider = providerFor(instances, { kind, optional: true }, 'Grading')
    return !provider || !usesEngine(instances, provider)
  })

const contentOf = (task: Task, episode: Episode): string => JSON.stringify([task, episode])

/** Grades episodes as they end. The `rollout` hook comes later, so an episode that it changes is graded again. */
export class EarlyGrades {
  /** By the array of tokens, which copies of an episode share. */
  private readonly started = new Map<number[], { content: string; grade: Promise<Grade> }>()

  constructor(private readonly grader: Grader) {}

  start(task: Task, episode: Episode): void {
    const content = contentOf(task, episode)
    const grade = Promise.resolve(this.grader.grade(task, episode))
    // A failure counts only if the grade is asked for.
    grade.catch(() => {})
    this.started.set(episode.tokens, { content, grade })
  }

  async settled(): Promise<void> {
    await Promise.allSettled([...this.started.values()].map(({ grade }) => grade))
  }

  grade(task: Task, episode: Episode): Promise<Grade> {
    const early = this.started.get(episode.tokens)
    return early?.content === contentOf(task, episode) ? early.grade : this.grader.grade(task, episode)
  }
}
