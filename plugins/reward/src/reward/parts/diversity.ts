import type { GroupInput, Part } from '../types.js'
import { ngrams, ownText } from './words.js'

/** The mean share of a completion's n-grams that another in the group lacks. An empty completion scores 0. */
export function diversity({ episodes }: GroupInput, { of = 'text', ngram = 4 }: Omit<Part, 'gate'>): number[] {
  const sets = episodes.map((episode) => {
    if (of === 'text') return new Set(ngrams(ownText(episode), ngram))
    const answer = episode.answer?.replace(/\s+/g, '').toLowerCase()
    return new Set(answer ? [answer] : [])
  })
  const holders = new Map<string, number>()
  for (const set of sets) for (const run of set) holders.set(run, (holders.get(run) ?? 0) + 1)
  return sets.map((set) => {
    if (set.size === 0 || sets.length < 2) return 0
    const lacking = [...set].reduce((sum, run) => sum + sets.length - holders.get(run)!, 0)
    return lacking / (set.size * (sets.length - 1))
  })
}
