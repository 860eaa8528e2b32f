// Chains of "All A are B" and its kin, about made-up groups, so that only the form can give the answer.

import type { Random } from '@rlvr/core'
import type { ProblemGenerator } from '@rlvr/core/helpers'
import { bit, range, worked } from './problem.js'

interface Statement {
  subject: number
  predicate: number
  isUniversal: boolean
  isNegative: boolean
}

const LABELS = ['True', 'False', 'Uncertain']
const ONSETS = 'bl br dr fl gl gr kr pl sn tr v z'.split(' ')
const ENDINGS = 'aks emps ibs olts urns azes ogs ilts'.split(' ')
/** By level: the links of the chain, and the premises that lead nowhere. */
const SIZES = [
  [1, 0],
  [2, 0],
  [2, 1],
  [3, 1],
  [4, 2],
  [5, 2],
] as const

const denial = (one: Statement): Statement => ({ ...one, isUniversal: !one.isUniversal, isNegative: !one.isNegative })

/** A kind of thing is a set of groups. "All" rules kinds out, and each "Some" needs a kind that is left. */
function canHold(statements: Statement[], groups: number): boolean {
  const fits = (kind: number, { predicate, isNegative }: Statement): boolean => bit(kind, predicate) !== isNegative
  const rules = statements.filter(({ isUniversal }) => isUniversal)
  const kinds = range(2 ** groups).filter((kind) => rules.every((rule) => !bit(kind, rule.subject) || fits(kind, rule)))
  return statements.every((one) => one.isUniversal || kinds.some((kind) => bit(kind, one.subject) && fits(kind, one)))
}

function labelOf(premises: Statement[], conclusion: Statement, groups: number): string | undefined {
  const [canPass, canFail] = [conclusion, denial(conclusion)].map((one) => canHold([...premises, one], groups))
  return canPass ? (canFail ? 'Uncertain' : 'True') : canFail ? 'False' : undefined
}

function link(random: Random, one: number, other: number, universal: number, negative: number): Statement {
  const [subject, predicate] = random.next() < 0.7 ? [one, other] : [other, one]
  return { subject, predicate, isUniversal: random.next() < universal, isNegative: random.next() < negative }
}

const quantityOf = ({ isUniversal, isNegative }: Statement): string =>
  isUniversal ? (isNegative ? 'none' : 'all') : isNegative ? 'exceptions' : 'some'

/** What one premise settles about its two groups, and then which of that the conclusion asks. */
function reasoningOf(premise: Statement, conclusion: Statement): string {
  const forms = [true, false].flatMap((isUniversal) =>
    [false, true].map((isNegative) => ({ ...premise, isUniversal, isNegative })),
  )
  const settled = (form: Statement): string => `${quantityOf(form)} = ${labelOf([premise], form, 2)}`
  return `Given ${quantityOf(premise)}: ${forms.map(settled).join(', ')}. Asked: ${settled(conclusion)}`
}

export const syllogism: ProblemGenerator = (random, level) => {
  const [links, spare] = SIZES[level]!
  const groups = links + spare + 1
  const label = random.pick(LABELS)
  // The conclusion's form is drawn apart from the label, so it gives nothing away.
  const conclusion = link(random, 0, links, 0.5, 0.5)
  const inhabited = range(groups).map((at) => ({ subject: at, predicate: at, isUniversal: false, isNegative: false }))
  const draw = (): Statement[] => range(links).map((at) => link(random, at, at + 1, 0.8, 0.25))
  // The answer must not depend on whether a group may be empty, where logic's traditions differ.
  const gives = (premises: Statement[], wanted: string, size: number): boolean =>
    [premises, [...premises, ...inhabited.slice(0, size)]].every((given) => labelOf(given, conclusion, size) === wanted)
  const chainFor = (wanted: string): Statement[] => {
    for (;;) {
      const chain = draw()
      if (gives(chain, wanted, links + 1)) return chain
    }
  }
  /** An uncertain problem is a decided one with one premise changed, so that the two look alike. */
  const spoil = (chain: Statement[]): Statement[] => {
    const at = random.int(0, links - 1)
    return chain.with(at, link(random, at, at + 1, 0.8, 0.25))
  }
  let premises: Statement[]
  do {
    const chain = label === 'Uncertain' ? spoil(chainFor(random.pick(['True', 'False']))) : chainFor(label)
    premises = [...chain, ...range(spare).map((at) => link(random, random.int(0, links), links + 1 + at, 0.7, 0.3))]
  } while (!gives(premises, label, groups) || (level === 0 && premises[0]!.subject !== conclusion.subject))

  const names = random.shuffle(ONSETS).map((onset) => onset + random.pick(ENDINGS))
  const say = ({ subject, predicate, isUniversal, isNegative }: Statement): string => {
    const quantity = isUniversal ? (isNegative ? 'No' : 'All') : 'Some'
    return `${quantity} ${names[subject]} are ${isNegative && !isUniversal ? 'not ' : ''}${names[predicate]}.`
  }
  const given = random.shuffle(premises).map(say)
  const numbered = given.map((text, at) => `${at + 1}. ${text}`).join('\n')
  const problem = {
    prompt: `Premises:\n${numbered}\n\nConclusion: ${say(conclusion)}\n\nGiven the premises, is the conclusion True, False or Uncertain?`,
    reference: label,
    fields: { premises: given, conclusion: say(conclusion) },
    essence: `${given.toSorted()} ${say(conclusion)}`,
  }
  return level === 0 ? worked(problem, reasoningOf(premises[0]!, conclusion)) : problem
}
