// The four sentences of a syllogism, with terms of one word: "All A are B", "No A are B", "Some A are (not) B".
import { bind, type Formula, named, node } from '../formula.js'

const TERM = String.raw`(?!not\b)\p{L}[\p{L}\p{N}_-]*`
const SENTENCE = new RegExp(
  String.raw`^\s*(all|no|some) +(${TERM}) +(?:are|is) +(not +)?(?!an? )(${TERM})(?![\p{L}\p{N}])`,
  'iu',
)

const atomOf = (term: string): Formula => named(term.toLowerCase(), [named('x')])

/** The sentence that opens `text`, and what follows it. A term is a predicate, in lower case. */
export function categoricalOpening(text: string): { formula: Formula; rest: string } | undefined {
  const [whole, word = '', subject = '', denial, predicate = ''] = SENTENCE.exec(text) ?? []
  const quantity = word.toLowerCase()
  // "All A are not B" can mean that none is, or that not all are.
  if (!whole || (denial && quantity !== 'some')) return undefined
  const [left, right] = [atomOf(subject), atomOf(predicate)]
  const said = denial || quantity === 'no' ? node('not', right) : right
  const formula =
    quantity === 'some'
      ? bind('exists', 'x', node('and', left, said))
      : bind('forall', 'x', node('implies', left, said))
  return { formula, rest: text.slice(whole.length).trim() }
}

export function parseCategorical(text: string): Formula | undefined {
  const opening = categoricalOpening(text)
  return opening && /^\.?$/.test(opening.rest) ? opening.formula : undefined
}
