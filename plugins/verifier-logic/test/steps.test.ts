import { describe, expect, test } from 'vitest'
import { analyzeArgument, type LogicOptions, verifyLogic } from '../src/index.js'

const judge = (argument: string, answer: string, reply: string, options: LogicOptions = {}) => {
  const [premises, conclusion] = argument.split(' ⊢ ')
  return verifyLogic(answer, { fields: { premises, conclusion } }, { ...options, reply })
}

const CHAIN = 'P → Q; Q → R; P ⊢ R'
const MEN = '∀x (Man(x) → Mortal(x)); ∃x Man(x) ⊢ ∃x Mortal(x)'

test.each([
  ['P → Q; Q ⊢ P', 'affirming-the-consequent'],
  ['P → Q; Q → R; R ⊢ P', 'affirming-the-consequent'],
  ['∀x (Man(x) → Mortal(x)); Mortal(tom) ⊢ Man(tom)', 'affirming-the-consequent,undistributed-middle'],
  ['A ∧ B → ¬C; ¬C ⊢ B ∧ A', 'affirming-the-consequent'],
  ['P → Q; ¬P ⊢ ¬Q', 'denying-the-antecedent'],
  ['¬P → ¬Q; P ⊢ Q', 'denying-the-antecedent'],
  ['∀x (Cat(x) → Pet(x)); ¬Cat(rex) ⊢ ¬Pet(rex)', 'denying-the-antecedent'],
  ['P → Q ⊢ ¬P → ¬Q', 'denying-the-antecedent'],
  ['P → Q ⊢ Q → P', 'illicit-conversion,affirming-the-consequent'],
  ['P ∨ Q; P ⊢ ¬Q', 'affirming-a-disjunct'],
  ['¬(P ∧ Q); ¬P ⊢ Q', 'denying-a-conjunct'],
  ['All cats are pets; All dogs are pets ⊢ All cats are dogs', 'undistributed-middle'],
  ['∀x (A(x) → M(x)); ∃y (B(y) ∧ M(y)) ⊢ ∃z (B(z) ∧ A(z))', 'undistributed-middle'],
  ['All M are P; No S are M ⊢ No S are P', 'illicit-major'],
  ['All M are P; All M are S ⊢ All S are P', 'illicit-minor'],
  ['No M are P; No S are M ⊢ No S are P', 'exclusive-premises'],
  ['All M are P; All S are M ⊢ Some S are P', 'existential-fallacy'],
  ['∀x ∃y R(x, y) ⊢ ∃y ∀x R(x, y)', 'quantifier-shift'],
  ['Q; P ∨ R ⊢ R ∨ P', 'circularity'],
  ['P → Q; Q → P; Q ⊢ P', undefined],
  ['P → Q; ¬Q ⊢ ¬P', undefined],
  ['P → Q ⊢ P', undefined],
])('%s commits %s', async (argument, names) => {
  const [premises, conclusion] = argument.split(' ⊢ ')
  expect((await analyzeArgument(premises.split('; '), conclusion)).fallacies?.join()).toBe(names)
})

