// What makes a task unfit to train on, and what only deserves a second look.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what it looks for
import type { Task } from '@rlvr/core'

/**
 * With one backslash in JSON, `\frac`, `\boxed`, `\times` and `\right` turn into a control character and a stump.
 * Each branch opens with that character. One that opened with a look-behind would be tried at every place of every row.
 */
const BROKEN_LATEX = new RegExp(
  [
    /\x08[a-z]{2}|\f(?:rac|orall|box|lat\b)/,
    /\t(?:imes\b|heta\b|ext\w*\{|frac|ilde\b|riangle\b(?= [A-Z]{3}))|\t(?<=[ $(=^{]\t)(?:an|au|o)\b(?! [a-z]{2})/,
    /\r(?:ight[)\]\\|.}]|ightarrow|ho\b|angle\b|floor|ceil|m\b)/,
    // A line of text or code may start with these letters too, but hardly after a space.
    /\n(?:abla|otin|leq|geq|mid)\b(?! ?=)|\n(?<=(?:[\w})][ $]|\$)\n)(?:eq?|u|ot)\b(?! ?[=.):])/,
    /\n(?<=[\w})]\n)eq(?= ?[-\d\\])/,
  ]
    .map(({ source }) => source)
    .join('|'),
)
const SPREADSHEET_ERROR = /^(#(DIV\/0!|N\/A|NAME\?|NULL!|NUM!|REF!|VALUE!)|#{4,})$/
const SPREADSHEET_GUESS = /^(\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|-?\d\.\d+E\+(1[1-9]|[2-9]\d))$/
const UNSEEN = /[\0-\x08\x0b\x0c\x0e-\x1f\xa0\u200b\ufffd]/

/** Why the task cannot be used, if so. `prompt` is its whole text. */
export function faultOf({ reference = '' }: Task, prompt: string): string | undefined {
  if (!/\S/.test(prompt)) return 'it has no prompt'
  if (SPREADSHEET_ERROR.test(reference)) return `its reference is the spreadsheet error ${reference}`
  const broken = BROKEN_LATEX.exec(reference) ?? BROKEN_LATEX.exec(prompt)
  return broken ? `its LaTeX ${JSON.stringify(broken[0])} was read as an escape; write each backslash twice` : undefined
}

/** A remark on a reference that a spreadsheet seems to have rewritten. It is kept as typed. */
export const guessIn = ({ reference = '' }: Task): string | undefined =>
  SPREADSHEET_GUESS.test(reference)
    ? `has the reference ${reference}, which a spreadsheet may have made of a fraction or a long number. Format that column as text`
    : undefined

/** A remark on a character that does not show. */
export function unseenIn(text = ''): string | undefined {
  const [unseen] = UNSEEN.exec(text) ?? []
  if (!unseen) return undefined
  const point = `U+${unseen.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`
  const what = { '\xa0': 'a no-break space', '\ufffd': 'the mark of a damaged character' }[unseen]
  return `holds ${what ?? 'an invisible character'} (${point}). Such characters are kept as typed`
}
