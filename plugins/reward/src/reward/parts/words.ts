import type { Turn } from '@rlvr/core'

/** The text after the prefill, since the policy deserves neither credit nor blame for that. */
export const ownText = ({ text, prefill }: Turn): string => text.slice(prefill?.length ?? 0)

export const withoutTags = (text: string): string => text.replace(/<\/?[\w-]{1,40}>|<\|[^|<>]{1,40}\|>/g, ' ')

// Long runs are cut into pieces, so that a loop with no spaces in it repeats too.
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}]){1,12}|\S/gu

/** Every run of `size` words. A shorter text is one run, and an empty one has none. */
export function ngrams(text: string, size: number): string[] {
  const words = withoutTags(text).toLowerCase().match(WORD) ?? []
  const count = words.length === 0 ? 0 : Math.max(1, words.length - size + 1)
  return Array.from({ length: count }, (_, at) => words.slice(at, at + size).join(' '))
}
