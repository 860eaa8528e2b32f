import { resolvePlan } from '@rlvr/core'
import { testVerifier } from '@rlvr/core/testing'
import text, { modeOf, verifyText } from '@rlvr/plugin-verifier-text'
import fc from 'fast-check'
import { expect, test } from 'vitest'

const on = (row: object, answers: string[], more = {}) => answers.map((answer) => ({ answer, ...row, ...more }))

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
  ],
})

const person = {
  type: 'object',
  properties: { name: { type: 'string' }, age: { type: 'integer', minimum: 0 }, mail: { format: 'email' } },
  required: ['name', 'age'],
  additionalProperties: false,
}
const shaped = (schema: unknown) => ({ fields: { schema } })
const ada = '{"name": "Ada", "age": 36}'

testVerifier(text, {
  junk: true,
  accepted: [
    ...on(shaped(person), [ada, `Here:\n\`\`\`json\n${ada}\n\`\`\`\nDone.`, '{"name": "```", "age": 1}']),
    { ...shaped(JSON.stringify(person)), answer: ada },
    { reference: JSON.stringify(person), answer: ada },
    { ...shaped({ $schema: 'http://json-schema.org/draft-07/schema#', $id: 'x', ...person }), answer: ada },
    { ...shaped({ $id: 'x', prefixItems: [{ type: 'number', multipleOf: 0.01 }] }), answer: '[19.99]' },
    { ...shaped({ items: [{ type: 'number' }] }), answer: '[1, "a"]' },
    { ...shaped({ type: 'array', items: { $ref: '#' } }), answer: '[[], [[]]]' },
    { reference: '{"a": 1.50, "b": [100, 0]}', answer: '{"b": [1e2, -0.0], "a": 1.5}' },
  ],
  rejected: [
    ...on(
      shaped(person),
      ['{}', '{"name": "A", "age": "3"}', '{"name": "A", "age": 3, "x": 1}', '{"name": "A", "age": 3, "mail": "x"}'],
      { reason: 'schema' },
    ),
    ...on(shaped(person), ["{name: 'Ada'}", ada.slice(0, -1), `${ada} ${ada}`, `\`\`\`\n${ada}`], {
      reason: 'not-json',
    }),
    { ...shaped(person), answer: `\`\`\`\n{}\n\`\`\`\n\`\`\`\n${ada}\n\`\`\``, reason: 'several-answers' },
    { ...shaped({ required: ['constructor'] }), answer: '{}' },
    { ...shaped({ $async: true, type: 'string' }), answer: '1' },
    { ...shaped({ type: 'array' }), answer: '['.repeat(10_000) + ']'.repeat(10_000), reason: 'too-deep' },
    { ...shaped(person), reference: ada, answer: '{"name": "Bob", "age": 36}', reason: 'mismatch' },
    ...on({ reference: '[9007199254740993]' }, [
      '[9007199254740992]',
      '["9007199254740993"]',
      '["n9007199254740993e0"]',
    ]),
  ],
  unscorable: [
    ...[{ type: 'text' }, 'a person', { $ref: 'other.json' }].map((schema) => ({
      ...shaped(schema),
      answer: 'x',
      reason: 'bad-schema',
    })),
    { ...shaped(person), reference: '{}', answer: ada, reason: 'bad-reference' },
  ],
})

test("a reply that makes the schema's pattern backtrack is rejected", () => {
  expect(verifyText(`"${'a'.repeat(80)}!"`, shaped({ pattern: '^(a+)+$' }) as never).reason).toBe('too-complex')
})

const rule = (guidelines: unknown, ...answers: string[]) => on({ fields: { guidelines } }, answers)
const report = { sections: ['Summary', 'Next steps'] }

testVerifier(text, {
  junk: true,
  accepted: [
    ...rule({ words: 3 }, "It's well-kept — really.", '1. one\n2. two\n- three', '你好吗'),
    ...rule(
      { sentences: 2 },
      'Dr. Lee paid 3.5 dollars. Why?',
      '# Title\nA line that\nwraps. "Done."',
      '1. One\n2. Two',
      '好。对。',
    ),
    ...rule({ paragraphs: 2 }, 'a\r\n \r\nb\nc', '# T\n\na\n\n\n\n---\n\nb'),
    ...rule({ characters: { max: 2 } }, 'a😀'),
    ...rule({ required: ['solar power', 'C++', 'cat'], banned: ['art', ','] }, "Solar\npower and the cat's C++ start."),
    ...rule(
      report,
      '## Summary\nGood.\n## Next Steps\n- More',
      '**Summary:** good\n\n**Next steps**\nMore',
      '1. Summary: a\n2. Next steps: b',
    ),
    ...rule({ bullets: { min: 2 }, numbered: 0 }, '- a\n* b\n**bold**\n---'),
    ...rule({ case: 'lower' }, 'é 1'),
    ...rule({ case: 'upper' }, 'OK, GO'),
    ...rule({ case: 'title' }, 'The Lord of the Rings'),
    ...rule({ case: 'sentence' }, 'It works. So does NASA.'),
    ...rule({ startsWith: 'Dear', endsWith: 'Bye.', words: { min: 1, max: null }, banned: null }, 'Dear all. Bye.\n'),
    ...rule('{"words": 1}', 'one'),
  ],
  rejected: [
    ...rule({ words: { min: 2, max: 3 } }, 'one', 'one - - -', 'a b c d'),
    ...rule({ banned: ['very'] }, 'VERY good', '**very** good', 've\u200bry good', '', '...'),
    ...rule({ required: ['cat'] }, 'concatenate'),
    ...rule(report, '# Summary\n# Next steps\nx', '# Next steps\nx\n# Summary\ny', 'A summary and next steps.'),
    ...rule({ bullets: 2 }, '- a\n- \n- ...', '- a\n- b\n- c'),
    ...rule({ case: 'lower' }, 'aB', '123'),
    ...rule({ case: 'title' }, 'The lord', 'THE LORD'),
    ...rule({ case: 'sentence' }, 'It works. so there.'),
  ],
  unscorable: [{ word: 3 }, { words: 'few' }, { words: { min: 3, max: 2 } }, {}, 'be brief'].flatMap((rules) =>
    rule(rules, 'x'),
  ),
})

test("a row's guidelines add to the configured ones, and the verdict says which were broken", () => {
  const options = { partial: true, guidelines: { words: 9, case: 'lower' as const } }
  expect(verifyText('one two', { fields: { guidelines: { words: 1 } } }, options)).toMatchObject({
    score: 0.5,
    reason: 'words',
    details: { mode: 'guidelines', broken: ['words: 2, over 1'] },
  })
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
    'f1',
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
