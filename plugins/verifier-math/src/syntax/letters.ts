// A run of letters may be a function, a unit, a word or a product of variables.
import { CARDINALS, SCALES } from './numerals.js'
import type { Hints, Token } from './token.js'
import { isUnitWord } from './units.js'
import { FILLERS, FUNCTIONS, LOADED_WORDS, PLAIN_NAMES } from './vocabulary.js'

type Piece = Pick<Token, 'kind' | 'text'>

interface Surroundings {
  /** Inside `\text{}`. */
  prose: boolean
  previous: Token | undefined
  /** A variable has come since the last `=`, so letters that follow are likely variables too. */
  algebraic: boolean
  spaced: boolean
  /** The next few characters. */
  next: string
}

const KNOWN = new RegExp(
  `${[...FUNCTIONS.keys(), 'pi', 'theta']
    .filter((name) => name !== 'lg')
    .sort((a, b) => b.length - a.length)
    .join('|')}|.`,
  'g',
)
/** Nobody means a product by these, even straight after a number. */
const ATTACHED_UNITS = /^(?:[cmk]m|kg|ft|m[lL]|oz|lbs?|hr|in|st|nd|rd|th|[a-z]{3,})$/

function pieceOf(text: string): Piece {
  if (PLAIN_NAMES.has(text)) return { kind: 'name', text: PLAIN_NAMES.get(text)! }
  const name = FUNCTIONS.get(text)
  if (!name) return { kind: 'name', text }
  return { kind: name === 'sqrt' || name === 'cbrt' ? 'sign' : 'function', text: name }
}

/** Whether the letters stand where a unit would: after a number, or in a phrase such as `m/s`. */
function inUnitPosition(run: string, { previous, algebraic, spaced, next }: Surroundings, hints: Hints): boolean {
  if (!previous || [...run].every((letter) => hints.variables.has(letter))) return false
  if (previous.text === '/' || previous.kind === 'word') return previous.inUnit === true
  if (previous.kind !== 'number' && !/^(?:[})°]|pi)$/.test(previous.text)) return false
  if (algebraic && run.length < 3) return false
  if (run.length > 1) return spaced || ATTACHED_UNITS.test(run)
  const last = /^(?:\.?$|\^\{?[23]\}?$|\/[sh])/.test(next)
  return last && (hints.units.has(run.toLowerCase()) || (spaced && /[msghL]/.test(run)))
}

function looksLikeWord(run: string, { previous, spaced, next }: Surroundings, hints: Hints): boolean {
  if ([...run].every((letter) => hints.variables.has(letter)) || /^(?:[a-dx-z]+|[A-Z]+)$/.test(run)) return false
  if (!/[aeiouy]/i.test(run) || run.length < (/^[A-Z][a-z]$/.test(run) ? 2 : 3)) return false
  const isAside = previous?.text === '(' && previous.spaced && /^(?:\)| [a-z]{2})/.test(next)
  const apart = (spaced || !previous || isAside) && !/^[\^_]/.test(next)
  return apart || run.length > 4
}

export function readLetters(run: string, around: Surroundings, hints: Hints): Piece[] {
  const { prose, previous, spaced, next } = around
  const lower = run.toLowerCase()
  const word: Piece[] = [{ kind: 'word', text: lower }]
  if (PLAIN_NAMES.has(run)) return [pieceOf(run)]
  if (/^(?:or|and)$/.test(run) && previous?.text === ')' && next.startsWith('(')) return word
  // "sec" and "min" are units too.
  if (FUNCTIONS.has(run))
    return /^\s*(?:[.}/]|$|\d+\s*s)/.test(next) && !(prose && /^\}\s*[(\\\w]/.test(next)) ? word : [pieceOf(run)]
  if (/^a(?:sin|cos|tan)h?$/.test(run) && next.startsWith('(') && !hints.variables.has('a')) {
    return [{ kind: 'function', text: run }]
  }
  if (run.length === 1) {
    const afterValue = previous !== undefined && (previous.kind !== 'sign' || /^[})\]/*°]$/.test(previous.text))
    const unit = prose ? afterValue && !hints.variables.has(run) : inUnitPosition(run, around, hints)
    const afterNumber = spaced && !around.algebraic && (previous?.kind === 'number' || previous?.text === '}')
    const known = isUnitWord(lower) || (prose && afterNumber && /[A-Z]/.test(run))
    return unit && known ? word : [{ kind: 'name', text: run }]
  }
  if (prose || CARDINALS.has(lower) || SCALES.has(lower) || run === 'USD') return word
  if (!previous && FILLERS.has(lower) && /^ [a-zA-Z]{3}/.test(next)) return word
  const apart = (spaced || !previous || previous.text === '(') && /^(?:[\s.,\\]|$)/.test(next)
  if ((apart || run.length > 2) && LOADED_WORDS.has(lower)) return word
  if (apart && (/^(?:in|of|by)$/.test(lower) || previous?.kind === 'word') && !hints.variables.has(run[0]!)) return word
  if ((isUnitWord(lower) || /^(?:st|nd|rd|th)$/.test(run)) && inUnitPosition(run, around, hints)) return word

  const pieces = run.match(KNOWN)!.map(pieceOf)
  // "xsinx" and "pir" are formulas. "using", "cost" and "pies" are words.
  const stray = pieces.filter(({ text }) => text.length === 1 && !/[xyzr]/.test(text) && !hints.variables.has(text))
  const formula = pieces.length < run.length && (stray.length === 0 || (stray.length === 1 && next.startsWith('(')))
  if (formula) return pieces
  // Capitals alone spell something: an ordering, a polygon, an acronym.
  if (!previous && !next && /^[A-Z]{3,}$/.test(run)) return word
  if (/^(?:II+|IV)$/.test(run)) return word
  return looksLikeWord(run, around, hints) ? word : [...run].map((text) => ({ kind: 'name', text }))
}
