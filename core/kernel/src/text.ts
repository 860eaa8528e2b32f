import { closest, distance } from 'fastest-levenshtein'

/** ` Did you mean "x"?` when a choice is near `word`; otherwise empty. */
export function suggest(word: string, choices: readonly string[]): string {
  if (choices.length === 0) return ''
  const best = closest(word, choices)
  return distance(word.toLowerCase(), best.toLowerCase()) <= Math.max(2, word.length / 3)
    ? ` Did you mean "${best}"?`
    : ''
}

/** Spells out control characters, so that model or user text cannot drive a terminal. Keeps newlines and tabs. */
export const printable = (text: string): string =>
  text.replace(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
