// Numbers in digits and in words.
import { type Fraction, fraction } from '../algebra/libraries.js'
import { MAX_BITS, refuse } from '../limits.js'
import type { Scanner, Token } from './token.js'

interface Numeral {
  value: Fraction
  /** Without separators. Digits alone mean an integer written out. */
  written: string
}

/** These separate thousands wherever they stand. A bare comma may also separate items. */
const SURE_GROUPS =
  /[1-9]\d{0,2}(?:(?:\{,\}|,\\!\s*|\\[,;! ]\s*|\\text\{,\}|[ ~']|, (?=0))\d{3}(?!\d))+|[1-9]\d{0,2}(?:_\d{3}){2,}|[1-9]\d{0,2}_000/y
const COMMA_GROUPS = /[1-9]\d{0,2}(?:,\d{3}(?!\d))+(?!,\d)|[1-9]\d?(?:,\d\d)+,\d{3}(?!\d)/y
const DIGITS = /\d*/y
const DECIMALS = /(?:\.(?!\.)|\{,\}(?=\d))(\d*)/y
const REPEATS = [
  /\s?\\(?:overline|bar)\s*(?:\{\s*(\d+)\s*\}|(\d))(?:\\bar\{(\d)\})?/y,
  /\\dot\s*\{?(\d)\}?(?:(\d*)\\dot\s*\{?(\d)\}?)?/y,
  /\((\d+)\)$/y,
]
const ELLIPSIS = /\s?(?:\.\.\.|…|\\[lc]?dots)/y
const REPEATING = / (?:repeating|recurring)| ?\\text\{ ?(?:repeating|recurring)\}/y
const EXPONENT = /[eE]([+-]?\d+)(?![.\d])/y
const EXPONENT_BESIDE_EULER = /(?:e(?![+-])|E)([+-]?\d+)(?![.\d])/y

/** The digits that end `decimals` often enough to show a pattern: three times for one digit, else twice. */
function periodOf(decimals: string): string | undefined {
  for (let length = 1; length <= Math.min(20, decimals.length / 2); length++) {
    const period = decimals.slice(-length)
    if (decimals.endsWith(period.repeat(length === 1 ? 3 : 2))) return period
  }
  return undefined
}

/** Reads the number that comes next. With `euler`, `2e-1` is a difference. */
export function readNumeral(scanner: Scanner, how: { commas: boolean; euler: boolean | undefined }): Numeral {
  const take = scanner.take.bind(scanner)
  const whole = (take(SURE_GROUPS) || (how.commas && take(COMMA_GROUPS)) || take(DIGITS)!)[0].replace(/\D/g, '')
  const decimals = take(DECIMALS)?.[1]
  // Reducing a fraction takes quadratic time.
  if (decimals && decimals.length > 1000) refuse('too-complex')
  const shift = 10n ** BigInt(decimals?.length ?? 0)
  let value = fraction(BigInt(whole + (decimals ?? '')), shift)
  let written = decimals ? `${whole}.${decimals}` : whole
  if (decimals !== undefined) {
    const marked = (take(REPEATS[0]!) ?? take(REPEATS[1]!) ?? take(REPEATS[2]!))?.slice(1).join('')
    const continued = take(ELLIPSIS) ?? take(REPEATING)
    const lone = continued && /re/.test(continued[0]) && decimals.length === 1 ? decimals : undefined
    const period = marked ?? lone ?? (continued ? (periodOf(decimals) ?? refuse('unreadable')) : undefined)
    if (period) {
      if (period.length > 1000) refuse('too-complex')
      value = value.add(fraction(BigInt(period), shift * (10n ** BigInt(period.length) - 1n)))
      written = `${whole}.${decimals}(${period})`
    }
  }
  const exponent = take(how.euler ? EXPONENT_BESIDE_EULER : EXPONENT)?.[1]
  if (!exponent) return { value, written }
  if (Math.abs(Number(exponent)) > MAX_BITS / 30) refuse('too-complex')
  return { value: value.mul(fraction(10).pow(BigInt(exponent))), written: `${written}e${exponent}` }
}

const numbered = (words: string, value: (at: number) => number) =>
  words.split(/\s+/).map((word, at) => [word, value(at)] as const)

export const CARDINALS: ReadonlyMap<string, number> = new Map([
  ...numbered(
    `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen`,
    (at) => at,
  ),
  ...numbered('twenty thirty forty fifty sixty seventy eighty ninety', (at) => 20 + 10 * at),
])
const PARTS = new Map([
  ...numbered('half third fourth fifth sixth seventh eighth ninth tenth', (at) => at + 2),
  ['quarter', 4],
])
export const SCALES: ReadonlyMap<string, number> = new Map([
  ...numbered('thousand million billion trillion', (at) => 1000 ** (at + 1)),
  ['hundred', 100],
  ['dozen', 12],
])

/** Reads a number in words, such as "one hundred and five" or "two thirds". `end` is a token index. */
export function readSpelled(tokens: readonly Token[], start: number): (Numeral & { end: number }) | undefined {
  const word = (at: number): string => (tokens[at]?.kind === 'word' ? tokens[at].text : '')
  if (!CARDINALS.has(word(start))) return undefined
  let [total, group, room, end] = [0, 0, 100, start]
  for (;;) {
    const joined = room === 10 ? tokens[end]?.text === '-' : room === 100 && end > start && word(end) === 'and'
    const at = joined ? end + 1 : end
    const [small, scale] = [CARDINALS.get(word(at)), SCALES.get(word(at))]
    if (small !== undefined && small < room) [group, room] = [group + small, small >= 20 ? 10 : 0]
    else if (scale === 100 && group > 0 && group < 100) [group, room] = [group * 100, 100]
    else if (scale && scale > 100 && group > 0) [total, group, room] = [total + group * scale, 0, 100]
    else break
    end = at + 1
  }
  const count = total + group
  if (!Number.isSafeInteger(count)) return undefined
  const at = tokens[end]?.text === '-' ? end + 1 : end
  const part = PARTS.get(word(at).replace(/s$/, ''))
  // "Twenty-third" is an ordinal, and "three quarters" may be coins, but is seldom meant so.
  if (!part || count >= 20) return { value: fraction(count), written: String(count), end }
  return { value: fraction(count, BigInt(part)), written: `${count}/${part}`, end: at + 1 }
}
