import { expect, test } from 'vitest'
import { BadTask, boxesIn, parseJson } from '../src/index.js'

const OPENING = /\\boxed(?:\{| (\d+))/g

test.each([
  ['none', []],
  [String.raw`\boxed{\frac{1}{2}} and \boxed{}`, [String.raw`\frac{1}{2}`, '']],
  [String.raw`\boxed{\{1\}} \boxed{\}}`, [String.raw`\{1\}`, String.raw`\}`]],
  [String.raw`\boxed{\boxed{1}}`, [String.raw`\boxed{1}`]],
  [String.raw`\boxed 12, \boxed{3}`, ['12', '3']],
  [String.raw`\boxed{1} \boxed{{2} \boxed{3}`, ['1', undefined]],
])('the boxes of %s', (text, contents) => {
  expect([...boxesIn(text, OPENING)].map(({ content }) => content)).toEqual(contents)
})

test('a box spans its command and its braces', () => {
  expect([...boxesIn(String.raw`So \boxed{1}.`, OPENING)]).toEqual([{ start: 3, end: 12, content: '1' }])
})

test('only text that is not JSON parses as undefined', () => {
  expect(['null', '[1]', '', '{a: 1}'].map(parseJson)).toEqual([null, [1], undefined, undefined])
})

test('a bad task is unscorable, with its problem', () => {
  expect(new BadTask('no-reference', 'Add one.').verdict({ mode: 'exact' })).toMatchObject({
    verdict: 'unscorable',
    reason: 'no-reference',
    details: { mode: 'exact', problem: 'Add one.' },
  })
})
