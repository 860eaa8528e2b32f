import { type Fraction, fraction } from '../algebra/libraries.js'
import { LOADED_WORDS } from './vocabulary.js'

export interface Unit {
  /** One spelling for each unit. Empty for a mere noun, such as "apples". */
  name: string
  /** Units of one dimension convert by their scales. */
  dimension: string
  scale: Fraction
}

// Each row has a dimension, a size in that dimension's smallest step, and spellings. A plural needs no entry.
const TABLE = `
  length 1 micrometer micron
  length 1000 mm millimeter millimetre
  length 10000 cm centimeter centimetre
  length 100000 dm decimeter
  length 1000000 m meter metre
  length 1000000000 km kilometer kilometre
  length 25400 in inch inches
  length 304800 ft foot feet
  length 914400 yd yard
  length 1609344000 mi mile
  time 1 ms millisecond
  time 1000 s sec second
  time 60000 min minute
  time 3600000 h hr hour
  time 86400000 day
  time 604800000 week wk
  calendar 1 month
  calendar 12 year yr
  mass 1 mg milligram
  mass 1000 g gram
  mass 1000000 kg kilogram
  weight 1 oz ounce
  weight 16 lb pound
  volume 1 ml milliliter millilitre
  volume 1000 l liter litre
  capacity 1 cup
  capacity 2 pint
  capacity 4 qt quart
  capacity 16 gal gallon
  money 1 cent
  money 100 dollar usd
  ${`euro,sterling,yen,rupee,unit,acre,ton,degree deg,radian rad,celsius,fahrenheit,kelvin,joule j,newton n,watt w,volt v,
    hz hertz,north,south,east,west,clockwise,counterclockwise anticlockwise,am,pm,bc bce,ad ce`
    .split(/,\s*/)
    .map((names) => `${names.split(' ')[0]} 1 ${names}`)
    .join('\n')}`

const UNITS = new Map(
  TABLE.trim()
    .split('\n')
    .flatMap((row) => {
      const [dimension = '', steps = '', ...names] = row.trim().split(' ')
      return names.map((name) => [name, { name: names[0]!, dimension, steps: BigInt(steps) }] as const)
    }),
)

const ABBREVIATIONS = new Map([
  ['mph', ['mi', 'per', 'h']],
  ['kph', ['km', 'per', 'h']],
  ['kmph', ['km', 'per', 'h']],
  ['sqft', ['sq', 'ft']],
  ['cc', ['cubic', 'cm']],
])
const PREFIX_POWERS = new Map(Object.entries({ square: 2, sq: 2, cubic: 3, cu: 3 }))
const SUFFIX_POWERS = new Map(Object.entries({ squared: 2, cubed: 3 }))
/** Loaded elsewhere, but harmless after a noun: "5 apples more", "3 hours to finish". */
const AFTER_A_NOUN = /^(?:for|to|more|less|fewer|over|are|is|was)$/

const lookUp = (word: string) => UNITS.get(word) ?? (word.length > 2 ? UNITS.get(word.replace(/s$/, '')) : undefined)

export const isUnitWord = (word: string): boolean =>
  lookUp(word) !== undefined || ABBREVIATIONS.has(word) || PREFIX_POWERS.has(word)

/** A mark such as `base 8` or `mod 7`, which may be left off and converts to nothing. */
export const mark = (name: string): Unit => ({ name, dimension: name, scale: fraction(1) })

/** The unit that lower-case words and exponents spell, or undefined if they say something more. */
export function unitOf(parts: readonly (string | number)[]): Unit | undefined {
  const factors: { name: string; dimension: string; steps: bigint; power: number }[] = []
  const words = parts.flatMap((part): (string | number)[] => ABBREVIATIONS.get(String(part)) ?? [part])
  let [sign, nextPower] = [1, 1]
  for (const [at, word] of words.entries()) {
    const last = factors.at(-1)
    const power = typeof word === 'number' ? word : SUFFIX_POWERS.get(word)
    if (power !== undefined || typeof word === 'number') {
      // The exponent of a unit that is not in the table, as in mol^{-1}.
      if (typeof word === 'number' && !lookUp(String(words[at - 1]))) continue
      if (!last || !power || Math.abs(last.power * power) > 4) return undefined
      last.power *= power
    } else if (PREFIX_POWERS.has(word)) nextPower = PREFIX_POWERS.get(word)!
    else if (/^(?:per|a|an|each|every)$/.test(word)) sign = -1
    else if (LOADED_WORDS.has(word)) {
      const counts = /^(?:more|fewer)$/.test(word) && at + 1 < words.length
      if (!counts && !(at > 0 && AFTER_A_NOUN.test(word)) && !(word === 'times' && words.length === 1)) return undefined
    } else {
      // In "5 apples in total", "in" is no length.
      const known =
        word === 'in' && (at > 0 ? nextPower === 1 && sign > 0 : words[1] === 'total') ? undefined : lookUp(word)
      if (known) factors.push({ ...known, power: sign * nextPower })
      nextPower = 1
    }
  }
  const spell = (key: 'name' | 'dimension'): string =>
    factors.map((factor) => factor[key] + (factor.power === 1 ? '' : `^${factor.power}`)).join(' ')
  const scale = factors.reduce((product, { steps, power }) => product.mul(fraction(steps).pow(power)), fraction(1))
  return { name: spell('name'), dimension: spell('dimension'), scale }
}
