import { verifyText } from '@rlvr/plugin-verifier-text'
import { expect, test } from 'vitest'

const wanted = { intent: 'play', slots: { song: 'Help', year: 1965 }, tags: ['a'] }
const reference = JSON.stringify(wanted)

test.each<[unknown, number, object]>([
  [{ ...wanted, intent: 'stop' }, 3 / 4, { wrong: ['intent'] }],
  [{ ...wanted, slots: { song: 'Help', year: '1965' } }, 3 / 4, { wrong: ['slots.year'] }],
  [{ ...wanted, slots: { song: 'Help' } }, 3 / 4, { missing: ['slots.year'] }],
  [{ intent: 'play' }, 1 / 4, { missing: ['slots', 'tags'] }],
  [{ ...wanted, tags: ['a', 'b'], 'x.y': { a: 1, b: 2 } }, 4 / 7, { extra: ['tags[1]', '["x.y"]'] }],
  [{ ...wanted, tags: { 0: 'a' } }, 3 / 4, { wrong: ['tags'] }],
  [{}, 0, { missing: ['intent', 'slots', 'tags'] }],
  [[wanted], 0, { wrong: ['$'] }],
])('%j scores %d with partial credit, and names its faults', (value, score, paths) => {
  const details = { mode: 'json', wrong: [], missing: [], extra: [], ...paths }
  const answer = JSON.stringify(value)
  expect(verifyText(answer, reference)).toMatchObject({ verdict: 'rejected', score: 0, details })
  expect(verifyText(answer, reference, { partial: true })).toMatchObject({ verdict: 'rejected', score, details })
})

test('a value that breaks the schema has its fields compared too', () => {
  const verdict = verifyText('{"a": 1}', '{"a": 1, "b": 2}', { schema: { required: ['b'] }, partial: true })
  expect(verdict).toMatchObject({ reason: 'schema', score: 0.5, details: { missing: ['b'] } })
})
