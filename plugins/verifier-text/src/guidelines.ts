// Writing rules that a program can check.

import { BadTask } from '@rlvr/answers'
import { accepted, rejected, suggest, type Verdict } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { type Guidelines, guidelinesSchema, type TextOptions } from './options.js'
import { field, type Row } from './row.js'
import { compile, problemOf } from './schemas.js'
import { hasWord, normalize, tokens, UNSPACED } from './words.js'

type Counted = 'words' | 'sentences' | 'paragraphs' | 'characters' | 'bullets' | 'numbered'

const BULLET = /^[ \t]*[-*+•][ \t]+(?=\S)/
const NUMBER = /^[ \t]*\d{1,4}[.)][ \t]+(?=\S)/
const HEADING = /^#{1,6}[ \t]/
const WORD = new RegExp(`[${UNSPACED}]|[^\\s—${UNSPACED}]+`, 'gu')
const SENTENCE_END = /(?<=[.!?]["'”’)*]{0,3})(?<!\b(?:Mr|Mrs|Ms|Dr|Prof|St|vs|e\.g|i\.e|U\.S)\.)\s|(?<=[。！？])/u
const MINOR_WORDS = /^(a|an|the|and|but|or|nor|for|of|in|on|at|to|by|as|with|from|vs)$/

const linesOf = (text: string): string[] => text.split('\n')
const unmarked = (line: string): string => line.replace(BULLET, '').replace(NUMBER, '')
const wordsOf = (text: string): string[] =>
  linesOf(text)
    .flatMap((line) => unmarked(line).match(WORD) ?? [])
    .filter(hasWord)
const itemsOf = (text: string, mark: RegExp): string[] =>
  linesOf(text).filter((line) => mark.test(line) && hasWord(unmarked(line)))

/** A wrapped line goes on with its sentence. A list item starts one, and a heading is none. */
const sentencesOf = (text: string): string[] =>
  linesOf(text)
    .map((line) => (HEADING.test(line) || !line.trim() ? '\n' : unmarked(line) === line ? line : `\n${unmarked(line)}`))
    .join(' ')
    .split('\n')
    .flatMap((block) => block.split(SENTENCE_END))
    .filter(hasWord)

const counters: Record<Counted, (text: string) => number> = {
  words: (text) => wordsOf(text).length,
  sentences: (text) => sentencesOf(text).length,
  paragraphs: (text) =>
    linesOf(text)
      .map((line) => (HEADING.test(line) ? '' : line.trim()))
      .join('\n')
      .split('\n\n')
      .filter(hasWord).length,
  characters: (text) => [...text].length,
  bullets: (text) => itemsOf(text, BULLET).length,
  numbered: (text) => itemsOf(text, NUMBER).length,
}

const startsLower = (text: string): boolean => /^[^\p{L}\p{N}]*\p{Ll}/u.test(text)
const isShouted = (text: string): boolean => wordsOf(text).length > 1 && cases.upper(text)

const cases: Record<NonNullable<Guidelines['case']>, (text: string) => boolean> = {
  lower: (text) => /\p{Ll}/u.test(text) && !/\p{Lu}/u.test(text),
  upper: (text) => /\p{Lu}/u.test(text) && !/\p{Ll}/u.test(text),
  title: (text) => cases.sentence(text) && wordsOf(text).every((word) => !startsLower(word) || MINOR_WORDS.test(word)),
  sentence: (text) => /\p{Lu}/u.test(text) && !isShouted(text) && !sentencesOf(text).some(startsLower),
}

/** The titles that are missing, out of order or empty. A heading is `# Title`, `**Title**`, `Title:` or the bare title. */
function missingSections(text: string, titles: string[]): string[] {
  const wanted = titles.map((title) => normalize(title))
  const sections: { title: string; filled: boolean }[] = []
  for (const line of linesOf(text).filter(hasWord)) {
    const bare = line.replace(HEADING, '').replaceAll('**', '').replace(NUMBER, '')
    const [head = '', ...rest] = bare.split(':')
    const whole = bare.length < 500 && wanted.includes(normalize(bare))
    const title = whole || head.length < 500 ? normalize(whole ? bare : head) : ''
    if (wanted.includes(title)) sections.push({ title, filled: !whole && hasWord(rest.join()) })
    else if (sections.length > 0 && !HEADING.test(line)) sections.at(-1)!.filled = true
  }
  let from = 0
  return titles.filter((_, at) => {
    const found = sections.findIndex(({ title, filled }, place) => place >= from && filled && title === wanted[at])
    if (found >= 0) from = found + 1
    return found < 0
  })
}

const isPart = (token: string): boolean => /[\p{L}\p{N}\p{S}#%]/u.test(token)

/** Whole words in any case. A phrase with no word in it, such as a comma, is sought as it is. */
function finder(text: string): (phrase: string) => boolean {
  const partsOf = (text: string): string[] => tokens(text.replace(/['’]s\b/g, ' s'), { keepsZeros: true })
  const spaced = (text: string): string => ` ${partsOf(text).filter(isPart).join(' ')} `
  const all = spaced(text)
  return (phrase) => (hasWord(phrase) ? all.includes(spaced(phrase)) : text.includes(phrase))
}

/** For each rule, how the text breaks it, or false. */
function check(text: string, rules: Guidelines): (string | false)[] {
  const { required = [], banned = [], sections, startsWith, endsWith } = rules
  const has = finder(required.length + banned.length > 0 ? text : '')
  const results: (string | false)[] = []
  for (const [name, counter] of Object.entries(counters)) {
    const rule = rules[name as Counted]
    if (rule === undefined) continue
    const [count, { min, max }] = [counter(text), rangeOf(rule)]
    results.push(count < min ? `${name}: ${count}, under ${min}` : count > max && `${name}: ${count}, over ${max}`)
  }
  for (const phrase of required) results.push(!has(phrase) && `required: "${phrase}" is missing`)
  for (const phrase of banned) results.push(has(phrase) && `banned: "${phrase}" occurs`)
  const missing = sections ? missingSections(text, sections) : []
  for (const title of sections ?? [])
    results.push(missing.includes(title) && `sections: "${title}" is missing, empty or out of order`)
  if (rules.case) results.push(!cases[rules.case](text) && `case: not ${rules.case} case`)
  if (startsWith) results.push(!text.startsWith(startsWith) && `startsWith: not "${startsWith}"`)
  if (endsWith) results.push(!text.endsWith(endsWith) && `endsWith: not "${endsWith}"`)
  return results
}

const rangeOf = (rule: NonNullable<Guidelines[Counted]>): { min: number; max: number } =>
  typeof rule === 'number' ? { min: rule, max: rule } : { min: rule.min ?? 0, max: rule.max ?? Infinity }

/** Parquet and Arrow fill in the keys that only other rows have. */
function withoutNulls(value: unknown): unknown {
  if (!isObject(value)) return value
  const filled = Object.entries(value).filter(([, one]) => one !== null && !(Array.isArray(one) && one.length === 0))
  return Object.fromEntries(filled.map(([key, one]) => [key, withoutNulls(one)]))
}

function rulesOf(row: Row, options: TextOptions): Guidelines {
  const fail = (problem: string): BadTask => new BadTask('bad-guidelines', problem)
  const own = withoutNulls(field(row, 'guidelines') ?? {})
  if (!isObject(own)) throw fail('"guidelines" must be an object, such as { "words": { "max": 50 } }.')
  const rules: Guidelines = { ...options.guidelines, ...own }
  const known = Object.keys(guidelinesSchema.properties)
  const unknown = Object.keys(rules).find((name) => !known.includes(name))
  if (unknown)
    throw fail(`There is no guideline "${unknown}".${suggest(unknown, known)} They are: ${known.join(', ')}.`)
  if (Object.keys(rules).length === 0) throw fail('The row has no "guidelines".')
  const validate = compile(guidelinesSchema)
  if (!validate(rules)) throw fail(`guidelines${problemOf(validate)}.`)
  for (const name of Object.keys(counters) as Counted[]) {
    const { min, max } = rangeOf(rules[name] ?? 0)
    if (min > max) throw fail(`"${name}" has a min above its max.`)
  }
  return rules
}

export function verifyGuidelines(answer: string, row: Row, options: TextOptions): Verdict {
  const rules = rulesOf(row, options)
  // Saying nothing breaks no ban and no upper limit, and must not score.
  if (!hasWord(answer)) return rejected('empty')
  const results = check(answer.replaceAll('\r\n', '\n').trim(), rules)
  const broken = results.filter((result) => result !== false)
  if (broken.length === 0) return accepted('follows-guidelines')
  const score = options.partial ? 1 - broken.length / results.length : 0
  return rejected(broken[0]!.split(':')[0]!, { score, details: { broken } })
}
