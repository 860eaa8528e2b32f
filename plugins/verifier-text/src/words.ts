// Text is compared as tokens, so that clean-up never fuses "1.5" into "15" or turns "C++" into "C".

export const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}'

const TOKEN = new RegExp(
  [
    `[${UNSPACED}]`,
    '(?:(?<![\\p{L}\\p{N}.-])-?\\.?)?\\d+(?:[.,:/]\\d+)*',
    `(?:(?![${UNSPACED}\\d])[\\p{L}\\p{M}\\p{N}])+`,
    '(?<=\\p{L})-(?![\\p{L}\\p{N}-])',
    '[\\p{S}#%]',
  ].join('|'),
  'gu',
)

/** Drops Markdown emphasis and LaTeX wrappers, and keeps what they hold. */
export const undecorated = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/\\(?:text(?:bf|it|rm)?|math(?:bf|rm|it)|boxed)\s?\{([^{}]*)\}/g, '$1')
    .replace(/\\(?:text(?:bf|it|rm)?|math(?:bf|rm|it)|boxed)\s?\{([^{}]*)\}/g, '$1')
    .replace(/\$([^$\n]{1,200})\$(?!\d)/g, '$1')
    .replace(/\*\*|__|`|\\[()[\]]|\p{Cf}/gu, '')
    .replace(/\\[ ,;]/g, ' ')
    .trim()

export function tokens(text: string, caseSensitive = false): string[] {
  const plain = undecorated(text)
    .replace(/[−–‐]/g, '-')
    .replace(/&/g, ' and ')
    .replace(/(?<=\p{L})['’](?=\p{L})/gu, '')
    .replace(/(?<![\p{L}.])(?:\p{L}\.){1,8}\p{L}(?!\p{L})/gu, (initials) => initials.replaceAll('.', ''))
  const folded = caseSensitive
    ? plain
    : plain
        .toUpperCase()
        .toLowerCase()
        .normalize('NFD')
        .replace(/(?<=\p{sc=Latin})\p{M}+/gu, '')
        .normalize('NFC')
  return (folded.match(TOKEN) ?? []).map((token) =>
    /^-?\d{1,3}(,\d{3})+(\.\d+)?$/.test(token) ? token.replaceAll(',', '') : token,
  )
}

export const isArticle = (token: string): boolean => /^(a|an|the)$/i.test(token)

/** Equal for texts that differ only in case, accents, punctuation, spacing or a leading article. */
export function normalize(text: string, caseSensitive = false): string {
  const all = tokens(text, caseSensitive)
  const startsWithArticle = all.length > 1 && isArticle(all[0]!) && /^[\p{L}\p{N}]/u.test(all[1]!)
  return (startsWithArticle ? all.slice(1) : all).join(' ') || text.trim()
}

/** What follows each "the answer is" or the like, to the end of its line. */
export function statedAnswers(text: string): string[] {
  const statement =
    /\b(?:(?:answer|conclusion|decision|(?:correct|right|best|final) (?:option|choice))(?: here| to (?:the|this) question)?(?: (?:is|would be|should be|must be)\b ?:?| ?[:=])|I(?:'d|'ll| would| will)? (?:choose|pick|select|say|go with)\b ?:?)\s{0,20}/gi
  return [...text.matchAll(statement)].slice(-20).map(({ index, 0: marker }) => {
    const start = index + marker.length
    return text.slice(start, start + 2000).split('\n', 1)[0]!
  })
}

export const lastSentence = (text: string): string =>
  text
    .slice(-2000)
    .split(/\n|(?<=\S\S[.!?])\s/)
    .at(-1)!
    .trim()
