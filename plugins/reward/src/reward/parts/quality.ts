import type { GroupInput, Part, PartValue } from '../types.js'
import { ngrams, ownText, withoutTags } from './words.js'

export const scriptPattern = (scripts: readonly string[]): RegExp =>
  new RegExp(`[${scripts.map((script) => `\\p{scx=${script}}`).join('')}]`, 'gu')

/** Scripts that one language writes together share an entry. */
const systems = [
  ['Han', 'Hiragana', 'Katakana'],
  ...'Latin Cyrillic Greek Arabic Hebrew Hangul Thai Lao Khmer Myanmar Tibetan Georgian Armenian Ethiopic Sinhala'
    .concat(' Devanagari Bengali Gurmukhi Gujarati Oriya Tamil Telugu Kannada Malayalam')
    .split(' ')
    .map((script) => [script]),
]

/** The letters of the prose. Code, LaTeX commands and one-letter variables belong to no language. */
const lettersOf = (text: string): string =>
  withoutTags(text)
    .replace(/```[^`]*```|\\[a-zA-Z]+/g, ' ')
    .replace(/(?<![\p{sc=Latin}\p{sc=Greek}])[\p{sc=Latin}\p{sc=Greek}](?![\p{sc=Latin}\p{sc=Greek}])/gu, '')
    .replace(/[\P{L}\p{sc=Common}]+/gu, '')

const shareIn = (letters: string, scripts: readonly string[]): number =>
  letters === '' ? 1 : 1 - letters.replace(scriptPattern(scripts), '').length / letters.length

function scriptsOf({ prompt }: GroupInput['task']): string[] {
  const asked = typeof prompt === 'string' ? prompt : (prompt.findLast(({ role }) => role === 'user')?.content ?? '')
  const letters = lettersOf(asked)
  return systems.filter((scripts) => shareIn(letters, scripts) >= 0.1).flat()
}

/** The share of distinct n-grams, times the share of letters in the allowed scripts. An empty completion scores 0. */
export function quality({ task, episodes }: GroupInput, part: Omit<Part, 'gate'>): PartValue[] {
  const { checks = ['repetition', 'language'], ngram = 4, scripts = scriptsOf(task) } = part
  return episodes.map((episode) => {
    const text = ownText(episode)
    const runs = ngrams(text, ngram)
    if (runs.length === 0) return 0
    const measures = {
      repetition: () => new Set(runs).size / runs.length,
      language: () => (scripts.length > 0 ? shareIn(lettersOf(text), scripts) : 1),
    }
    const metadata = Object.fromEntries(checks.map((check) => [check, measures[check]()]))
    return { value: Object.values(metadata).reduce((product, value) => product * value), metadata }
  })
}
