import { MAX_DEPTH, refuse } from '../limits.js'
import type { Hints, Token } from './token.js'
import type { Node } from './tree.js'

const END: Token = { kind: 'sign', text: '', spaced: false }

/** A place in the tokens, and what the parts of the parser share. */
export class Cursor {
  at = 0
  /** Bars that are open, so that `|` can be told to open or to close. */
  bars = 0
  private depth = 0

  constructor(
    readonly tokens: Token[],
    readonly hints: Hints,
    /** The outer rules of the grammar, for the brackets that nest them. */
    readonly outer: Record<'list' | 'sum', (cursor: Cursor) => Node>,
  ) {}

  get done(): boolean {
    return this.at >= this.tokens.length
  }

  peek(ahead = 0): Token {
    return this.tokens[this.at + ahead] ?? END
  }

  next(): Token {
    return this.tokens[this.at++] ?? refuse('unreadable')
  }

  /** Whether these signs come next, in this order. */
  sees(...signs: string[]): boolean {
    return signs.every((sign, ahead) => this.peek(ahead).text === sign && this.peek(ahead).kind !== 'word')
  }

  /** Whether such a token lies within reach of a pattern. It saves building the pattern's text. */
  nears(text: RegExp): boolean {
    return this.tokens.slice(this.at, this.at + 30).some((token) => text.test(token.text))
  }

  eat(...signs: string[]): boolean {
    const seen = this.sees(...signs)
    if (seen) this.at += signs.length
    return seen
  }

  eatWord(...choices: string[]): boolean {
    const seen = this.peek().kind === 'word' && choices.includes(this.peek().text)
    if (seen) this.at++
    return seen
  }

  /** Consumes the tokens that `pattern` matches. It reads the next `reach` tokens, each followed by a space. */
  match(pattern: RegExp, reach = 12): RegExpExecArray | null {
    const ahead = this.tokens.slice(this.at, this.at + reach).map(({ text }) => `${text.replaceAll(' ', '+')} `)
    const match = pattern.exec(ahead.join(''))
    if (match) this.at += match[0].split(' ').length - 1
    return match
  }

  expect(sign: string): void {
    if (!this.eat(sign)) refuse('unreadable')
  }

  nested<T>(read: () => T): T {
    if (++this.depth > MAX_DEPTH) refuse('too-complex')
    const result = read()
    this.depth--
    return result
  }

  /** Reads what a bracket holds, where bars start afresh. */
  enclosed(): Node {
    const { bars } = this
    this.bars = 0
    const inner = this.outer.list(this)
    this.bars = bars
    return inner
  }
}
