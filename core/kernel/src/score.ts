// From episodes to verdicts and rewards. Training, evaluation and the commands all score here.
import type { Kernel } from './kernel.js'
import type { GradedEpisode, Group, Reward, ScoredEpisode } from './records.js'
import type { Grader, Scorer } from './services.js'

/** Runs `work` as part of a phase of the step. */
export type Timer = <T>(phase: string, work: () => Promise<T>) => Promise<T>

export interface Scoring {
  /** Without one, every answer and verdict is null. */
  grader?: Pick<Grader, 'grade'> | undefined
  /** Takes the final answer however it is written. */
  lenient?: boolean
  /** Also applies the reward, and the `verification` and `reward` hooks of the started plugins. Otherwise rewards are null. */
  training?: { kernel: Pick<Kernel, 'emit' | 'position'>; reward: Scorer; timed?: Timer }
}

export async function scoreGroups(
  groups: readonly Group[],
  { grader, lenient, training }: Scoring,
): Promise<Group<ScoredEpisode>[]> {
  const grade = async ({ task, episodes }: Group) => {
    const grades = await Promise.all(episodes.map((episode) => grader?.grade(task, episode, { lenient })))
    return {
      task,
      episodes: episodes.map((episode, at) => ({ ...episode, answer: null, verdict: null, ...grades[at] })),
    }
  }
  if (!training) return (await Promise.all(groups.map(grade))).map((group) => withRewards(group, []))

  const { kernel, reward, timed = (_, work) => work() } = training
  const graded = await timed('verify', async () => kernel.emit('verification', await Promise.all(groups.map(grade))))
  return timed('reward', async () => {
    const scoring = graded.map(async (group) => withRewards(group, await reward.score(group, kernel.position)))
    return kernel.emit('reward', await Promise.all(scoring))
  })
}

const withRewards = (group: Group<GradedEpisode>, rewards: (Reward | null)[]): Group<ScoredEpisode> => ({
  ...group,
  episodes: group.episodes.map((episode, at) => ({ ...episode, reward: rewards[at] ?? null })),
})
