import { resolvePlan } from '@rlvr/core'
import { testVerifier } from '@rlvr/core/testing'
import text, { modeOf, verifyText } from '@rlvr/plugin-verifier-text'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { on } from './cases.js'

const options = { A: 'Hepatitis B', B: 'E. coli', C: 'Gout', D: 'Gout and anaemia', E: 'A vitamin D deficiency' }
const gout = { reference: 'C', fields: { options } }
const echo = Object.entries(options).map(([label, text]) => `${label}. ${text}`)

testVerifier(text, {
  junk: true,
  accepted: [
    ...on(gout, [
      'C',
      'c',
      '(C)',
      'C.',
      '**C**',
      '\\text{(C)}',
      '$\\textbf{(C)}$',
      'Option C',
      'Ｃ',
      'gout',
      'Gout.',
      'C. Gout',
      'C) gout',
    ]),
    ...on(gout, [
      'C Gout',
      'C: Gout',
      '(C) Gout',
      'C - Gout',
      'C, because the toe is hot',
      'Gout, because the toe is hot.',
    ]),
    ...on(gout, [
      'The answer is C.',
      'The correct answer is **C. Gout**.',
      'Answer:\n\n(C)',
      'A patient like this has a hot toe. The best option is C, as crystals were found.',
      'I would choose option C.',
      'At first the answer is A, I thought. But the final answer is C.',
      'Option C is correct. Option A is wrong.',
      'A is wrong. B is wrong. C is correct.',
      'C. Gout\n\nA. Hepatitis B is not painful.\nB. E. coli is unlikely.',
      'C. This is typical. It is not A or B.',
      'The toe is hot.\n\nC',
      'The toe is hot.\n\nC. Gout',
      'The toe is hot, so the most likely diagnosis is gout.',
      `${echo.join('\n')}\n\nThe answer is C`,
    ]),
    ...on({ ...gout, reference: 'A' }, ['A', 'A. Hepatitis B', 'hepatitis B', 'The answer is A because of jaundice']),
    ...on({ ...gout, reference: 'B' }, ['E. coli', 'B. E. coli', 'The answer is E. coli.']),
    ...on({ ...gout, reference: 'D' }, ['D. Gout and anaemia', 'Gout and anaemia']),
    ...on({ ...gout, reference: 'E' }, ['A vitamin D deficiency', 'E) A vitamin D deficiency']),
    ...on({ ...gout, reference: 'A, C' }, ['C and A', 'A,C']),
    { answer: 'C', reference: 'Gout', fields: { options, answer_idx: 'C' } },
    { answer: 'C', reference: 'gout', fields: { Options: JSON.stringify(options) } },
    { answer: 'B', reference: '1', fields: { choices: ['red', 'blue'] } },
    { answer: 'blue', reference: 'B', fields: { choices: ['A) red', 'B) blue'] } },
    { answer: 'blue', reference: '2', fields: { choices: { label: ['1', '2'], text: ['red', 'blue'] } } },
    {
      answer: 'blue',
      reference: 'B',
      fields: {
        choices: [
          { label: 'A', text: 'red' },
          { label: 'B', text: 'blue' },
        ],
      },
    },
    { answer: 'blue', reference: 'B', fields: { A: 'red', B: 'blue' } },
    { answer: 'blue', reference: 'B', prompt: 'Q: The sky is (A) red (B) blue\nA: ' },
    { answer: 'Aa', reference: 'B', fields: { choices: ['AA', 'Aa', 'aa'] } },
    { answer: '(b)', reference: 'B' },
  ],
  rejected: [
    ...on(gout, ['A', 'D. Gout and anaemia', 'The answer is B. C is tempting.'], { reason: 'mismatch' }),
    ...on(
      gout,
      [
        'C or D',
        'C/D',
        'c or d',
        'A, B, C, D, E',
        'C. Hepatitis B',
        'C. Or maybe D.',
        'C. Gout or E. coli',
        'C. Gout, or maybe hepatitis B',
        'C, or possibly A',
      ],
      {
        reason: 'several-answers',
      },
    ),
    ...on(
      gout,
      ['The answer is C or D.', 'The answer is (C) or (A)', 'C. Gout D. Gout and anaemia', 'Either A or C is correct.'],
      { reason: 'several-answers' },
    ),
    ...on(gout, [
      'Not C',
      'C is wrong',
      'The answer is not C.',
      'It is not gout.',
      'Vitamin C helps.',
      'CD',
      'F',
      'I think it could be gout or hepatitis B',
    ]),
    ...on({ ...gout, reference: 'A' }, [
      'A patient has gout',
      'A vitamin D deficiency',
      'The answer is a mystery',
      'ABCDE',
    ]),
    ...Object.keys(options).flatMap((reference) =>
      on({ ...gout, reference }, [
        echo.join('\n'),
        echo.join(' '),
        `Which is it?\n${echo.join('\n')}`,
        Object.values(options).join('\n'),
        'A\nB\nC\nD\nE',
      ]),
    ),
    { ...gout, reference: 'A, C', answer: 'A' },
    { answer: 'A) Rest B) No treatment', reference: 'A', fields: { choices: ['Rest', 'No treatment'] } },
    ...on(gout, ['The toe is hot.\nC. Gout is unlikely.', 'C is not right', '(C) Gout is wrong'], {
      reason: 'no-choice',
    }),
    { answer: 'AA', reference: 'B', fields: { choices: ['AA', 'Aa', 'aa'] } },
  ],
  unscorable: [
    { ...gout, reference: 'Z', answer: 'C', reason: 'bad-reference' },
    { fields: { options }, answer: '', reason: 'no-reference' },
    { answer: 'C', reference: '2', fields: { choices: ['1', '2', '3'] }, reason: 'ambiguous-reference' },
  ],
})

