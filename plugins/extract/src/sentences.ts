// Cutting prose into sentences, clauses and words, without cutting into its formulas.

/** Prose is read this many characters at a time, which bounds the work of every pattern here. */
export const WINDOW = 2000

/** `$…$` is a formula unless its dollars are prices, as in "$5 and $6". */
const SPAN =
  /\$\$[^$]+\$\$|\\\[[\s\S]*?\\\]|\\\([\s\S]*?\\\)|(?<!\\)\$(?![\d.,]+ [a-z]{2,} [a-z]{2})(?:\\\$|[^$\n])+\$(?![\d<])/g

/** The same length as `text`, with each formula and brace group filled in. */
export function masked(text: string): string {
  const fill = (part: string): string => '0'.repeat(part.length)
  return text
    .replace(SPAN, fill)
    .replace(/\\begin\{[\s\S]*?\\end\{\w+\*?\}/g, fill)
    .replace(/\{[^{}]*\}/g, fill)
}

const STOP =
  /(?<!\.\.|\b(?:Mrs?|Ms|Dr|St|Jr|vs|approx|sq|e\.g|i\.e|[F-Z]))\.(?=\**(?:\s|$))|(?<![\d)!]|\b[a-z])!(?=\s|$)|[?。\n]/g

/** Where the first sentence ends, before its closing mark. */
export function sentenceEnd(text: string): number {
  const at = masked(text).search(STOP)
  return at < 0 ? text.length : at
}

/** Only a question keeps its closing mark. */
export function sentencesOf(text: string): string[] {
  const ends = [...masked(text).matchAll(STOP)].map(({ index }) => index)
  return [-1, ...ends]
    .map((end, at) => text.slice(end + 1, (ends[at] ?? text.length) + Number(text[ends[at] ?? -1] === '?')).trim())
    .filter(Boolean)
}

const EXPLANATION =
  /[,;]? +\(?(?:because|since|which|where|when|as (?!well|many|much)|for (?:all|every|any)|given that|so that|i\.e\.)|, (?:and )?(?:not|I) | [—–] (?=[a-z]{2})|—/

/** The sentence without a closing explanation, as in "12, since 3 × 4 = 12". */
export function mainClause(sentence: string): string {
  const at = masked(sentence).search(EXPLANATION)
  return at > 0 ? sentence.slice(0, at) : sentence
}

const WRAPPERS = ['**', '__', '$$', '\\[', '\\(', '$', '`', '*', '"']
const CLOSERS: Record<string, string> = { '\\[': '\\]', '\\(': '\\)' }

function isWrapped(text: string, open: string): boolean {
  if (text.length <= 2 * open.length || !text.startsWith(open)) return false
  const close = CLOSERS[open] ?? open
  return text.endsWith(close) && !text.slice(open.length, -close.length).replaceAll('\\$', '').includes(close)
}

/** Without emphasis, math delimiters or a closing full stop around the whole. */
export function undecorated(text: string): string {
  let bare = text.trim()
  for (let round = 0; round < 4; round++) {
    if (bare.endsWith('.') && !/(?:\.\.|\\right|\b[a-z]\.[a-z])\.$/i.test(bare.slice(-8))) bare = bare.slice(0, -1)
    const wrapper = WRAPPERS.find((open) => isWrapped(bare, open))
    if (wrapper) bare = bare.slice(wrapper.length, -wrapper.length).trim()
    // The other half of "**Answer: 5**".
    else if (bare.endsWith('**') && bare.indexOf('**') === bare.length - 2) bare = bare.slice(0, -2)
    else if (bare.startsWith('**') && bare.lastIndexOf('**') === 0) bare = bare.slice(2).trim()
  }
  return bare
}

/** In prose, "42!" is a cheer. It is a factorial inside a formula, or before a full stop. */
export const unexclaimed = (text: string): string =>
  text.replace(/^((?:\*\*)?\$?-?[\d,.]{1,30}(?:\*\*)?)!(?=\**\s*$)/, '$1')
