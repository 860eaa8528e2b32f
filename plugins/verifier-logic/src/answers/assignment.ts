// Reads the last assignment that an answer gives: "x = 3, y = 4", JSON, "A is a knight", "P, ¬Q" or "1 -2 3".
import { ANSWER_WINDOW } from '../limits.js'
import { type Domain, INTEGER, isWithin } from '../puzzle/domains.js'
import type { Value } from '../puzzle/evaluate.js'
import type { Puzzle } from '../puzzle/read.js'
import { plain } from '../syntax/notation.js'

export type Assignment =
  | { values: Map<string, Value>; reason?: undefined }
  | { reason: 'no-answer' | 'several-answers' | 'incomplete' | 'outside-domain'; variables?: string[] }

/** The tokens up to `end` give the variables a value, which is undefined if their domain lacks it. */
interface Setting {
  end: number
  pairs: [string, Value | undefined][]
}

const TOKEN = /(?<![\w)])-?\d[\p{L}\p{N}_]*(?:[./]\d+)?|[\p{L}\p{N}_]+|[-=]>|[:=]=|!=|\S/gu
const LINK = /^(?:[:=]=?|[-=]>|[→↦←]|is|are|was|gets|has|be)$/
const FILLER = /^(?:an?|the|both|all|also|set|to|must|therefore)$/
const GLUE = /^(?:[,;.&∧•|()[\]-]|and|but|while|whereas|\d{1,2})$/
const HEDGE = /^(?:or|maybe|perhaps|possibly|alternatively|[/?∨])$/
/** What is supposed or quoted, up to the end of its sentence or the word that draws a result from it. */
const UNASSERTED =
  /(?:(?<=^|[.:] )if|\b(?:suppose|assume|says|said|whether))\b.*?(?=\b(?:so|therefore|thus|hence|answer)\b|\.|$)/gim
const TRUTHS = new Map([
  ...['true', 't', '1', 'yes', '⊤'].map((word) => [word, true] as const),
  ...['false', 'f', '0', 'no', '⊥'].map((word) => [word, false] as const),
])

const fold = (name: string): string => name.toLowerCase().replaceAll('_', '')

class Reader {
  readonly tokens: string[]
  private readonly spellings = new Map<string, string | undefined>()

