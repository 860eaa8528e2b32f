// From episodes to verdicts and rewards. Training, evaluation and the commands all score here.
import { type Grader, type Group, mapEpisodes, type ScoredEpisode, type Scorer } from '@rlvr/contracts'

import type { Kernel } from '../wire/kernel.js'

/** Runs `work` as part of a phase of the step. */
export type Timer = <T>(phase: string, work: () => Promise<T>) => Promise<T>

export interface Scoring {
  /** Without one, every answer and verdict is null. */
  grader?: Pick<Grader, 'grade'> | undefined
  /** Takes the final answer however it is written. */
  lenient?: boolean
  /** Also fires the started plugins' `verification` hook, then applies `reward` and fires its hook. Otherwise rewards are null. */
  training?: { kernel: Pick<Kernel, 'emit' | 'position'>; reward?: Scorer | undefined; timed?: Timer }
}

export async function scoreGroups(
  groups: readonly Group[],
  { grader, lenient, training }: Scoring,
): Promise<Group<ScoredEpisode>[]> {
  const { kernel, reward, timed = (_, work) => work() }: Partial<NonNullable<typeof training>> = training ?? {}
  const graded = await timed('verify', async () => {
    const grading = groups.flatMap(({ task, episodes }) => episodes.map((one) => grader?.grade(task, one, { lenient })))
    const grades = await Promise.all(grading)
    const graded = mapEpisodes(groups, (episode, at) => ({ ...episode, answer: null, verdict: null, ...grades[at] }))
    return kernel?.emit('verification', graded) ?? graded
  })
  if (!kernel || !reward) return mapEpisodes(graded, (episode) => ({ ...episode, reward: null }))
  return timed('reward', async () => {
    const scoring = graded.map(async (group) => {
      const rewards = await reward.score(group, kernel.position)
      return { ...group, episodes: group.episodes.map((episode, at) => ({ ...episode, reward: rewards[at] ?? null })) }
    })
    return kernel.emit('reward', await Promise.all(scoring))
  })
}
