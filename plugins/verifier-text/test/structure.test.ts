import { testVerifier } from '@rlvr/core/testing'
import text, { verifyText } from '@rlvr/plugin-verifier-text'
import { expect, test } from 'vitest'
import { on } from './cases.js'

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
    ...[{ type: 'text' }, 'a person', { $ref: 'other.json' }, { anyOf: [{ $ref: '#' }] }].map((schema) => ({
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

test('a reply that makes the schema overflow the stack is rejected, and is not a fault of the row', () => {
  const schema = { if: { type: ['null', 'integer'] }, else: { $ref: '#' } }
  expect(['1', '"one"'].map((answer) => verifyText(answer, shaped(schema) as never).reason)).toEqual([
    'valid',
    'too-complex',
  ])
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
