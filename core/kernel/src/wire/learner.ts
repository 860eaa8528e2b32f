// An engine computes one sequence at a time, and a loss judges a whole episode. This joins the two where an episode has
// several sequences, so that neither needs to know.
import {
  type Learner,
  type LossTerm,
  type ScoreOptions,
  type Sequence,
  type SequenceLoss,
  sequencesOf,
  type TokenScores,
} from '@rlvr/contracts'

const hasSeveral = ({ spans }: Sequence): boolean => spans.some(({ sequence }) => sequence)
const partsOf = (episode: Sequence): Sequence[] => (hasSeveral(episode) ? sequencesOf(episode) : [episode])

/** The sequence of each policy token. */
const ownersOf = ({ spans }: Sequence): number[] =>
  spans.flatMap(({ start, end, sequence = 0 }) => new Array<number>(end - start).fill(sequence))

function joinScores(episode: Sequence, parts: TokenScores[]): TokenScores {
  if (parts.length === 1) return parts[0]!
  const owners = ownersOf(episode)
  function join(kind: keyof TokenScores): number[] {
    const taken = parts.map(() => 0)
    // The critic leaves the logprobs empty.
    return owners.flatMap((owner) => parts[owner]![kind]![taken[owner]!++] ?? [])
  }
  return { logprobs: join('logprobs'), entropy: join('entropy'), ...(parts[0]!.values && { values: join('values') }) }
}

/** The first sequence carries the value and the metrics, so that they count once. */
function shareOf(episode: Sequence, term: LossTerm, sequence: number): LossTerm {
  const owners = ownersOf(episode)
  const own = (values?: number[]): number[] | undefined => values?.filter((_, at) => owners[at] === sequence)
  const derivatives = { dLogprobs: own(term.dLogprobs), dEntropy: own(term.dEntropy), dValues: own(term.dValues) }
  return { ...(sequence === 0 ? term : { value: 0 }), ...derivatives }
}

export function takingEpisodes(learner: Learner): Learner {
  async function score(episodes: readonly Sequence[], options?: ScoreOptions): Promise<TokenScores[]> {
    const parts = episodes.map(partsOf)
    const scores = await learner.score(parts.flat(), options)
    return episodes.map((episode, at) => joinScores(episode, scores.splice(0, parts[at]!.length)))
  }

  /** An engine may finish one sequence before it starts the next. So an episode of several gets its term beforehand. */
  async function split(
    episodes: readonly Sequence[],
    loss: SequenceLoss,
    options?: ScoreOptions,
  ): Promise<[readonly Sequence[], SequenceLoss]> {
    const several = episodes.filter(hasSeveral)
    if (several.length === 0) return [episodes, loss]
    const scores = await score(several, options)
    const parts = episodes.flatMap((episode, index) => {
      const term = hasSeveral(episode) && loss(scores.shift()!, index)
      return partsOf(episode).map((sequence, at) => ({ sequence, index, term: term && shareOf(episode, term, at) }))
    })
    return [parts.map(({ sequence }) => sequence), (own, at) => parts[at]!.term || loss(own, parts[at]!.index)]
  }

  const joined: Learner = {
    ...learner,
    score,
    update: async (episodes, loss, options) => learner.update(...(await split(episodes, loss, options)), options),
    gradient: async (episodes, loss, options) => learner.gradient(...(await split(episodes, loss, options)), options),
  }
  // A learner may be an instance of a class, whose methods a copy lacks.
  return new Proxy(joined, {
    get(_, key: keyof Learner) {
      const member: unknown = typeof joined[key] === 'function' ? joined[key] : learner[key]
      return typeof member === 'function' ? member.bind(learner) : member
    },
  })
}
