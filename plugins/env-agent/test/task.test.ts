import { expect, test } from 'vitest'
import { visiblePart } from '../src/task.js'

const task = { id: 'one', prompt: 'Q', context: 'C', domain: 'D' }
const telling = [
  'answer',
  'Final Answer',
  'solution',
  'completion',
  'messages',
  'calls',
  'aliases',
  'ground_truth',
  'expected_output',
  'label',
  'test_list',
  'gold_sql',
]

test('an agent gets the task with no reference, and no column that gives it away', () => {
  const fields = {
    ...Object.fromEntries(telling.map((name) => [name, 'secret'])),
    picks: ['secret'],
    extra_info: { answer: 'secret', shop: 'Oslo' },
    user_preferences: ['tea'],
  }
  expect(visiblePart({ ...task, reference: '["secret"]', fields })).toEqual({
    ...task,
    fields: { extra_info: { shop: 'Oslo' }, user_preferences: ['tea'] },
  })
})

test('the option "fields" names the columns instead', () => {
  const fields = { target: { city: 'Oslo' }, shop: 1 }
  const visible = visiblePart({ ...task, reference: '42', fields }, ['target'])
  expect(visible).toEqual({ ...task, fields: { target: fields.target } })
  expect(visible.fields!.target).not.toBe(fields.target)
})
