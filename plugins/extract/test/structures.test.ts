import { describe, expect, test } from 'vitest'
import { createExtractor, type ExtractOptions, extractAnswer } from '../src/index.js'

const fenced = (text: string, tag = '') => `\`\`\`${tag}\n${text}\n\`\`\``
const value = '{"a": [1, "}"]}'

/** The answer, or the reason after a "!". */
function read(text: string, options: ExtractOptions): string {
  const found = extractAnswer(text, options)
  return found.answer ?? `!${found.reason}`
}

describe.each(['math', 'text', 'reply'] as const)('for the kind %s', (kind) => {
  test.each<[ExtractOptions['format'], string, string, boolean?]>([
    ['whole', ' play music \n', 'play music'],
    ['whole', '<think>7?</think>\n42<|im_end|>', '42'],
    ['whole', '<think>42', '!unfinished-thinking'],
    ['whole', ' ', '!empty'],
    ['whole', '42', '!cut-off', true],
    ['json', value, value],
    ['json', '42', '42'],
    ['json', '42', '!cut-off', true],
    ['json', fenced('"a"', 'json'), '"a"'],
    ['json', `Here [as asked]:\n${fenced(value, 'json')}\nDone.`, value],
    ['json', `It is ${value}, I think`, value, true],
    ['json', `${value}\n${value}`, value],
    ['json', `${value} or {"a": 2}`, '!several-answers'],
    ['json', `${fenced(value)} or {"a": 2}`, '!several-answers'],
    ['json', `${value} or {"a": `, '!cut-off', true],
    ['json', `{"b": ${value},}`, '!not-json'],
    ['json', `{"b": ${value}`, '!not-json'],
    ['json', '['.repeat(100_000), '!not-json'],
    ['block', `So:\n${fenced('SELECT 1', 'sql')}\nDone.`, 'SELECT 1'],
    ['block', `${fenced('a', 'c++')}\nAnd so`, 'a', true],
    ['block', 'So ```42```.', '42'],
    ['block', '~~~py\r\na\r\n~~~', 'a'],
    ['block', `${fenced('a')}\n${fenced('a', 'text')}`, 'a'],
    ['block', `${fenced('a')}\n${fenced('b')}`, '!several-answers'],
    ['block', '```sql\nSELECT 1', '!unclosed-block'],
    ['block', '```sql\nSELECT 1', '!cut-off', true],
  ])('%s, case %#, is read alike strictly and leniently', (...[format, text, answer, cutOff]) => {
    expect([false, true].map((lenient) => read(text, { format, kind, cutOff, lenient }))).toEqual([answer, answer])
  })

  test.each(['whole', 'json', 'block'] as const)('%s reads what it writes', (format) => {
    for (const answer of ['42', value, '"a ``` b"'])
      expect(read(createExtractor({ format }).write(answer), { format, kind })).toBe(answer)
  })
})

test.each<[ExtractOptions, string, string, string]>([
  [{ format: 'whole', kind: 'math' }, 'She has 18 eggs.', 'She has 18 eggs.', '18'],
  [{ format: 'whole', kind: 'text' }, 'Answer: Paris', 'Answer: Paris', 'Paris'],
  [{ format: 'json', kind: 'math' }, 'So \\boxed{18}', '!no-answer', '18'],
  [{ format: 'block', kind: 'reply' }, 'SELECT 1', '!no-answer', 'SELECT 1'],
])('%j of "%s" is "%s", and leniently "%s"', (options, text, strict, lenient) => {
  expect([read(text, options), read(text, { ...options, lenient: true })]).toEqual([strict, lenient])
})