testVerifier(text, {
  options: { mode: 'choice', referenceIs: 'index', choices: ['1', '2', '3'] },
  accepted: on({ reference: '2' }, ['C', '3']),
  rejected: on({ reference: '2' }, ['B', '2']),
})

testVerifier(text, {
  junk: true,
  accepted: [
    ...on({ reference: 'yes' }, [
      'yes',
      'Yes.',
      '**YES**',
      'True',
      'Yes, there is no doubt.',
      'Yes - it does',
      'Yes they do',
      'No doubt the answer is yes.',
    ]),
    ...on({ reference: 'yes' }, [
      'It works, so yes.',
      'It works.\nYes',
      'Conclusion: yes, it does',
      'No, wait. The answer is "yes".',
    ]),
    ...on({ reference: 'No' }, ['no', 'No, this is not true.', 'false']),
    ...on({ reference: 'maybe' }, ['Maybe.', 'uncertain']),
    { reference: 'Unknown', answer: 'Uncertain' },
  ],
  rejected: [
    ...on({ reference: 'yes' }, ['no', 'maybe'], { reason: 'mismatch' }),
    ...on(
      { reference: 'yes' },
      ['yes or no', 'yes/no', 'Yes, no, maybe', 'Yes. No.', 'yes\nno', 'Yes and no', 'Yes, but maybe not'],
      { reason: 'several-answers' },
    ),
    ...on({ reference: 'yes' }, [
      'yesterday',
      'eyes',
      'not yes',
      'The answer is not yes',
      'Is it yes?',
      'yes no maybe',
    ]),
    ...on({ reference: 'no' }, [
      'No significant harm was found, and it works.',
      'I know',
      'Answer yes or no.',
      'Yes or no?',
    ]),
    { reference: 'maybe', answer: 'Answer: yes, no or maybe' },
  ],
})