describe('sound replies', () => {
  test.each([
    [CHAIN, '1. P → Q (premise)\n2. P [given]\n3. Q (1, 2, MP)\n4. R by modus ponens from 3 and premise 2', 4],
    [CHAIN, '**Step 1:** From premises 1 and 3, we get $Q$.\n**Step 2:** Therefore, `R`.', 2],
    [CHAIN, 'P is true. So Q is true, and hence R holds. Answer: True', 2],
    [CHAIN, '| n | Formula | Why |\n|---|---|---|\n| 4 | Q | MP 1, 3 |\n| 5 | R | MP 2, 4 |', 2],
    [CHAIN, '1. Assume ¬R\n2. ¬Q (P2, 1)\n3. ¬P\n4. ⊥\n5. Therefore R (1-4)', 5],
    [CHAIN, '<think>So ¬P. No, wait.</think>\nQ\n∴ R', 2],
    [CHAIN, 'From premise 1, we get Q. By premise 2, R.', 2],
    ['P → Q; Q → R ⊢ P → R', '1. Suppose P\n2. Q\n3. R\n4. P → R (steps 1-3)', 4],
    ['P ∨ Q; P → R; Q → R ⊢ R', 'Case 1: P\nSo R.\nCase 2: Q\nSo R.', 4],
    ['P → ¬P ⊢ ¬P', 'Assume P. Then ¬P. So P ∧ ¬P. Hence ¬P.', 4],
    [MEN, '1. Man(c) (existential instantiation)\n2. Man(c) → Mortal(c)\n3. mortal(c)\n4. ∃x. Mortal(x)', 4],
    ['All A are B; All B are C ⊢ All A are C', 'All A are B. So no A is... hmm. Therefore all A are C.', 2],
  ])('%s: %j', async (argument, reply, count) => {
    const { verdict, details } = await judge(argument, 'True', reply)
    expect([verdict, details.firstBadStep, details.steps.length]).toEqual(['accepted', undefined, count])
  })

  test.each([
    'Conclusion: P\nThis would be affirming the consequent.',
    'We need to check whether this follows:\n\nP\n\nIt does not.',
    'P does not follow. P is unknown. Is it P? We cannot conclude P.',
    'The argument is:\n1. P → Q\n2. Q\n∴ P\nIt fails.',
    'There are two situations:\n1. P ∧ Q\n2. ¬P ∧ Q',
    '- P is true: premises hold.\nP is false\nAll men are mortal.',
    'Counter-example:\n- P is false\n- Q is true',
    'Take P = false, Q = true. A counter-model is ¬P ∧ Q.',
    'Suppose P. Then Q. Now suppose ¬P. Then ¬P ∧ Q.',
    'Suppose that it never rained.\nThen ¬P.',
    'If we said so, then P. But that would be wrong, so P (invalid).',
    'A valid argument needs more. I think so too.\nUncertain',
  ])('a formula that is only mentioned is no fault: %j', async (reply) => {
    const { verdict, details } = await judge('P → Q; Q ⊢ P', 'Uncertain', reply)
    expect([verdict, details.firstBadStep]).toEqual(['accepted', undefined])
  })

  test("a reply's own symbols for a task in words are not judged", async () => {
    const fields = { 'premises-FOL': ['Cat(tom)'], 'conclusion-FOL': 'Cat(tom)' }
    const { verdict, details } = await verifyLogic('True', { fields }, { reply: '1. ∀x (Feline(x) → Cat(x))' })
    expect([verdict, details.steps[0].status]).toEqual(['accepted', 'unchecked'])
  })
})

describe('a right answer with a bad step', () => {
  const MIXED = 'P → Q; Q; ¬S; S → T; Q → R ⊢ R'
  test.each([
    [MIXED, '1. P → Q\n2. Q\n3. P (from 1, 2)\n4. ¬T\n5. R', 3, 'invalid', 'affirming-the-consequent'],
    [MIXED, 'Step 1: R\nStep 2: ¬T', 2, 'invalid', 'denying-the-antecedent'],
    [MIXED, 'We have Q. Since P → Q, P. Therefore R.', 2, 'invalid', 'affirming-the-consequent'],
    [MIXED, '<think>\nSo T is false.\n</think><answer>True</answer>', 1, 'invalid', 'denying-the-antecedent'],
    [MIXED, '1. Z (premise)', 1, 'invalid', undefined],
    [CHAIN, '4. R\n5. Q (from 2 and 4)', 5, 'miscited', 'affirming-the-consequent'],
    [CHAIN, '4. Q (from 5)\n5. R (from 2, 4)', 4, 'circular', 'circularity'],
    [CHAIN, 'Step 1: R (by step 1)', 1, 'circular', 'circularity'],
    [CHAIN, 'Assume R. Therefore R.', 2, 'circular', 'circularity'],
    [CHAIN, '1. R (given)', 1, 'circular', 'circularity'],
    [CHAIN, 'Assume ¬R. Then ¬P. Contradiction. So ¬Q.', 3, 'invalid', undefined],
    [MEN, '1. Man(c)\n2. ∀x Man(x)', 2, 'invalid', undefined],
    ['∃x F(x); ∃x G(x) ⊢ ∃x F(x) ∨ H', '1. F(c)\n2. G(c)', 2, 'invalid', undefined],
    ['All A are B; All C are B; All B are D ⊢ All A are D', 'So all A are C.', 1, 'invalid', 'undistributed-middle'],
  ])('%s: %j', async (argument, reply, step, status, fallacy) => {
    const { reason, score, details } = await judge(argument, 'True', reply)
    expect([reason, score]).toEqual(['bad-step', 0])
    expect(details.firstBadStep).toMatchObject({ step, status })
    expect(details.firstBadStep.fallacies?.[0]).toBe(fallacy)
  })

  test('`report` only names it, and `ignore` does not look', async () => {
    const [reported, ignored] = await Promise.all(
      ['report', 'ignore'].map((steps) => judge(CHAIN, 'True', 'Hm.\n¬Q', { steps })),
    )
    expect(reported).toMatchObject({
      score: 1,
      details: { firstBadStep: { line: 2, text: '¬Q', contradictsPremises: true } },
    })
    expect([ignored.score, ignored.details.steps]).toEqual([1, undefined])
  })
})

