// What can become of a generated line, and what to tell the user about the counts.
import { sum } from '@rlvr/core'

/** In the order of the filters. */
export const FATES = ['malformed', 'duplicate', 'uncheckable', 'trivial', 'tooHard', 'tooEasy', 'kept'] as const
export type Fate = (typeof FATES)[number]
export type Counts = Record<Fate, number>

const WORDS: Partial<Record<Fate, string>> = { duplicate: 'duplicates', tooHard: 'too hard', tooEasy: 'too easy' }

export const posedOf = (counts: Counts): number => sum(Object.values(counts))

export const countsText = (counts: Counts): string =>
  `Of ${posedOf(counts)} generated: ${FATES.map((fate) => `${counts[fate]} ${WORDS[fate] ?? fate}`).join(', ')}.`

/** What to change, by the filter that dropped the most. */
export function fixFor(counts: Counts, id: string): string {
  const fixes: [Fate, string][] = [
    [
      'tooHard',
      `Use a stronger model or easier examples, raise run.maxTokens or ${id}.samples, or set ${id}.minPassRate=0.`,
    ],
    ['tooEasy', `Give harder examples in ${id}.recipes, or raise ${id}.maxPassRate.`],
    ['duplicate', `Raise ${id}.temperature, or give more examples in ${id}.recipes.`],
    ['trivial', `Give harder examples in ${id}.recipes.`],
  ]
  const [fate, fix] = fixes.reduce((most, one) => (counts[one[0]] > counts[most[0]] ? one : most))
  return counts[fate] >= counts.malformed + counts.uncheckable
    ? fix
    : `Use a stronger model, lower ${id}.temperature, or raise ${id}.maxTokens.`
}
