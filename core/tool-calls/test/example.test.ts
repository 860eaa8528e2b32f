import { expect, test } from 'vitest'
import { exampleOf } from '../src/index.js'

const taskWith = (roles: string[], name = 'find') => ({
  id: 'a',
  prompt: 'Where?',
  fields: {
    messages: [
      { role: roles[0], content: 'Where?' },
      { role: roles[1], tool_calls: [{ id: '1', function: { name, arguments: '{"id": 1}' } }] },
      { role: roles[2], tool_call_id: '1', content: 'Oslo' },
      { role: roles[1], content: 'In Oslo.' },
    ],
  },
})

test('roles are read in any case, and with spaces around them', () => {
  expect(exampleOf(taskWith(['User', ' Assistant ', 'TOOL']))).toMatchObject([
    { call: { name: 'find', arguments: { id: 1 } }, result: 'Oslo' },
    { text: 'In Oslo.' },
  ])
})

test('an unknown role or a call with no name is refused', () => {
  expect(() => exampleOf(taskWith(['user', 'assistant.', 'tool']))).toThrow('whose role is "assistant."')
  expect(() => exampleOf(taskWith(['user', 'assistant', 'tool'], ''))).toThrow('no "function.name"')
})
