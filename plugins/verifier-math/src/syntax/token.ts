import type { Fraction } from '../algebra/libraries.js'

export interface Token {
  kind: 'number' | 'name' | 'function' | 'word' | 'sign'
  text: string
  /** Has space before it. */
  spaced: boolean
  value?: Fraction
  /** A unit's word, or the slash after one. */
  inUnit?: boolean
}

/** What the other side of a comparison tells about text that could be read in two ways. */
export interface Hints {
  /** Letters that are variables, so that `2 m` has no unit and `pay` is a product. */
  variables: ReadonlySet<string>
  /** Words that are units, so that `2m` has one. */
  units: ReadonlySet<string>
  /** Read `100,200` as two numbers. */
  list?: boolean
  /** Read `3 and 1/2` as one number. */
  single?: boolean
  /** Read `2e-1` as a difference. */
  euler?: boolean
  /** Read `log` with no base as `ln`. */
  naturalLog?: boolean
}

export const NO_HINTS: Hints = { variables: new Set(), units: new Set() }

/** A sign that the text only implies. */
export const implied = (text: string): Token => ({ kind: 'sign', text, spaced: true })

/** A place in the text, which sticky patterns move on. */
export class Scanner {
  at = 0

  constructor(readonly text: string) {}

  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at
    const match = pattern.exec(this.text)
    if (match) this.at = pattern.lastIndex
    return match
  }
}