  constructor(
    answer: string,
    private readonly puzzle: Puzzle,
  ) {
    const text = plain(answer.slice(-ANSWER_WINDOW))
      .replace(UNASSERTED, ' … ')
      .replace(/^ {0,8}[-+*] /gm, ', ')
      .replace(/[₀-₉]/g, (digit) => digit.normalize('NFKC'))
    this.tokens =
      text
        .replace(/\*\*|[`"'“”{}\\]/g, ' ')
        .replaceAll('−', '-')
        .match(TOKEN) ?? []
    // A spelling that fits two variables names neither.
    for (const name of puzzle.variables.keys())
      this.spellings.set(fold(name), this.spellings.has(fold(name)) ? undefined : name)
  }

  word(at: number): string {
    return this.tokens[at]?.toLowerCase() ?? ''
  }

  variable(at: number): string | undefined {
    const token = this.tokens[at] ?? ''
    return this.puzzle.variables.has(token) ? token : this.spellings.get(fold(token))
  }

  value(name: string, at: number, isDenied = false): Value | undefined {
    const domain: Domain = this.puzzle.variables.get(name)!
    const word = this.word(at)
    if (domain.type === 'boolean') return TRUTHS.has(word) ? TRUTHS.get(word) !== isDenied : undefined
    if (domain.type === 'integer')
      return !isDenied && INTEGER.test(word) && isWithin(BigInt(word), domain) ? BigInt(word) : undefined
    const said =
      domain.values.find((one) => one === this.tokens[at]) ??
      domain.values.find((one) => [word, word.replace(/s$/, '')].includes(one.toLowerCase()))
    const meant = said && isDenied ? domain.values.length === 2 && domain.values.find((one) => one !== said) : said
    return meant ? BigInt(this.puzzle.values.indexOf(meant)) : undefined
  }

  /** "A = 1", "A = B = 1" or "A, B and C are knights". */
  setting(start: number): Setting | undefined {
    // "x + y = 10" gives y no value.
    if (/^[-+*×^]$/.test(this.word(start - 1))) return undefined
    const names: string[] = []
    let at = start
    for (let name = this.variable(at); name && names.length < 50; name = this.variable(at)) {
      names.push(name)
      const joins =
        this.word(++at) === ',' && this.word(at + 1) === 'and' ? 2 : Number(/^(?:,|and|=)$/.test(this.word(at)))
      if (!joins || !this.variable(at + joins) || (this.word(at) === '=' && this.word(at + 2) !== '=')) break
      at += joins
    }
    if (this.word(at) === 'must') at++
    if (names.length === 0 || !LINK.test(this.word(at++))) return undefined
    const isStated = /^[:=]/.test(this.word(at - 1))
    const isDenied = this.word(at) === 'not'
    if (isDenied) at++
    while (
      FILLER.test(this.word(at)) &&
      (this.value(names[0]!, at) === undefined || this.value(names[0]!, at + 1) !== undefined)
    )
      at++
    const pairs = names.map((name): [string, Value | undefined] => [name, this.value(name, at, isDenied)])
    // "x = 3 + 1" is working, and gives x no value.
    const goesOn = /^[-+*×^]$/.test(this.word(at + 1)) && /^\d/.test(this.word(at + 2))
    if (goesOn || (pairs[0]![1] === undefined && !isStated && !/^-?\d/.test(this.word(at)))) return undefined
    return { end: at + 1, pairs }
  }

  /** The whole answer as literals, as a tuple in the order of the variables, or as DIMACS. */
  list(): Setting['pairs'] | undefined {
    const { variables } = this.puzzle
    const places = [...this.tokens.keys()].filter(
      (at) => !/^(?:[,;.&∧()[\]]|and|[sv]|sat|satisfiable)$/.test(this.word(at)) || this.variable(at),
    )
    const words = places.map((at) => this.word(at))
    const isNot = (word = ''): boolean => /^(?:[¬~!-]|not)$/.test(word)
    if (words.length === 0) return undefined
    if (
      places.every((at) =>
        isNot(this.word(at)) ? this.isBoolean(this.variable(at + 1)) : this.isBoolean(this.variable(at)),
      )
    ) {
      return places.filter((at) => this.variable(at)).map((at) => [this.variable(at)!, !isNot(this.word(at - 1))])
    }
    const literals = words.at(-1) === '0' ? words.slice(0, -1) : words
    const names = literals.map((word) => `x${word.replace('-', '')}`)
    if (new Set(names).size === variables.size && names.every((name) => this.isBoolean(name))) {
      return names.map((name, at) => [name, !literals[at]!.startsWith('-')])
    }
    if (!this.puzzle.isOrdered || words.length !== variables.size) return undefined
    const pairs = [...variables.keys()].map((name, at): [string, Value | undefined] => [
      name,
      this.value(name, places[at]!),
    ])
    return pairs.every(([, value]) => value !== undefined) ? pairs : undefined
  }

  private isBoolean(name = ''): boolean {
    return this.puzzle.variables.get(name)?.type === 'boolean'
  }
}

/** The settings, in runs that have nothing but punctuation between them. */
function runsOf(reader: Reader): Setting[][] {
  const runs: Setting[][] = [[]]
  for (let at = 0; at < reader.tokens.length; at++) {
    const setting = reader.setting(at)
    if (!setting) continue
    const between = reader.tokens
      .slice(runs.at(-1)!.at(-1)?.end ?? at, at)
      .join(' ')
      .toLowerCase()
    // A remark in brackets, as in "A = knight (truthful), B = knave", does not end the run.
    const words = between
      .replace(/\( (?!or\b)[^()]{0,80}\)/g, '')
      .split(' ')
      .filter(Boolean)
    if (!words.every((word) => GLUE.test(word) || HEDGE.test(word))) runs.push([])
    runs.at(-1)!.push(setting)
    at = setting.end - 1
  }
  return runs
}

/** The last run. Where prose settles the variables one by one, the last word on each of the others joins it. */
function finalSettings(reader: Reader): Setting[] {
  const runs = runsOf(reader)
  const chosen = runs.pop()!
  const settled = new Set(chosen.flatMap(({ pairs }) => pairs.map(([name]) => name)))
  for (const setting of runs.flat().reverse()) {
    const pairs = setting.pairs.filter(([name]) => !settled.has(name))
    for (const [name] of pairs) settled.add(name)
    if (pairs.length > 0) chosen.push({ ...setting, pairs })
  }
  return chosen
}

export function readAssignment(answer: string, puzzle: Puzzle): Assignment {
  const reader = new Reader(answer, puzzle)
  const run = finalSettings(reader)
  const pairs = run.length > 0 ? run.flatMap((setting) => setting.pairs) : reader.list()
  if (!pairs) return { reason: 'no-answer' }
  const values = new Map(pairs)
  const isHedged = run.some(({ end }) => HEDGE.test(reader.word(/^[,(]$/.test(reader.word(end)) ? end + 1 : end)))
  if (isHedged || pairs.some(([name, value]) => values.get(name) !== value)) return { reason: 'several-answers' }
  const outside = [...values.keys()].filter((name) => values.get(name) === undefined)
  if (outside.length > 0) return { reason: 'outside-domain', variables: outside }
  const missing = [...puzzle.variables.keys()].filter((name) => !values.has(name))
  return missing.length > 0
    ? { reason: 'incomplete', variables: missing.slice(0, 20) }
    : { values: values as Map<string, Value> }
}
