// Judges an answer against a reference answer.
import type { Comparer } from './algebra/compare.js'
import { Interpreter } from './answers/interpret.js'
import { choiceOf, phraseOf, spell, timeOf } from './answers/labels.js'
import { sameValue } from './answers/match.js'
import { answerIn } from './answers/reference.js'
import { isSimplest, isSolved } from './answers/simplest.js'
import { formulasOf, type Value } from './answers/values.js'
import { BadTask, type Judge } from './judge.js'
import { attempt, Refusal } from './limits.js'
import { parseTokens } from './syntax/parse.js'
import { type Hints, NO_HINTS, type Token, tokenize } from './syntax/tokens.js'
import { type Node, shapeOf } from './syntax/tree.js'

interface Reading {
  tokens: Token[]
  tree: Node
  value: Value
}

/** A reference outside the grammar can still be matched token for token, unless it is prose of more words than this. */
const MAX_WORDS = 8
/** What is left of `\frac`, `\boxed`, `\times` or `\neq` after one round of string escapes too many. */
const BROKEN_ESCAPE = /(?![\t\n\r])\p{Cc}|\t(?:imes|ext|an|heta|frac)|\r(?:ight|ho|angle)|\neq\b/u
const EULER = /(?<![\d.a-zA-Z\\])e(?![a-zA-Z])|\de(?![+-]?\d)(?![a-zA-Z])/
const GROUPED = /\d,\d{3}/

const textsOf = (tokens: Token[], kind: Token['kind']): Set<string> =>
  new Set(tokens.filter((token) => token.kind === kind).map(({ text }) => text))

function read(tokens: Token[], hints: Hints, comparer: Comparer): Reading {
  const tree = parseTokens(tokens, hints)
  return { tokens, tree, value: new Interpreter(comparer).read(tree) }
}

const holdsMany = (value: Value): boolean =>
  value.kind === 'named' ? holdsMany(value.value) : /^(?:collection|sequence|system)$/.test(value.kind)

/** The verdict on words and times of day, or undefined if the two are neither. */
function sameLabel(got: Token[], want: Token[]): boolean | undefined {
  const [now, then] = [timeOf(got), timeOf(want)]
  if (now && then && (now.sure || then.sure))
    return (now.minutes - then.minutes) % (now.sure && then.sure ? 1440 : 720) === 0
  if (![...got, ...want].some(({ kind }) => kind === 'word')) return undefined
  const phrase = phraseOf(want)
  return phrase && phrase === phraseOf(got) ? true : undefined
}

export function againstReference(
  reference: string,
  options: { simplest: boolean; naturalLog: boolean },
  comparer: Comparer,
): Judge {
  const expected = answerIn(reference)
  if (!expected) throw new BadTask('bad-reference', 'The reference holds no answer.')
  if (BROKEN_ESCAPE.test(reference.length < 200 ? reference : expected)) {
    throw new BadTask('bad-reference', 'The reference has a control character. Double the backslashes in its LaTeX.')
  }
  const base: Hints = { ...NO_HINTS, naturalLog: options.naturalLog }
  const unfit = ({ fault }: Refusal): BadTask => new BadTask('bad-reference', `The reference is ${fault}.`)
  const wantTokens = attempt(() => tokenize(expected, base))
  if (wantTokens instanceof Refusal) throw unfit(wantTokens)
  const wantChoice = choiceOf(wantTokens)
  const want = attempt(() => {
    const reading = read(wantChoice?.rest.length ? wantChoice.rest : wantTokens, base, comparer)
    for (const formula of formulasOf(reading.value)) comparer.demandValue(formula)
    return reading
  })
  if (want instanceof Refusal && want.fault === 'undefined') throw unfit(want)
  if (wantTokens.every(({ kind }) => kind === 'sign')) {
    if (want instanceof Refusal) throw unfit(want)
  } else if (wantTokens.filter(({ kind }) => kind === 'word').length > MAX_WORDS) {
    throw new BadTask('bad-reference', 'The reference is prose with no marked answer. End it with \\boxed{} or "####".')
  }
  comparer.stage = 'exact'

  return (answer) => {
    const hints: Hints = {
      ...base,
      variables: textsOf(wantTokens, 'name'),
      units: textsOf(wantTokens, 'word'),
      euler: EULER.test(expected),
      single: !(want instanceof Refusal) && want.value.kind === 'scalar',
    }
    let tokens = tokenize(answer, hints)
    if (spell(tokens) === spell(wantTokens)) return 'match'
    const choice = choiceOf(tokens)
    if (choice && wantChoice?.marked) {
      if (choice.letter !== wantChoice.letter) return 'mismatch'
      if (choice.rest.length === 0 || wantChoice.rest.length === 0) return 'match'
    }
    if (choice?.rest.length) tokens = choice.rest
    const label = sameLabel(tokens, wantTokens)
    if (label !== undefined) return label ? 'match' : 'mismatch'
    if (want instanceof Refusal) return 'other-text'

    // Digits such as 1A mean nothing without their base, so the reference lends it.
    const digits = spell(tokens).replace(/[ {}]/g, '').toLowerCase()
    if (
      want.value.kind === 'words' &&
      want.value.unit &&
      [want.value.text, `${want.value.text}_${want.value.unit.name.slice(5)}`].includes(digits)
    )
      return 'match'

    let got = read(tokens, hints, comparer)
    let target = want
    // "100,200" is one number or two, as the other side has it.
    if (holdsMany(want.value) && GROUPED.test(answer) && !sameValue(got.value, want.value, comparer)) {
      got = read(tokenize(answer, { ...hints, list: true }), hints, comparer)
    } else if (
      (holdsMany(got.value) && !holdsMany(want.value) && GROUPED.test(expected)) ||
      (EULER.test(answer) && /\de[+-]/.test(expected))
    ) {
      target = read(tokenize(expected, { ...base, list: holdsMany(got.value), euler: true }), base, comparer)
    }
    if (!sameValue(got.value, target.value, comparer)) {
      const { value } = got.value.kind === 'named' ? got.value : got
      return value.kind === 'collection' && value.items.length > 1 && !holdsMany(target.value)
        ? 'several-answers'
        : 'mismatch'
    }
    // The reference's own form, such as 2^{100}, is always simple enough.
    if (!options.simplest || shapeOf(got.tree) === shapeOf(target.tree)) return 'match'
    return isSimplest(got.tree, comparer) && (isSolved(got.tree) || !isSolved(target.tree)) ? 'match' : 'not-simplest'
  }
}
