import { testVerifier } from '@rlvr/core/testing'
import { expect, test } from 'vitest'
import { readChoice } from '../src/answers/choice.js'
import { LABELS } from '../src/answers/vocabulary.js'
import logic, { verifyLogic } from '../src/index.js'

test.each([
  [
    'True',
    [
      'True',
      '**true**.',
      '\\text{True}',
      '(A) True',
      'Yes',
      'entailment',
      'The conclusion is true.',
      '{"answer": "True"}',
    ],
  ],
  [
    'True',
    ['True, because Q cannot be false.', 'It is not false, it is true', 'True. If P were false, Q would be too.'],
  ],
  [
    'True',
    [
      'P is false in one case. Since R is false, the conclusion is true.',
      'The conclusion must be true.\nI hope this helps!',
    ],
  ],
  [
    'False',
    [
      'FALSE',
      'No.',
      'contradiction',
      'False: no cat is a dog, and that is true of Tom.',
      'False. The second premise is true.',
    ],
  ],
  ['False', ['The conclusion is false, as its negation is true.', 'The conclusion is **False** (not Uncertain).']],
  [
    'Uncertain',
    [
      'Unknown',
      'neutral',
      'It cannot be determined.',
      'Uncertain: it is neither true nor false.',
      'Not enough information',
    ],
  ],
  [
    'Uncertain',
    ['We cannot determine whether the conclusion is true or false.', 'It could be true or false, so it is uncertain.'],
  ],
  [
    'Uncertain',
    [
      'Uncertain. The conclusion could be true in one model and false in another.',
      'Uncertain\n\nIt is not known that Q is true.',
    ],
  ],
  [
    'Uncertain',
    [
      'We cannot determine whether the conclusion is true.',
      'The truth of the conclusion is unknown.',
      'Whether Q is true or false is uncertain.',
    ],
  ],
])('these say %s: %j', (value, answers) => {
  for (const answer of answers) expect(readChoice(answer, LABELS), answer).toEqual({ value })
})

test.each([
  ...[
    '',
    'not true',
    "It isn't false",
    'untrue',
    'The conclusion is not necessarily true.',
    'It does not follow.',
    'No cats are dogs.',
  ],
  ...[
    'True or False',
    'True/False/Uncertain',
    'True\nFalse\nUncertain',
    'True. False.',
    'Maybe true',
    'True?',
    'Uncertain or maybe True',
  ],
  ...[
    'Given the premises, is the conclusion True, False or Uncertain?',
    'If the conclusion is true, we are done.',
    'Yes or no',
  ],
  ...['True, False, Uncertain', 'P is true. Let me think about Q', 'The conclusion is true. The conclusion is false.'],
  ...['We cannot conclude that the conclusion is true.', 'I do not think it is true'],
])('%j states no label', (answer) => {
  expect(readChoice(answer, LABELS).value).toBeUndefined()
})

const ponens = { premises: ['P -> Q', 'P'], conclusion: 'Q' }
const converse = { premises: ['P -> Q', 'Q'], conclusion: 'P' }
const clash = { premises: ['P -> Q', 'R', 'P', '~Q'], conclusion: 'R' }
const english = { premises: ['Tom is a cat.'], 'premises-FOL': ['Cat(tom)'], conclusion: 'Tom purrs.' }
/** Only an infinite world satisfies these. */
const endless = ['∀x ∃y R(x, y)', '∀x ¬R(x, x)', '∀x ∀y ∀z (R(x, y) ∧ R(y, z) → R(x, z))']

