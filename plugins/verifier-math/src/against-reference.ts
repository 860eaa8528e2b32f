// Judges an answer against a reference answer.

import { BadTask } from '@rlvr/answers'
import type { Comparer } from './algebra/compare.js'
import { type Reading, read } from './answers/interpret.js'
import { type Choice, choiceOf, sameDigits, sameLabel, spell } from './answers/labels.js'
import { sameValue } from './answers/match.js'
import { answerIn, boxedParts } from './answers/reference.js'
import { formulasOf, type Value, withoutName } from './answers/values.js'
import { attempt, type Judge, Refusal, refuse } from './limits.js'
import { tokenize } from './syntax/lexer.js'
import { type Hints, NO_HINTS, type Token } from './syntax/token.js'
import { formulasIn } from './work/question.js'
import { statedIn } from './work/subjects.js'
import { type Demands, workLeft } from './work/work.js'

/** `question` and `reply` are empty where they are not known. */
type Rules = Pick<Demands, 'simplest' | 'question'> & { naturalLog: boolean; reply: string }

/** The reference, read once. `reading` is missing if it lies outside the grammar. */
interface Expected {
  text: string
  tokens: Token[]
  choice: Choice | undefined
  reading: Reading | undefined
}

/** A reference outside the grammar can still be matched token for token, unless it is prose of more words than this. */
const MAX_WORDS = 8
/** What is left of `\frac`, `\boxed`, `\times` or `\neq` after one round of string escapes too many. */
const BROKEN_ESCAPE = /(?![\t\n\r])\p{Cc}|\t(?:imes|ext|an|heta|frac)|\r(?:ight|ho|angle)|\neq\b/u
/** What exports and spreadsheets write in a cell that has no value. */
const MISSING = /^(?:nan|null|<na>|#?n\/a|#[a-z/0]+[!?])$/i
const EULER = /(?<![\d.a-zA-Z\\])e(?![a-zA-Z])|\de(?![+-]?\d)(?![a-zA-Z])/
const INTEGER = /^-?\d{1,100}$/
const GROUPED = /\d,\d{3}/

const textsOf = (tokens: Token[], kind: Token['kind']): Set<string> =>
  new Set(tokens.filter((token) => token.kind === kind).map(({ text }) => text))

const holdsMany = (value: Value): boolean => (value.kind === 'named' ? holdsMany(value.value) : 'items' in value)

function readExpected(reference: string, hints: Hints, comparer: Comparer): Expected {
  const unfit = (problem: string): BadTask => new BadTask('bad-reference', `The reference ${problem}.`)
  const text = answerIn(reference)
  if (!text || MISSING.test(text)) throw unfit('holds no answer')
  if (BROKEN_ESCAPE.test(reference.length < 200 ? reference : text)) {
    throw unfit('has a control character. Double the backslashes in its LaTeX')
  }
  const tokens = attempt(() => tokenize(text, hints))
  if (tokens instanceof Refusal) throw unfit(`is ${tokens.fault}`)
  if (tokens.filter(({ kind }) => kind === 'word').length > MAX_WORDS) {
    throw unfit('is prose with no marked answer. End it with \\boxed{} or "####"')
  }
  const choice = choiceOf(tokens)
  const reading = attempt(() => {
    const whole = read(choice?.rest.length ? choice.rest : tokens, hints, comparer)
    for (const formula of formulasOf(whole.value)) comparer.demandValue(formula)
    return whole
  })
  if (!(reading instanceof Refusal)) return { text, tokens, choice, reading }
  if (reading.fault === 'undefined' || tokens.every(({ kind }) => kind === 'sign')) throw unfit(`is ${reading.fault}`)
  return { text, tokens, choice, reading: undefined }
}

function outcomeOf(got: Reading, want: Reading, demands: Demands, comparer: Comparer): string {
  if (sameValue(got.value, want.value, comparer)) return workLeft(got, want, demands) ?? 'match'
  const value = withoutName(got.value)
  const hedged = value.kind === 'collection' && value.items.length > 1 && !holdsMany(want.value)
  return hedged ? 'several-answers' : 'mismatch'
}

function judgeByValue(reference: string, rules: Rules, comparer: Comparer): Judge {
  const { simplest, question, naturalLog, reply } = rules
  const base: Hints = { ...NO_HINTS, naturalLog }
  const expected = readExpected(reference, base, comparer)
  const want = expected.reading
  const hints: Hints = {
    naturalLog,
    variables: textsOf(expected.tokens, 'name'),
    units: textsOf(expected.tokens, 'word'),
    euler: EULER.test(expected.text),
    single: want?.value.kind === 'scalar',
  }
  let inQuestion: Token[][] | undefined
  const formulas = (): Token[][] => (inQuestion ??= formulasIn(question, hints))
  const demands: Demands = { simplest, question, formulas, hints, tolerance: comparer.tolerance }
  const compare = (got: Reading, want: Reading): string => outcomeOf(got, want, demands, comparer)
  const reread = (text: string, how: Hints): Reading => read(tokenize(text, how), how, comparer)
  // Reading the reference is no part of the comparison.
  comparer.stage = 'exact'

  function asWritten(answer: string, tokens: Token[]): string {
    const label = sameLabel(tokens, expected.tokens)
    if (label !== undefined) return label ? 'match' : 'mismatch'
    if (!want) return 'other-text'
    if (sameDigits(tokens, want.value)) return 'match'

    const got = read(tokens, hints, comparer)
    const outcome = compare(got, want)
    if (outcome === 'match') return outcome
    // "100,200" is one number or two, and "2e-1" a number or a difference, as the other side has it.
    if (holdsMany(want.value) && GROUPED.test(answer)) return compare(reread(answer, { ...hints, list: true }), want)
    const list = holdsMany(got.value) && !holdsMany(want.value) && GROUPED.test(expected.text)
    const euler = EULER.test(answer) && /\de[+-]/.test(expected.text)
    return list || euler ? compare(got, reread(expected.text, { ...base, list, euler })) : outcome
  }

  /** Leaves out the left side of `m + n = 20`, on either side. */
  function byStatedValue(tokens: Token[]): string | undefined {
    const [mine, theirs] = [tokens, expected.tokens].map((side) => statedIn(side, formulas))
    const isBare = [tokens, expected.tokens].some((side) => side.every(({ text }) => text !== '='))
    if (isBare ? !mine && !theirs : !mine || mine.subject !== theirs?.subject) return undefined
    return compare(read(mine?.value ?? tokens, hints, comparer), read(theirs?.value ?? expected.tokens, base, comparer))
  }

  function judge(answer: string): string {
    const all = tokenize(answer, hints)
    if (spell(all) === spell(expected.tokens)) return 'match'
    const choice = choiceOf(all)
    if (choice && expected.choice?.marked) {
      if (choice.letter !== expected.choice.letter) return 'mismatch'
      if (choice.rest.length === 0 || expected.choice.rest.length === 0) return 'match'
    }
    const tokens = choice?.rest.length ? choice.rest : all
    const outcome = attempt(() => asWritten(answer, tokens))
    if (outcome === 'match' || attempt(() => byStatedValue(tokens)) === 'match') return 'match'
    return outcome instanceof Refusal ? refuse(outcome.fault) : outcome
  }

  return (answer) => {
    const outcome = judge(answer)
    // An extractor takes the last box, and the parts of one answer may each have their own.
    const boxes = outcome === 'mismatch' && want && holdsMany(want.value) ? boxedParts(reply) : []
    return boxes.length > 1 && attempt(() => judge(boxes.join(', '))) === 'match' ? 'match' : outcome
  }
}

export function againstReference(reference: string, rules: Rules, comparer: Comparer): Judge {
  if (!INTEGER.test(reference) || comparer.tolerance > 0) return judgeByValue(reference, rules, comparer)
  // Most verdicts in training set two integers side by side, which needs no parser.
  return (answer) => {
    if (!INTEGER.test(answer) || answer.startsWith('-0')) return judgeByValue(reference, rules, comparer)(answer)
    return BigInt(answer) === BigInt(reference) ? 'match' : 'mismatch'
  }
}
