import { Kernel, resolvePlan } from '@rlvr/core'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import plugin, { createExtractor, extractAnswer } from '../src/index.js'

const FORMATS = ['boxed', 'tags', 'hashes', 'line', 'number'] as const
const KINDS = ['math', 'text', 'reply'] as const
const tex = String.raw

describe.each(FORMATS)('%s', (format) => {
  const { write } = createExtractor({ format })
  const numbers = ['42', '-7', '1,250.5', '3/4', '0']
  const formulas = [
    tex`\frac{1}{2^{n}}`,
    tex`\{1, 2\}`,
    'x = 2, y = 3',
    '(1, 2]',
    'B',
    'no solution',
    '(3 + 4) * 5 = 35',
  ]

  test.each(format === 'number' ? numbers : [...numbers, ...formulas])('reads back %s', (answer) => {
    expect(extractAnswer(write(answer), { format })).toEqual({ answer })
    expect(extractAnswer(`<think>Is it 9?</think>\nFirst 8 - 3 = 5.\n${write(answer)}\n`, { format })).toEqual({
      answer,
    })
  })

  test('finds nothing in unfinished thinking', () => {
    for (const lenient of [false, true]) {
      expect(extractAnswer(`<think>${write('5')}`, { format, lenient })).toEqual({
        answer: null,
        reason: 'unfinished-thinking',
      })
    }
  })

  test('finds nothing in its own instruction', () => {
    expect(extractAnswer(createExtractor({ format }).instruction, { format }).answer).toBeNull()
  })

  test.each(FORMATS.filter((other) => other !== format && format !== 'number'))('takes %s only leniently', (other) => {
    const reply = createExtractor({ format: other }).write('5')
    expect(extractAnswer(reply, { format })).toEqual({ answer: null, reason: 'no-answer' })
    expect(extractAnswer(reply, { format, lenient: true })).toEqual({ answer: '5' })
  })
})

test.each([
  [tex`\boxed{1}, but that is wrong. So \boxed{2}.`, { answer: '2' }],
  [tex`**\boxed{2}** in all 3 cases`, { answer: '2' }],
  [tex`\boxed{2} or \boxed{3}`, { answer: '2 or 3' }],
  [tex`It is \boxed{2}, or maybe \boxed{3}`, { answer: null, reason: 'several-answers' }],
  [tex`\boxed{2}. So \boxed{\frac{1}{2}`, { answer: null, reason: 'unclosed-box' }],
  [tex`\boxed{ }`, { answer: null, reason: 'empty' }],
  [tex`\boxed{2}. No wait, it's 3.`, { answer: null, reason: 'withdrawn' }],
])('strictly reads %s', (reply, expected) => expect(extractAnswer(reply)).toEqual(expected))

test('the line must be the last', () => {
  expect(extractAnswer('Answer: 5\nMore on that.', { format: 'line' }).answer).toBeNull()
  expect(extractAnswer('So the answer is 5 eggs.\nAnswer: 5', { format: 'line' }).answer).toBe('5')
})

test('the final number is never a fragment', () => {
  expect(extractAnswer('8 * 12 = 96 pens.', { format: 'number' }).answer).toBe('96')
  expect(extractAnswer('It is 3√2.', { format: 'number' })).toEqual({ answer: null, reason: 'not-a-number' })
})

test('a cut-off reply counts only if its answer is closed', () => {
  const cut = (reply: string) => extractAnswer(reply, { lenient: true, cutOff: true }).answer
  expect(['3 + 9 = 12', '#### 12', 'The answer is 12'].map(cut)).toEqual([null, null, null])
  expect([tex`\boxed{12} and th`, '#### 12\nTh', 'The answer is 12. Th'].map(cut)).toEqual(['12', '12', '12'])
})

test.each([
  ['text', 'Paris', 'Paris'],
  ['text', 'Yes. The trial had 40 patients.', 'Yes. The trial had 40 patients.'],
  ['text', 'It fits best.\nAnswer: B. Metformin', 'B. Metformin'],
  ['text', 'The answer is Dr. Who. He has 2 hearts.', 'Dr. Who'],
  ['text', 'It has a tower. Therefore, the city is Paris.', 'the city is Paris'],
  ['reply', tex`Dear Al, the answer is \boxed{5}.`, tex`Dear Al, the answer is \boxed{5}.`],
  ['reply', '<think>Plan.</think> Dear Al', 'Dear Al'],
] as const)('leniently reads the %s in %j', (kind, reply, answer) => {
  expect(extractAnswer(reply, { lenient: true, kind })).toEqual({ answer })
})

test('lenient gives whatever strict gives', () => {
  const piece = fc.constantFrom(
    ...tex`\boxed{|}|<answer>|</answer>|####|Answer:|the answer is|<think>|</think>|5|6|.|or|$|**|wait, it's`.split(
      '|',
    ),
    '\n',
  )
  fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 9 }),
      fc.constantFrom(...FORMATS),
      fc.constantFrom(...KINDS),
      fc.boolean(),
      (pieces, format, kind, cutOff) => {
        const [strict, lenient] = [false, true].map((lenient) =>
          extractAnswer(pieces.join(' '), { format, kind, cutOff, lenient }),
        )
        if (strict.answer !== null) expect(lenient).toEqual(strict)
        expect(lenient.answer).not.toBe('')
      },
    ),
    { seed: 3, numRuns: 3000 },
  )
})

test('the plugin provides the format and the instruction that its options name', async () => {
  const kernel = new Kernel(
    await resolvePlan({ plugins: [{ use: plugin, options: { format: 'tags', instruction: '' } }] }),
  )
  const extractor = await kernel.get('extractor')
  expect(extractor.instruction).toBe('')
  expect(extractor.extract({ text: '<answer>5</answer>', task: { id: 'a', prompt: '' } })).toEqual({ answer: '5' })
  await kernel.close()
})
