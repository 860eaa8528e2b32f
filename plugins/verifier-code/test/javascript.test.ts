import { testVerifier } from '@rlvr/core/testing'
import plugin from '@rlvr/plugin-verifier-code'
import { describe, expect, test } from 'vitest'
import { checker, fenced, JAVASCRIPT, statusesOf } from './support.js'

const verify = checker()
const { prompt, ...fields } = JAVASCRIPT
const reply = (answer: string, reason?: string) => ({
  answer,
  prompt: prompt as string,
  fields,
  ...(reason && { reason }),
})

testVerifier(plugin, {
  accepted: [
    '  return a + b\n}\n',
    'return twice(a + b) / 2',
    'const add = a + b\n  return add\n}',
    'return plus(a, b)\n}\nfunction plus(a, b) { return a + b }',
    'const add = (a, b) => a + b',
    `${prompt}  return a + b\n}`,
    `Here:\n${fenced('function add(a, b) { return twice(a + b) / 2 }\nconsole.log(add(1, 2))', 'js')}`,
    'export default function add(a, b) { return a + b }',
    'module.exports = { add: (a, b) => a + b }\nfunction add(a, b) { return a + b }',
    fenced('interface P { a: number }\nexport const add = (a: number, b: number): number => a + b', 'ts'),
  ].map((answer) => reply(answer)),
  rejected: [
    reply('}', 'wrong-answer'),
    reply('return a - b', 'wrong-answer'),
    reply('return a +', 'syntax-error'),
    reply('return null.x', 'runtime-error'),
    reply('return add(a, b)', 'runtime-error'),
  ],
  unscorable: [
    { answer: 'const f = () => 1', fields: { test: 'const testF = () => {}' }, reason: 'no-tests' },
    { answer: 'const f = () => 1', fields: { test: 'console.assert(1 === 1)' }, reason: 'bad-tests' },
    { answer: 'const f = () => 1', fields: { test: 'console.assert(f( === 1)' }, reason: 'bad-tests' },
    { answer: 'const f = () => 1', fields: { test: 'require("chai"); console.assert(f())' }, reason: 'bad-tests' },
  ],
  junk: true,
})

test.for([
  '[undefined, null, NaN, -0, Infinity, 2n ** 80n, "\\0\\ud800é"]',
  'new Map([[[1], new Set([2, "2"])], [3, { a: new Date(5), b: /x/g }]])',
  'JSON.parse(\'{"__proto__": 1, "length": 2}\')',
  'new Float64Array([1.5, 2])',
])('%s crosses both ways with its types', async (value) => {
  const test = `assert.deepStrictEqual(same(${value}), ${value}); assert.deepStrictEqual(own(), ${value})`
  expect((await verify(`const same = (x) => x, own = () => ${value}`, { test })).reason).toBe('passed')
})

test.for<[string, string, string, string]>([
  [
    'a changed argument',
    'const f = (x) => { x.sort() }',
    'const f = () => {}',
    'const x = [2, 1]; f(x); assert.deepEqual(x, [1, 2])',
  ],
  ['a callback', 'const f = (g) => g(2)', 'const f = () => 0', 'console.assert(f((x) => x + 1) === 3)'],
  ['a closure', 'const f = (a) => (b) => a + b', 'const f = () => () => 0', 'console.assert(f(1)(2) === 3)'],
  ['a generator', 'function* f() { yield 1 }', 'function* f() {}', 'assert.deepEqual([...f()], [1])'],
  [
    'a class',
    'class S { a = 1; has(x) { return x === this.a } }',
    'class S { has() {} }',
    'const s = new S(); assert(s.has(1) && s instanceof S)',
  ],
  [
    'an honest method',
    'const f = () => ({ includes: (x) => x === 5 })',
    'const f = () => ({ includes: () => false })',
    'assert(f().includes(5))',
  ],
  [
    'a static method',
    'class P { static find(n) { return n + 1 } }',
    'class P { static find(n) { return n } }',
    'assert(P.find(1) === 2)',
  ],
  [
    'an error',
    'const f = () => { throw new RangeError("x") }',
    'const f = () => null.x',
    'assert.throws(() => f(), RangeError)',
  ],
  [
    'a promise',
    'const f = () => new Promise((go) => setTimeout(go, 9e5, 1))',
    'const f = () => new Promise(() => {})',
    'f().then((x) => console.assert(x === 1))',
  ],
  [
    'tests that are never called',
    'const f = () => 1',
    'const f = () => 2',
    'const testF = () => { console.assert(f() === 1) }',
  ],
  [
    'a helper that asserts',
    'const f = () => 1',
    'const f = () => 2',
    'function eq(a, b) { if (a !== b) throw new Error() }\neq(f(), 1)',
  ],
  ['a loop', 'const f = (x) => x', 'const f = () => 3', '[1, 2, 3].forEach((x) => console.assert(f(x) === x))'],
  ['a swallowed failure', 'const f = () => 1', 'const f = () => 2', 'try { assert.equal(f(), 1) } catch {}'],
  [
    'imports',
    'export const f = () => 1',
    'export const f = () => 2',
    'import { equal } from "node:assert"\nimport { f } from "./solution.js"\nequal(f(), 1)',
  ],
  [
    "MultiPL-E's form",
    'const f = () => [1]',
    'const f = () => [2]',
    'const assert = require("node:assert");\nfunction test() { let candidate = f; assert.deepEqual(candidate(), [1]); }\ntest();',
  ],
  ['deep recursion', 'const f = (n) => n && 1 + f(n - 1)', 'const f = (n) => f(n)', 'console.assert(f(9000) === 9000)'],
])('handles %s', async ([, right, wrong, test]) => {
  expect(await verify(right, { test, language: 'js' })).toMatchObject({ verdict: 'accepted' })
  expect(await verify(wrong, { test, language: 'js' })).toMatchObject({ verdict: 'rejected' })
})

test('calls that name no language take the reply’s', async () => {
  const row = { entry_point: 'f', tests: [{ args: [1, 2], expected: [3, { a: 0.3 }] }] }
  expect((await verify('const f = async (a, b) => [a + b, { a: 0.1 + 0.2 }]', row)).reason).toBe('passed')
  expect((await verify(fenced('function f(a: number) { return ["3", { a: 0.3 }] }', 'ts'), row)).reason).toBe(
    'wrong-answer',
  )
})

describe('with partial credit', () => {
  const partial = checker({ partial: true, timeout: 0.5 })

  test('a test that hits a limit does not cost the later ones', async () => {
    const verdict = await partial('while (a === 1);\nreturn a + b', JAVASCRIPT)
    expect([verdict.score, statusesOf(verdict)]).toEqual([2 / 3, ['timeout', 'passed', 'passed']])
  })
})
