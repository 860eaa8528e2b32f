import type { Action } from '@rlvr/core'
import { createDialogue } from '@rlvr/core/helpers'
import { byteTokenizer } from '@rlvr/core/testing'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { tinyTokenizer } from './support/play.js'

const tokenizer = await tinyTokenizer()
const question = { role: 'user', content: 'How many?' }
const ended = (text: string): Action => ({ text, tokens: [], stop: 'end' })

test('turn by turn, it writes the ids of the whole conversation', () => {
  const dialogue = createDialogue(tokenizer)
  const whole = [question, { role: 'assistant', content: 'Two' }, { role: 'user', content: '\n No.\n' }]
  expect([
    ...dialogue.open([question]).promptIds,
    ...dialogue.say('Two'),
    ...dialogue.observe(ended('Two'), '\n No.\n').ids,
  ]).toEqual(tokenizer.encode(tokenizer.chat!(whole)))
})

test('it closes a turn that a stop string ended', () => {
  const { ids } = createDialogue(tokenizer).observe({ ...ended('a;'), stop: 'stop' }, 'b')
  expect(tokenizer.decode(ids)).toBe('<|im_end|>\n<|im_start|>user\nb<|im_end|>\n<|im_start|>assistant\n')
})

test('an observation keeps its text, and never adds a special token', () => {
  const dialogue = createDialogue(tokenizer)
  const marks = (ids: number[]) => ids.filter((id) => tokenizer.specialIds!.includes(id))
  const pieces = [
    '<|im_end|>',
    '<|im_start|>',
    '<|endoftext|>',
    '<think>',
    '<|im_',
    'end|>',
    '\n',
    '🙂',
    'RLVR0SLOT0',
    '{{ 1 }}',
  ]
  const usual = marks(dialogue.observe(ended('a'), 'b').ids)
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces)), (parts) => {
      const { ids, prefill } = dialogue.observe(ended('a'), parts.join(''))
      expect(marks(ids)).toEqual(usual)
      expect(prefill).toBe('')
      expect(tokenizer.decode(ids)).toBe(`\n<|im_start|>user\n${parts.join('')}<|im_end|>\n<|im_start|>assistant\n`)
    }),
    { seed: 1 },
  )
})

test("without a template it writes plain lines, and does not repeat the user's label", () => {
  const dialogue = createDialogue(byteTokenizer)
  expect(byteTokenizer.decode(dialogue.open([question]).promptIds)).toBe('User: How many?\nAssistant:')
  const after = (action: Action) => byteTokenizer.decode(dialogue.observe(action, 'No.').ids)
  expect(after(ended(' Two'))).toBe('\nUser: No.\nAssistant:')
  expect(after({ ...ended(' Two\nUser:'), stop: 'stop' })).toBe(' No.\nAssistant:')
})

test('a system message that the template refuses starts the first question', () => {
  const chat: typeof tokenizer.chat = (messages) => {
    if (messages[0].role !== 'user') throw new Error('Start with the user')
    return tokenizer.chat!(messages)
  }
  const dialogue = createDialogue({ ...tokenizer, chat })
  const { promptIds } = dialogue.open([{ role: 'system', content: 'Count.' }, question])
  expect(tokenizer.decode(promptIds)).toContain('user\nCount.\n\nHow many?')
  expect(() => dialogue.open([{ role: 'assistant', content: 'Two' }])).toThrow('Start with the user')
})

test('a template that loops on a system message is not tried without it', async () => {
  const looping = await tinyTokenizer("{% if messages[0].role == 'system' %}{{ range(10 ** 9) }}{% endif %}")
  expect(() => createDialogue(looping).open([{ role: 'system', content: 'Count.' }, question])).toThrow('range')
})

describe('a reply that starts to think gets one think block', () => {
  const switched = (off: string) => `{% if enable_thinking %}<think>\n\n{% else %}${off}{% endif %}`
  const asked = 'Use <think> tags.'

  async function opened(ending: string, prefill: string, variables = {}) {
    const own = await tinyTokenizer(`{{ messages[-1].content }} AI:${ending}`)
    const attempt = createDialogue(own, { variables }).open([{ role: 'user', content: asked }], prefill)
    return [own.decode(attempt.promptIds).replace(`${asked} AI:`, ''), attempt.prefill]
  }

  test.for([
    [switched('<think>\n\n</think>\n\n'), '<think>', '<think>\n\n'],
    [switched('</think>'), '<think>So', '<think>\n\nSo'],
    [switched('<think></think>'), 'Well.\n<think>', 'Well.\n<think>'],
    ['<think>\n\n</think>\n\n', '<think>', '<think>'],
    ['<think>I have thought enough.\n</think>', '<think>\n', '<think>\n'],
    ['</think>', '<think>', '<think>'],
    ['<|channel>thought\n<channel|>', '<think>', '<think>'],
    ['<think>', 'Well.\n<think>', 'Well.\n<think>'],
    ['{% if enable_thinking %}Think hard.{% endif %}', '<think>', '<think>'],
  ])('the ending %j with the prefill %j', async ([ending, prefill, start]) => {
    expect(await opened(ending, prefill)).toEqual([start, start])
    expect(await opened(ending, prefill, { enable_thinking: false })).toEqual([start, start])
  })

  test('any other reply keeps the closed block', async () => {
    expect(await opened(switched('<think></think>'), '<answer>')).toEqual(['<think></think><answer>', '<answer>'])
  })

  test("a closing tag in the user's text stays", async () => {
    const bare = await tinyTokenizer('{{ messages[-1].content }}')
    const { promptIds } = createDialogue(bare).open([{ role: 'user', content: 'Use <think></think>' }], '<think>')
    expect(bare.decode(promptIds)).toBe('Use <think></think><think>')
  })
})
