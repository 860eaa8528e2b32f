// From episodes to verdicts and rewards. Training, evaluation and the commands all score here.
import {
  environmentFailed,
  episodesOf,
  type GradedEpisode,
  type Grader,
  type Group,
  mapEpisodes,
  type RewardService,
  type ScoredEpisode,
} from '@rlvr/contracts'

import type { Kernel } from '../wire/kernel.js'

/** Runs `work` as part of a phase of the step. */
export type Timer = <T>(phase: string, work: () => Promise<T>) => Promise<T>

export interface Scoring {
  /** Without one, every answer and verdict is null. */
  grader?: Pick<Grader, 'grade'> | undefined
  /** Takes the final answer however it is written. */
  lenient?: boolean
  /** Also applies the reward, and the started plugins' `verification` and `reward` hooks. Without it, rewards are null. */
  training?: { kernel: Pick<Kernel, 'emit' | 'position'>; reward: RewardService; timed?: Timer }
}

export async function scoreGroups(
  groups: readonly Group[],
  { grader, lenient, training }: Scoring,
): Promise<Group<ScoredEpisode>[]> {
  async function grade(): Promise<Group<GradedEpisode>[]> {
    const grading = groups.flatMap(({ task, episodes }) => episodes.map((one) => grader?.grade(task, one, { lenient })))
    const grades = await Promise.all(grading)
    return mapEpisodes(groups, (episode, at) => ({ ...episode, answer: null, verdict: null, ...grades[at] }))
  }
  if (!training) return mapEpisodes(await grade(), (episode) => ({ ...episode, reward: null }))

  const { kernel, reward, timed = (_, work) => work() } = training
  const graded = await timed('verify', async () => kernel.emit('verification', await grade()))
  return timed('reward', async () => {
    const scoring = graded.map(async (group) => {
      const rewards = await reward.score(group, kernel.position)
      return { ...group, episodes: group.episodes.map((episode, at) => ({ ...episode, reward: rewards[at] ?? null })) }
    })
    // Once for the hook's handlers to see, and again since they may add penalties.
    return settleFailures(await kernel.emit('reward', settleFailures(await Promise.all(scoring))))
  })
}

/** Whatever the reward makes of an episode that the environment could not finish, causing that must never be rewarded. */
function settleFailures(groups: Group<ScoredEpisode>[]): Group<ScoredEpisode>[] {
  return groups.map(({ task, episodes }) => {
    // With groups of one, as PPO may have, the rivals are the rest of the round.
    const rivals = episodes.length > 1 ? episodes : episodesOf(groups)
    const settle = (episode: ScoredEpisode): ScoredEpisode => {
      if (!environmentFailed(episode)) return episode
      if (episode.ruling!.verdict === 'unscorable') return { ...episode, reward: null }
      const total = rivals.reduce((low, { reward }) => (reward && reward.total < low ? reward.total : low), 0)
      return { ...episode, reward: { parts: {}, confidence: 1, ...episode.reward, total } }
    }
    return { task, episodes: episodes.map(settle) }
  })
}
