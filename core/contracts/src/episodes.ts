import type { Sequence } from './engine.js'
import type { Episode, Group, Task, Turn } from './records.js'

/** A prompt, and tokens that are all the policy's. */
export const sequenceOf = (promptIds: number[], tokens: number[]): Sequence => ({
  promptIds,
  tokens,
  spans: [{ start: 0, end: tokens.length, version: 0 }],
})

/** The sequences that the model read, each as a prompt and what followed it. Most episodes have one. */
export function sequencesOf({ promptIds, tokens, spans }: Sequence): Sequence[] {
  const sequences: Sequence[] = [{ promptIds, tokens: [], spans: [] }]
  for (const [at, { start, end, version, sequence = 0 }] of spans.entries()) {
    const observation = tokens.slice(spans[at - 1]?.end ?? 0, start)
    const known = sequences[sequence]
    const own = known ?? { promptIds: observation, tokens: [], spans: [] }
    own.tokens = own.tokens.concat(known ? observation : [], tokens.slice(start, end))
    own.spans.push({ start: own.tokens.length - (end - start), end: own.tokens.length, version })
    sequences[sequence] = own
  }
  return sequences
}

export const policyLength = ({ spans }: Pick<Episode, 'spans'>): number =>
  spans.reduce((sum, { start, end }) => sum + end - start, 0)

/** What holds the final answer: the episode's result, or else its last turn. */
export const lastTurn = (episode: Pick<Episode, 'text' | 'prefill' | 'turns' | 'result'>): Turn =>
  episode.result === undefined ? (episode.turns?.at(-1) ?? episode) : { text: episode.result }

/** The episode for people to read, with each observation after a "»", and a result that is not its last turn after a "⇒". */
export function transcriptOf({ text, turns = [{ text }], result }: Pick<Episode, 'text' | 'turns' | 'result'>): string {
  const lines = turns.map(({ text, observation }) =>
    observation === undefined ? text : `${text.trimEnd()}\n» ${observation}`,
  )
  if (result !== undefined && result.trim() !== turns.at(-1)?.text.trim()) lines.push(`⇒ ${result}`)
  return lines.join('\n')
}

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
