// Text to tokens. All clean-up happens here, on whole tokens, so that it cannot fuse numbers or eat part of a command.

import type { Fraction } from '../algebra/libraries.js'
import { MAX_CHARACTERS, MAX_TOKENS, refuse } from '../limits.js'
import { readLetters } from './letters.js'
import { readNumeral } from './numerals.js'
import { readSpoken } from './spoken.js'
import { type Hints, NO_HINTS, Scanner, type Token } from './token.js'
import { isUnitWord } from './units.js'
import { FUNCTIONS, INVISIBLE_COMMANDS, NAMES, PHRASES, SIGNS, STYLE_COMMANDS, TEXT_COMMANDS } from './vocabulary.js'

const SPACE = /(?:\s|~(?!\s*\d)|\\[,;:! ()[\]]|\\(?:hspace|phantom|color|textcolor)\*?\{[^{}]{0,20}\}|\{\}|`)+/y
const PIECE =
  /\\not ?(?:=|\\in\b)|\\(?:[a-zA-Z]+|[\\{}%$&|#_])|[a-zA-Z]+|\+\/?-(?= )|\+\/-|=\/=|[<>:=]=|!=(?<= ..)|\*\*|\.\.\.|./suy
/** A wide gap or a new line between equations divides them, as a comma does. */
const NEXT_ITEM = /(?<=[\d)}]) ?(?:\\q?quad|\r?\n)\s{0,8}(?=[a-z](?:_\d)? ?=)/y
const NUMBER_AHEAD = /(?=\d|\.(?:\d|\\overline|\\bar))/y
const ARGUMENT = /\s*\{\s*([a-zA-Z*| ]{0,20}?)\s*\}|\s+([A-Z])/y
/** Chinese units and counting words. */
const COUNTERS = /[个元人米厘克次种天岁度秒本只]/
const BLACKBOARD = new Map(Object.entries({ R: 'reals', Z: 'integers', N: 'naturals', Q: 'rationals' }))

/** Spells out the Unicode forms that stand for several tokens, and drops emphasis and a closing full stop. */
function respell(source: string): string {
  let text = source.trim()
  if (/[^ -~]/.test(text)) {
    const plain = (run: string): string => run.normalize('NFKC')
    text = text
      .replace(/[⁰¹²³⁴-⁹⁺⁻ⁿˣ]+/g, (run) => `^{${plain(run)}}`)
      .replace(/[₀-₉ₙ]+/g, (run) => `_{${plain(run)}}`)
      .replace(/[¼-¾⅐-⅞]/g, (part) => `\\frac{${plain(part).replace('⁄', '}{')}}`)
      .replace(/(?:\d[\u0304\u0305])+/g, (run) => `\\overline{${run.replace(/\D/g, '')}}`)
      .replace(/[\u200b-\u200d\u2060\ufeff]/g, '')
      .replace(/[\uff01-\uff5e\u00a0\u2000-\u200a\u202f℃℉\u{1d400}-\u{1d7ff}]/gu, plain)
      .replace(/。$/, '')
  }
  return (
    text
      .replace(/(?<!\.)\.$/, '')
      .replace(/^\*\*(.*)\*\*$/s, '$1')
      .replace(/\\(?:left|right)\s*\./g, ' ')
      .replace(
        /\\[dt]?frac\{\\(?:text|mathrm)\{([a-z ]{1,20})\}\}\{\\(?:text|mathrm)\{([a-z ]{1,20})\}(\^\d)?\}/g,
        '\\text{ $1/$2}$3',
      )
      .replace(/\{:\}/g, ':')
      .replace(/\^\s?(?:\\prime|\{((?:\s?\\prime){1,4})\s?\})/g, (_, primes) => primes ?? "'")
      // Text recognition spaces out bold digits.
      .replace(/(?<=\\(?:mathbf|textbf|boldsymbol) ?\{ ?-? ?)\d(?: [\d.]){1,30}(?= ?\})/g, (run) =>
        run.replaceAll(' ', ''),
      )
      .replace(/^0b([01]+)$/, '$1_2')
      .replace(/\\rm ?\{/g, '\\text{')
      .replace(/∜/g, '\\sqrt[4]')
      .replace(/\\(?:left|right) ?(?=[[\]])/g, '')
      .replace(/^\]([^[\]]+)([[\]])$|^\[([^[\]]+)\[$/, (_, open, end, closed) =>
        open ? `(${open}${end === '[' ? ')' : ']'}` : `[${closed})`,
      )
      .replace(
        /(?:\\mathbb ?\{?R\}?|ℝ)(?:[\^_]\{?\+\}?|_\{> ?0\})|^(?:\\text\{)?(?:all )?positive real(?:s| numbers)\}?$/g,
        '(0,∞)',
      )
      .replace(/\\left\s*</g, '\\langle ')
      .replace(/\\right\s*>/g, '\\rangle ')
  )
}

class Lexer extends Scanner {
  readonly tokens: Token[] = []
  private spaced = false
  /** For each open brace: whether it holds prose, and whether it is part of the formula. */
  private readonly braces: { prose: boolean; kept: boolean }[] = []
  private brackets = 0
  private algebraic = false
  /** In `(1,000, 2,000)` the spaces show which commas separate items. */
  private readonly itemsAreSpaced: boolean

  constructor(
    text: string,
    private readonly hints: Hints,
  ) {
    super(text)
    this.itemsAreSpaced = /,(?:\s|\\[ ,;])/.test(text)
    for (;;) {
      if (this.take(NEXT_ITEM)) this.push('sign', ',')
      if (this.take(SPACE)) this.spaced = true
      if (this.at >= text.length) break
      if (this.take(NUMBER_AHEAD)) this.number()
      else this.piece(this.take(PIECE)![0])
    }
    if (this.braces.length > 0) refuse('unreadable')
  }

  private push(kind: Token['kind'], text: string, value?: Fraction): void {
    const inUnit =
      kind === 'word' ? isUnitWord(text) || text === 'per' : text === '/' && this.tokens.at(-1)?.kind === 'word'
    if (this.tokens.push({ kind, text, spaced: this.spaced, value, inUnit }) > MAX_TOKENS) refuse('too-complex')
    const times = text === 'x' && this.spaced && this.tokens.at(-2)?.kind === 'number'
    this.spaced = false
    if (kind === 'name' ? text !== 'pi' && !times : /^[=~,]$/.test(text)) this.algebraic = kind === 'name'
  }

  private number(): void {
    const { list, euler } = this.hints
    const previous = this.tokens.at(-1)?.text
    // The digits of `\frac12` or `x^2,100` cannot begin a grouped number.
    const argument = previous === 'frac' || previous === '^' || previous === '_'
    const midList = /\d,$/.test(this.text.slice(Math.max(0, this.at - 2), this.at))
    const sure = /^\d{1,3},0\d\d/.test(this.text.slice(this.at, this.at + 7))
    const commas = !argument && (sure || (!list && !midList && (this.brackets === 0 || this.itemsAreSpaced)))
    const { value, written } = readNumeral(this, { commas, euler })
    this.push('number', written, value)
  }

  private piece(piece: string): void {
    const prose = this.braces.at(-1)?.prose ?? false
    if (/^[a-zA-Z]/.test(piece)) {
      const next = this.text.slice(this.at, this.at + 12)
      const around = { prose, algebraic: this.algebraic, previous: this.tokens.at(-1), spaced: this.spaced, next }
      for (const { kind, text } of readLetters(piece, around, this.hints)) this.push(kind, text)
    } else if (piece === '{') {
      this.braces.push({ prose, kept: true })
      this.push('sign', piece)
    } else if (piece === '}') {
      if ((this.braces.pop() ?? refuse('unreadable')).kept) this.push('sign', piece)
    } else if (piece === '$') {
      const alone = this.text.indexOf('$') === this.text.lastIndexOf('$')
      if (alone) this.push('sign', 'dollar')
      else this.spaced = true
    } else if (NAMES.has(piece)) this.push('name', NAMES.get(piece)!)
    else if (PHRASES.has(piece)) this.push('word', PHRASES.get(piece)!)
    else if (/^\\[a-zA-Z]+$/.test(piece) && !SIGNS.has(piece)) this.command(piece.slice(1), prose)
    else if (/\p{Lo}|[à-öø-ž]/u.test(piece)) this.push(COUNTERS.test(piece) ? 'word' : 'name', piece)
    else this.sign(SIGNS.get(piece.replace(' ', '')) ?? piece)
  }

  private sign(text: string): void {
    if (/^(?:[([]|\\\{|langle)$/.test(text)) this.brackets++
    if (/^(?:[)\]]|\\\}|rangle)$/.test(text)) this.brackets--
    this.push('sign', text)
  }

  private command(name: string, prose: boolean): void {
    if (TEXT_COMMANDS.has(name) || STYLE_COMMANDS.has(name)) {
      if (this.take(/\s*\{/y)) this.braces.push({ prose: TEXT_COMMANDS.has(name) || prose, kept: false })
      if (this.take(/\s+/y)) this.spaced = true
    } else if (INVISIBLE_COMMANDS.has(name)) {
      if (name.endsWith('quad')) this.spaced = true
    } else if (FUNCTIONS.has(name)) this.push('function', FUNCTIONS.get(name)!)
    else if (name === 'begin' || name === 'end' || name === 'mathbb') {
      const argument = (this.take(ARGUMENT) ?? refuse('unreadable')).slice(1).join('')
      if (name === 'mathbb') this.push('word', BLACKBOARD.get(argument) ?? `blackboard${argument}`)
      else this.push('sign', name === 'end' ? name : `begin:${argument}`)
      if (name === 'begin' && argument === 'array') this.take(ARGUMENT)
    } else this.push('sign', `\\${name}`)
  }
}

export function tokenize(text: string, hints: Hints = NO_HINTS): Token[] {
  if (text.length > MAX_CHARACTERS) refuse('too-complex')
  const tokens = readSpoken(new Lexer(respell(text), hints).tokens, hints)
  while (tokens.at(-1)?.text === '.') tokens.pop()
  return tokens
}
