import type { Sequence } from './engine.js'
import type { Episode, Group, Task, Turn } from './records.js'

/** A prompt, and tokens that are all the policy's. */
export const sequenceOf = (promptIds: number[], tokens: number[]): Sequence => ({
  promptIds,
  tokens,
  spans: [{ start: 0, end: tokens.length, version: 0 }],
})

export const policyLength = ({ spans }: Pick<Episode, 'spans'>): number =>
  spans.reduce((sum, { start, end }) => sum + end - start, 0)

/** The turn that holds the final answer. */
export const lastTurn = (episode: Pick<Episode, 'text' | 'prefill' | 'turns'>): Turn => episode.turns?.at(-1) ?? episode

/** The episode for people to read, with each observation after a "»". */
export const transcriptOf = ({ text, turns }: Pick<Episode, 'text' | 'turns'>): string =>
  turns
    ?.map(({ text, observation }) => (observation === undefined ? text : `${text.trimEnd()}\n» ${observation}`))
    .join('\n') ?? text

/** True if the episode was played from a demonstration, not sampled. */
export const isDemonstration = ({ logprobs }: Pick<Episode, 'logprobs'>): boolean => logprobs.length === 0

/** True if the environment threw, hung or met an outage, and so could not finish the episode. */
export const environmentFailed = ({ ruling }: Pick<Episode, 'ruling'>): boolean => ruling?.details?.in === 'environment'

/** An episode that no model wrote, for grading a given text. */
export const textEpisode = (task: Task, text: string): Episode => ({
  taskId: task.id,
  index: 0,
  promptIds: [],
  tokens: [],
  spans: [],
  text,
  logprobs: [],
  entropies: [],
  stop: 'end',
})

/** Maps every episode, with its index in the flat list of all groups' episodes. */
export function mapEpisodes<From extends Episode, To extends Episode>(
  groups: readonly Group<From>[],
  change: (episode: From, index: number) => To,
): Group<To>[] {
  let index = 0
  return groups.map(({ task, episodes }) => ({ task, episodes: episodes.map((episode) => change(episode, index++)) }))
}

export const episodesOf = <E extends Episode>(groups: readonly Group<E>[]): E[] =>
  groups.flatMap(({ episodes }) => episodes)
