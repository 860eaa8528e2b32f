// Text is compared as tokens, so that clean-up never fuses "1.5" into "15" or turns "C++" into "C".

export const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}'

const TOKEN = new RegExp(
  [
    `[${UNSPACED}]`,
    '(?:(?<![\\p{L}\\p{N}.)\\]-])-?\\.?)?\\d+(?:\\.\\d+)*',
    `(?:(?![${UNSPACED}\\d])[\\p{L}\\p{M}\\p{N}])+`,
    '\\S',
  ].join('|'),
  'gu',
)

/** Marks count unless they stand where prose puts them. So brackets, operators and the `!` of `!=` or `5!` all do. */
const PROSE_MARKS = new RegExp(
  [
    '(?<=[\\p{L}\\p{M}\\p{N}%+#)\\]}])[.;:?…]{1,3}(?=\\s|$)',
    '(?<=\\p{L}\\p{M}*\\p{L})[!?]{1,3}(?=\\s|$)',
    '(?<=\\p{L}{2})\\.(?=\\p{L}{2})',
    '(?<=\\p{L}{2})-(?=[\\p{L}\\p{N}])|(?<=[\\p{L}\\p{N}])-(?=\\p{L}{2})',
    '(?<=\\p{L}{2}) ?(?:—| - ) ?(?=\\p{L}{2})',
    '\\.$',
    '[,¿¡。、「」『』《》]',
    `(?<=[${UNSPACED}])[!?:;·・]`,
  ].join('|'),
  'gu',
)
const QUOTES = /(?<![\p{L}\p{N}])["'“‘„«]|["'“”’»](?![\p{L}\p{N}])/gu
const INITIALS = /(?<![\p{L}.])(?:\p{L}\.){1,8}\p{L}(?=\.|(?<=\p{Lu})(?!\p{L}))/gu
const PRIME = /(?<=(?<![\p{L}\p{N}"'“‘])[\p{L}\p{N}])['’]+(?=[\s(]|$)/gu
const GROUPED = /(?<![\d.,])\d{1,3}(?:,\d{3})+(?![\d,]\d|\d)/g

interface Spelling {
  caseSensitive?: boolean | undefined
  /** `100,200` is two numbers. */
  isList?: boolean
  /** `3.10` is not `3.1`. */
  keepsZeros?: boolean
}

/** Drops Markdown emphasis and LaTeX wrappers, and keeps what they hold. */
export const undecorated = (text: string): string =>
  text
    .replace(/[⁰¹²³⁴-⁹]+/g, '^$&')
    .normalize('NFKC')
    .replace(/\\(?:text(?:bf|it|rm)?|math(?:bf|rm|it)|boxed)\s?\{([^{}]*)\}/g, '$1')
    .replace(/\\(?:text(?:bf|it|rm)?|math(?:bf|rm|it)|boxed)\s?\{([^{}]*)\}/g, '$1')
    .replace(/\$([^$\n]{1,200})\$(?!\d)/g, '$1')
    .replace(/(?<![\p{L}\p{N}) ])\*\*|(?<=^|\s)\*\*(?=\S)|(?<=\S)\*\*(?![\p{L}\p{N}(])/gu, '')
    .replace(/`|\\[()[\]]|\p{Cf}/gu, '')
    .replace(/\\[ ,;]/g, ' ')
    .replace(/\\(?=[{}%&#_$])/g, '')
    .trim()

function folded(text: string): string {
  return text
    .toUpperCase()
    .toLowerCase()
    .normalize('NFD')
    .replace(/(?<=\p{sc=Latin})\p{M}+/gu, '')
    .normalize('NFC')
}

/** `1.50`, `.5` and `2.0` in one spelling each. Leading zeros mark a code, and stay. */
const shortest = (token: string): string =>
  /^-?\d*\.\d+$/.test(token)
    ? token
        .replace(/(?<!\d)\./, '0.')
        .replace(/(?<!0)0+$/, '')
        .replace(/\.$/, '')
    : token

/** Between brackets every mark counts, as in `x[a:b]` and `(1,)`. */
function withoutProseMarks(text: string): string {
  const [start, end] = [text.search(/[([{]/), Math.max(...[...')]}'].map((mark) => text.lastIndexOf(mark)))]
  const isInside = (at: number): boolean => start >= 0 && at > start && at < end
  return text.replace(PROSE_MARKS, (mark, at: number) => (isInside(at) && !mark.includes('-') ? mark : ' '))
}

function cleaned(text: string, isList: boolean | undefined): string {
  // In a text of marks alone, such as Morse code, all of them count.
  if (!hasWord(text)) return text.replace(/^"(.+)"$/, '$1')
  const plain = text
    .replace(/(?<=^|\s)([*_])(\p{L}[^*_\n]{0,200})(?<!\s)\1(?![\p{L}\p{N}])/gu, '$2')
    .replace(/(?<=\p{L}{2} ?)&(?= ?\p{L})|(?<=\p{Lu})&(?=\p{Lu})/gu, ' and ')
    .replace(/(?<=\p{L})['’](?=\p{L})/gu, '')
    .replace(PRIME, (primes) => '′'.repeat(primes.length))
    .replace(QUOTES, '')
    .replace(INITIALS, (initials) => initials.replaceAll('.', ''))
    .replace(GROUPED, (number) => (isList ? number : number.replaceAll(',', '')))
  return withoutProseMarks(plain)
}

export function tokens(text: string, { caseSensitive, isList, keepsZeros }: Spelling = {}): string[] {
  const plain = cleaned(undecorated(text).replace(/[−–‐]/g, '-'), isList)
  const all = (caseSensitive ? plain : folded(plain)).match(TOKEN) ?? []
  return keepsZeros ? all : all.map(shortest)
}

export const hasWord = (text: string): boolean => /[\p{L}\p{N}]/u.test(text)

export const isArticle = (token: string): boolean => /^(a|an|the)$/i.test(token)

const ARTICLE =
  /^\W{0,4}(?:a|an|the) +(?!(?:and|or|not|is|to|in|if|of|then|mod|xor|div)\b)(?:\p{L}{2}|\d+[- ]?\p{L}|(?<=the +)\p{L})/iu
/** After "A", these make it a letter: a blood group, a musical key or a grade. */
const OF_A_LETTER =
  /^a(?: (?:rh|positive|negative|pos|neg|major|minor|flat|sharp|natural|plus|minus|star|prime|levels?|type|grade|team|list|side|class|series|wing|band|chord|scale|string))+$/i

/** Equal for texts that differ only in case, accents, the punctuation of prose, spacing or a leading article. */
export function normalize(text: string, spelling: Spelling = {}): string {
  const all = tokens(text, spelling)
  const hasArticle = isArticle(all[0] ?? '') && ARTICLE.test(text.trim()) && !OF_A_LETTER.test(all.join(' '))
  return (hasArticle ? all.slice(1) : all).join(' ')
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

export const SENTENCE_BREAK = /\n|(?<=\S\S[.!?])\s/

export const lastSentence = (text: string): string => text.slice(-2000).split(SENTENCE_BREAK).at(-1)!.trim()
