// What makes a task unfit to train on, and what only deserves a second look.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what it looks for
import type { Row } from './formats/rows.js'
import type { Mapped } from './layouts/mapper.js'
import type { Log } from './messages.js'
import type { ReadOptions } from './options.js'
import type { OpenFile } from './survey.js'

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
/** Characters that do not show come from how a file was made, so its start is enough to look at. */
const INSPECTED_PROMPTS = 10_000

/** Gives a function that says why a row of the file cannot be used, if so, and otherwise remarks on what is odd in it. */
export function inspector(
  { sample, format }: OpenFile,
  options: ReadOptions,
  log: Log,
): (row: Row, mapped: Mapped) => string | undefined {
  const referenced = sample.filter(({ task }) => task.reference !== undefined).length
  const needsReference = options.reference !== false && referenced > 0 && referenced * 2 >= sample.length
  let promptsToInspect = INSPECTED_PROMPTS
  return ({ unit, line }, { task, text, reading }) => {
    const { reference = '' } = task
    const lacksReference = task.reference === undefined && !reading.layout?.checksItself
    if (task.prompt.length === 0 || !/\S/.test(text)) return 'it has no prompt'
    if (SPREADSHEET_ERROR.test(reference)) return `its reference is the spreadsheet error ${reference}`
    const broken = BROKEN_LATEX.exec(reference) ?? BROKEN_LATEX.exec(text)
    if (broken) return `its LaTeX ${JSON.stringify(broken[0])} was read as an escape; write each backslash twice`
    if (lacksReference && needsReference) return 'it has no reference'

    const remark = (topic: string, what: string | undefined): void => {
      if (what) format.warn(topic, `${unit} ${line} ${what}.`)
    }
    remark('guess', guessIn(reference))
    if (reading.answers !== 'reply') remark('unseen', unseenIn(reference))
    if (lacksReference && reading.sources.reference)
      remark('unreferenced', 'has no reference, like most rows. They are kept')
    const unseen = promptsToInspect-- > 0 && unseenIn(text)
    if (unseen) {
      promptsToInspect = 0
      log.info(`${format.label}: ${unit} ${line} ${unseen}.`)
    }
    return undefined
  }
}

/** A remark on a reference that a spreadsheet seems to have rewritten. It is kept as typed. */
const guessIn = (reference: string): string | undefined =>
  SPREADSHEET_GUESS.test(reference)
    ? `has the reference ${reference}, which a spreadsheet may have made of a fraction or a long number. Format that column as text`
    : undefined

/** A remark on a character that does not show. */
function unseenIn(text: string): string | undefined {
  const [unseen] = UNSEEN.exec(text) ?? []
  if (!unseen) return undefined
  const point = `U+${unseen.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`
  const what = { '\xa0': 'a no-break space', '\ufffd': 'the mark of a damaged character' }[unseen]
  return `holds ${what ?? 'an invisible character'} (${point}). Such characters are kept as typed`
}
