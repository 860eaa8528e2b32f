import type { Json } from '@rlvr/core'
import { demonstrations } from '@rlvr/plugin-sft'
import { expect, test } from 'vitest'
import { tinyTokenizer } from '../../../test/support/play.js'
import { QWEN_TOOLS } from '../../../test/support/tool-templates.js'
import type { Agent } from '../src/index.js'
import { chat, playAgent, shortTextsOf, textsOf, user } from './support.js'

const parameters = { type: 'object', properties: { a: { type: 'number' } }, required: ['a'] }
const tools = [{ type: 'function', function: { name: 'double', description: 'Doubles.', parameters } }]
const call = (id: string, a: number, name = 'double') => ({
  id,
  type: 'function',
  function: { name, arguments: `{"a":${a}}` },
})
const messages = [
  { role: 'system', content: 'Not the agent’s.' },
  user('Q'),
  { role: 'assistant', content: null, tool_calls: [call('x', 20), call('y', 1)] },
  { role: 'tool', tool_call_id: 'y', content: '2' },
  { role: 'tool', tool_call_id: 'x', content: [{ type: 'text', text: '40' }] },
  { role: 'assistant', content: '42' },
]

function teach(fields: Record<string, Json>, more: object = {}, request: object = { tools }) {
  const agent: Agent = async (input) => {
    await chat(input, [{ role: 'system', content: 'Mine.' }, user('Q')], request)
    throw new Error('The agent gets no reply, so none of its tools runs.')
  }
  return playAgent({ agent }, undefined, { task: { fields }, plugins: [demonstrations], ...more })
}

test.for([messages, JSON.stringify(messages)])("an example is taught after the agent's own prompt", async (given) => {
  const { episode, verdict } = await teach({ messages: given })
  expect(shortTextsOf(episode)).toEqual([
    '[system]Mine.\n\nTo use a tool, write its tags and wait for the <result>. The tools:\n<double>{"a": number}</double>: Doubles.' +
      '[user]Q[assistant]«<double>{"a": 20}</double>»[user]<result>40</result>' +
      '[assistant]«<double>{"a": 1}</double>»[user]<result>2</result>[assistant]«42»',
  ])
  expect(verdict.verdict).toBe('accepted')
})

test("a template's own syntax is taught where it has one", async () => {
  const tokenizer = await tinyTokenizer(QWEN_TOOLS)
  const texts = textsOf((await teach({ messages }, { tokenizer })).episode, tokenizer)
  expect(texts).toEqual([
    expect.stringMatching(/«<tool_call>\n\{"name": "double", "arguments": \{"a": 20\}\}.*40.*«42/s),
  ])
})

test('a forced call is taught from where its prefill ends, and an example may end with it', async () => {
  const { trained } = await teach({ messages: messages.slice(0, 3) }, {}, { tools, tool_choice: 'required' })
  expect(trained).toEqual([' 20}</double>'])
})

test('an agent with no tools is taught the reference', async () => {
  expect((await teach({}, {}, {})).trained).toEqual(['42<|im_end|>'])
})

test.for<[Record<string, Json>, RegExp]>([
  [{}, /no demonstration.*plugin-sft#conversations/],
  [{ messages: 'hello' }, /"messages" of the task "task" is not a list/],
  [{ messages: [{ role: 'assistant', tool_calls: [call('x', 1, 'halve')] }] }, /calls "halve".*Its tools are: double/],
  [{ messages: messages.filter((_, at) => at !== 3) }, /no result for its call of "double"/],
  [
    { messages: [...messages.slice(0, 3), { role: 'tool', tool_call_id: 'z', content: '' }] },
    /result that follows no call/,
  ],
  [
    { messages: [{ role: 'assistant', tool_calls: [{ function: { name: 'double', arguments: '{a' } }] }] },
    /no JSON object/,
  ],
])('a wrong example is refused by name: %#', ([fields, message]) => expect(teach(fields)).rejects.toThrow(message))