testVerifier(logic, {
  junk: true,
  options: { effort: 30_000 },
  accepted: [
    { answer: 'True', fields: ponens },
    { answer: 'Uncertain', fields: converse },
    { answer: 'False', fields: { Premises: 'P -> Q; P', Conclusion: '~Q' } },
    {
      answer: 'True',
      fields: { premises: '1. P -> Q\r\n2. P\r\n', conclusion: 'Q', constraints: '' },
      name: 'numbered lines',
    },
    { answer: 'True', fields: { premises: "['P -> Q', 'P']", conclusion: 'Q' }, name: 'a list as pandas writes it' },
    { answer: 'True', fields: ponens, reference: 'False', name: 'the formulas outrank the label' },
    { answer: 'Uncertain', fields: english, reference: 'Unknown' },
    { answer: 'True', fields: { ...english, 'conclusion-FOL': 'Cat(tom) ∨ Purrs(tom))' }, name: 'a mended annotation' },
    { answer: 'It is not valid.', fields: converse, reference: 'invalid' },
    { answer: 'Valid', fields: { ...ponens, check: 'validity' } },
    { answer: 'Inconsistent', fields: { premises: clash.premises } },
    { answer: 'Consistent', fields: { ...ponens, check: 'consistency' } },
    { answer: 'This is affirming the consequent.', fields: { ...converse, check: 'fallacy' } },
    { answer: 'No fallacy', fields: { ...ponens, check: 'fallacy' } },
    { answer: 'begging the question', fields: { premises: ['P ∧ Q'], conclusion: 'P ∧ Q' }, reference: 'circularity' },
  ],
  rejected: [
    { answer: 'True', fields: converse, reason: 'mismatch' },
    { answer: 'False', fields: converse, reason: 'mismatch' },
    { answer: 'True or False', fields: ponens, reason: 'several-answers' },
    { answer: 'Q', fields: ponens, reason: 'no-answer' },
    { answer: 'Valid', fields: { ...converse, check: 'validity' }, reason: 'mismatch' },
    { answer: 'denying the antecedent', fields: { ...converse, check: 'fallacy' }, reason: 'mismatch' },
    {
      answer: 'affirming the consequent, circularity',
      fields: { ...converse, check: 'fallacy' },
      reason: 'several-answers',
    },
  ],
  unscorable: [
    { answer: 'True', fields: clash, reason: 'inconsistent-premises' },
    {
      answer: 'Uncertain',
      fields: { premises: endless, conclusion: 'P' },
      reference: 'Uncertain',
      reason: 'solver-unknown',
    },
    { answer: '', fields: { premises: ['(P'], conclusion: 'P' }, reference: 'True', reason: 'bad-formula' },
    { answer: 'True', fields: english, reason: 'no-conclusion' },
    { answer: 'True', fields: english, reference: '7', reason: 'bad-reference' },
    { answer: 'True', fields: { premises: [1], conclusion: 'P' }, reason: 'bad-task' },
    { answer: 'True', fields: { ...ponens, check: 'truth' }, reason: 'bad-task' },
    { answer: 'True', fields: { premises: Array(200_000).fill('P'), conclusion: 'P' }, reason: 'too-large' },
    { answer: 'True', name: 'an empty row', reason: 'bad-task' },
  ],
})

test('a label that the formulas dispute is reported, and `trust` settles it', async () => {
  const task = { fields: ponens, reference: 'False' }
  expect(await verifyLogic('True', task)).toMatchObject({ confidence: 0.5, details: { disputedLabel: 'False' } })
  expect(await verifyLogic('False', task, { trust: 'label' })).toMatchObject({
    score: 1,
    details: { decidedBy: 'label' },
  })
  expect(await verifyLogic('True', task, { trust: 'agreement' })).toMatchObject({
    score: null,
    reason: 'disputed-label',
  })
})

test('the details give the counter-model, or the premises that clash', async () => {
  const { details } = await verifyLogic('True', { fields: converse })
  expect(details.counterModel).toEqual({ propositions: { P: false, Q: true } })
  expect((await verifyLogic('True', { fields: clash })).details.inconsistentPremises).toEqual([1, 3, 4])
})

test('formulas that only translate the question never overrule its label', async () => {
  const fields = {
    premises: 'Tom is a cat and a pet.',
    'premises-FOL': ['Cat(tom) ∨ Pet(tom)'],
    'conclusion-FOL': 'Cat(tom)',
  }
  for (const answer of ['True', 'Uncertain'])
    expect((await verifyLogic(answer, { reference: 'True', fields })).reason).toBe('disputed-label')
  expect((await verifyLogic('Uncertain', { fields })).verdict).toBe('accepted')
})
