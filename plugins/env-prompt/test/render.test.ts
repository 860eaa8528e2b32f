import type { Message, Task, Tokenizer } from '@rlvr/core'
import { byteTokenizer } from '@rlvr/core/testing'
import { expect, test } from 'vitest'
import { createRenderer } from '../src/render.js'
import { type PromptOptions, schema } from '../src/schema.js'

const plain: Tokenizer = {
  ...byteTokenizer,
  encode: (text, how) => byteTokenizer.encode(how?.addSpecial ? `<s>${text}` : text),
}
const chatting = (opening = ''): Tokenizer => ({
  ...plain,
  chat: (messages) => `<s>${messages.map(({ role, content }) => `[${role}]${content}`).join('')}[assistant]${opening}`,
})

function render(
  prompt: string | Message[],
  tokenizer: Tokenizer,
  options: Partial<PromptOptions> = {},
  more: Partial<Task> = {},
) {
  const defaults = { template: schema.properties.template.default, examples: [], prefill: '', stop: [], variables: {} }
  const { promptIds, ...rest } = createRenderer(
    tokenizer,
    { ...defaults, ...options },
    'Box it.',
  )({ id: '', prompt, ...more })
  return { text: tokenizer.decode(promptIds), ...rest }
}

test('a chat has one start token, and asks for the format once', () => {
  expect(render('2+2?', chatting()).text).toBe('<s>[user]2+2?\n\nBox it.[assistant]')
  expect(render('Box it. 2+2?', chatting()).text).toBe('<s>[user]Box it. 2+2?[assistant]')
})

test('a model without a template gets plain turns, its start token, and a stop at the next turn', () => {
  expect(render('2+2?', plain, { prefill: '<think>', system: 'Be brief.' })).toMatchObject({
    text: '<s>Be brief.\n\nUser: 2+2?\n\nBox it.\nAssistant: <think>',
    prefill: '<think>',
    stop: ['\nUser:'],
  })
})

test("examples follow the task's own system message, and context precedes the question", () => {
  const messages = [
    { role: 'system', content: 'Own.' },
    { role: 'user', content: 'Q' },
  ]
  const options = { system: 'Other.', template: '{context} {prompt}', examples: [{ prompt: 'E', reply: 'R' }] }
  expect(render(messages, chatting(), options, { context: 'C' }).text).toBe(
    '<s>[system]Own.[user]E[assistant]R[user]C Q[assistant]',
  )
  expect(messages).toHaveLength(2)
})

test('the request for the format can stand in the system message', () => {
  const options = { system: 'Solve. {instruction}', template: '{prompt}' }
  expect(render('Q', chatting(), options).text).toBe('<s>[system]Solve. Box it.[user]Q[assistant]')
})

test('placeholders in a task stay text', () => {
  expect(render('{instruction} $&', chatting(), { template: '{prompt}' }).text).toBe(
    '<s>[user]{instruction} $&[assistant]',
  )
})

test('a thinking tag that the template opens is the prefill, and is not doubled', () => {
  for (const prefill of ['', '<think>']) {
    expect(render('Q', chatting('<think>\n'), { prefill, template: '{prompt}' })).toMatchObject({
      text: '<s>[user]Q[assistant]<think>\n',
      prefill: '<think>\n',
    })
  }
})

test("a task that ends on the assistant's turn has begun the reply", () => {
  const messages = [
    { role: 'user', content: 'Q' },
    { role: 'assistant', content: 'So' },
  ]
  expect(render(messages, chatting(), { template: '{prompt}' })).toMatchObject({
    text: '<s>[user]Q[assistant]So',
    prefill: 'So',
  })
})

test("where the template refuses a system message, its text starts the user's", () => {
  const strict: Tokenizer = {
    ...plain,
    chat(messages) {
      if (messages[0]!.role === 'system') throw new Error('System role not supported')
      return chatting().chat!(messages)
    },
  }
  expect(render('Q', strict, { system: '{instruction}', template: '{prompt}' }).text).toBe(
    '<s>[user]Box it.\n\nQ[assistant]',
  )
})