test('a conclusion that rests on an open assumption is named', async () => {
  const { details } = await judge('P → Q ⊢ Q', 'True', 'Assume P. Therefore Q.')
  expect(details.firstBadStep).toMatchObject({ step: 2, status: 'open-assumption' })
})

test('the steps that contradict each other are named', async () => {
  const { details } = await judge(CHAIN, 'True', '1. Q\n2. P\n3. Q → R\n4. ¬R')
  expect(details.contradiction).toEqual([1, 3, 4])
})

test('a step that the solver cannot decide earns nothing', async () => {
  const reply = '1. ¬(∀x ∃y L(x, y) ∧ ∀x ¬L(x, x) ∧ ∀x ∀y ∀z (L(x, y) ∧ L(y, z) → L(x, z)))\n'.repeat(100)
  const verdict = await judge(CHAIN, 'True', reply, { effort: 30_000 })
  expect(verdict).toMatchObject({ verdict: 'rejected', score: 0, reason: 'undecided-step' })
  expect(await judge(CHAIN, 'True', reply, { effort: 30_000 })).toEqual(verdict)
})

test('the limits on a reply reject it', async () => {
  expect((await judge(CHAIN, 'True', 'So Q.\n'.repeat(200))).reason).toBe('match')
  expect((await judge(CHAIN, 'True', 'So Q.\n'.repeat(201))).reason).toBe('too-many-steps')
  expect((await judge(CHAIN, 'True', 'word '.repeat(50_000))).reason).toBe('too-long')
})

test.each([
  [CHAIN, 'True', '4. Q (1, 3)\n5. R (2, 4)', 'match'],
  ['P → Q; ¬Q ⊢ P', 'False', '1. ¬P (premises 1 and 2)', 'match'],
  ['P ∨ Q; P → R; Q → R ⊢ R', 'True', '4. Case 1: P\n5. R (2, 4)\n6. Case 2: Q\n7. R (3, 6)\n8. R (1, 5, 7)', 'match'],
  [
    'All A are B; All B are C ⊢ All A are C',
    'True',
    '3. Assume a(k)\n4. b(k) (1, 3)\n5. c(k) (2, 4)\n6. a(k) → c(k) (3-5)\n7. ∀x (a(x) → c(x)) (6)',
    'match',
  ],
  ['∀x ∃y R(x, y); S ⊢ S', 'True', '3. ∃y R(c, y) (1)\n4. R(c, d) (3)\n5. ∀x R(x, d) (4)\n6. S', 'bad-step'],
  [CHAIN, 'True', '4. Q (1)\n5. R (2, 4)', 'bad-step'],
  ['P → Q ⊢ P', 'Uncertain', '', 'match'],
  [CHAIN, 'True', '', 'unproved'],
  [CHAIN, 'True', '4. Q (1, 3)', 'unproved'],
  [CHAIN, 'True', 'Therefore R.', 'bad-step'],
  [CHAIN, 'True', '4. R (from 9)', 'bad-step'],
  [CHAIN, 'True', '4. Assume Q\n5. R (2, 4)', 'bad-step'],
  ['P → Q; Q → R; R → S; P ⊢ S', 'True', '5. S (1-4)', 'bad-step'],
])('as a proof of %s, %s after %j gives %s', async (argument, answer, reply, reason) => {
  expect((await judge(argument, answer, reply, { steps: 'proof' })).reason).toBe(reason)
})