testVerifier(text, {
  junk: true,
  accepted: [
    ...on({ reference: 'The Eiffel Tower' }, [
      'eiffel tower',
      ' "EIFFEL  Tower." ',
      '**Eiffel-Tower**',
      '\\text{Eiffel Tower}',
    ]),
    { reference: 'Café', answer: 'cafe\u0301' },
    { reference: 'U.S.A.', answer: 'usa' },
    { reference: "O'Brien", answer: 'O’Brien' },
    { reference: 'Straße', answer: 'STRASSE' },
    { reference: '1,000', answer: '1000' },
    { reference: '北京', answer: '北京。' },
    { reference: '?', answer: '?' },
    { reference: '["Mumbai", "Bombay"]', answer: 'bombay' },
    { reference: 'Mumbai', answer: 'Bombay', fields: { aliases: ['Bombay'] } },
    { answer: 'Bombay', fields: { answers: { text: ['Mumbai', 'Bombay'] } } },
  ],
  rejected: [
    ...on({ reference: 'Paris' }, ['Paris or Rome', 'not Paris', 'Pari', 'Parisian', '...']),
    ...[
      ['1.5', '15'],
      ['-5', '5'],
      ['.5', '5'],
      ['1/2', '12'],
      ['1,2', '12'],
      ['C++', 'C'],
      ['C#', 'C'],
      ['Vitamin A', 'Vitamin'],
      ['AB-', 'AB'],
      ['A+', '+'],
      ['?', '!'],
      ['the', 'a'],
      ['9007199254740993', '9007199254740992'],
      ['мой', 'мои'],
    ].map(([reference, answer]) => ({ reference, answer: answer! })),
  ],
  unscorable: [{ reference: ' ', answer: 'x', reason: 'no-reference' }],
})

testVerifier(text, {
  options: { mode: 'exact', caseSensitive: true },
  accepted: [{ reference: 'Co', answer: 'Co.' }],
  rejected: [{ reference: 'Co', answer: 'CO' }],
})

testVerifier(text, {
  options: { mode: 'f1' },
  junk: true,
  accepted: [
    { reference: 'the red barn', answer: 'Barn, red', score: 1 },
    { reference: 'red barn', answer: 'a big red barn', score: 0.8 },
  ],
  rejected: [
    { reference: 'red barn door', answer: 'blue barn', score: 0.4 },
    { reference: 'red barn', answer: 'red red red red', score: 1 / 3 },
    { reference: '北京大学', answer: '北京', score: 2 / 3 },
    { reference: 'the barn', answer: 'the', score: 0 },
    { reference: 'it is safe to take with food', answer: "it isn't safe to take with food", reason: 'other-claim' },
    { reference: 'take 40 mg with food each day', answer: 'take 400 mg with food each day', reason: 'other-claim' },
  ],
})

test('the row decides the mode, unless one is set', () => {
  const long = 'one two three four five six seven eight nine ten eleven twelve thirteen'
  const references = ['B', 'Maybe', '{"a": 1}', 'Paris', '42', long]
  expect(references.map((reference) => modeOf({ reference }))).toEqual([
    'choice',
    'yes-no',
    'json',
    'exact',
    'exact',
    'exact',
  ])
  expect(modeOf({ reference: 'Paris', prompt: 'Name A. the city B. nothing else' })).toBe('exact')
  expect(modeOf({ reference: 'Paris', fields: { mode: 'f1' } })).toBe('f1')
  expect(modeOf({ reference: 'yes' }, { mode: 'exact' })).toBe('exact')
  expect(verifyText('paris', 'Paris').verdict).toBe('accepted')
})

test.each([
  [{ mode: 'exact', threshold: 0.5 }, /does not read the option "threshold"/],
  [{ schema: { type: 'text' } }, /not a JSON Schema/],
  [{ guidelines: { word: 1 } }, /Did you mean "words"/],
])('refuses the options %j', (options, message) =>
  expect(resolvePlan({ plugins: [{ use: text, options }] })).rejects.toThrow(message),
)

test('no reply is right for two different keys, and none makes it throw', () => {
  const pieces = [
    'A',
    'B',
    'C',
    '.',
    ')',
    '(',
    ' ',
    '\n',
    ' or ',
    'answer is ',
    'Gout',
    'E. coli',
    'yes',
    'no',
    ', ',
    'not ',
    ' is correct',
  ]
  const replies = fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 3 })))
    .map((all) => all.join(''))
  const families = [Object.keys(options).map((reference) => ({ ...gout, reference })), ['yes', 'no', 'maybe']]
  fc.assert(
    fc.property(replies, (reply) => {
      for (const rows of families) {
        const verdicts = rows.map((row) => verifyText(reply, row).verdict)
        expect(verdicts.filter((verdict) => verdict !== 'rejected').join()).toMatch(/^(accepted)?$/)
      }
    }),
    { seed: 1, numRuns: 400 },
  )
})
