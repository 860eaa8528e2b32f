import { describe, expect, test } from 'vitest'
import { verifyMath } from '../src/index.js'

const tex = String.raw

/** Each row has the task's expression or equation, right answers and wrong ones. */
const tables = {
  derivative: [
    ['x^3 - 2x', ['3x^2 - 2', "f'(x) = 3x^2-2", tex`\frac{dy}{dx} = -2 + 3x^2`], ['3x^2', '3t^2 - 2', '3x^2 - 2 + C']],
    ['x', ['1'], [tex`\frac{d}{dx} x`, 'd/dx x', 'd/dx(x)', 'x']],
    [tex`f(t) = t\sin t`, [tex`\sin t + t\cos t`], [tex`\cos t`]],
    ['x^x', [tex`x^x(\ln x + 1)`, 'x^x (log(x) + 1)'], [tex`x \cdot x^{x-1}`]],
    [tex`\arctan(2x)`, [tex`\frac{2}{1+4x^2}`], [tex`\frac{1}{1+4x^2}`]],
    [tex`\sqrt{1-x^2}`, [tex`-\frac{x}{\sqrt{1-x^2}}`], [tex`\frac{x}{\sqrt{1-x^2}}`]],
    ['|x|', ['x/|x|', '|x|/x'], ['1']],
    ['a x^2 + 2^x', [tex`2ax + 2^x\ln 2`], ['2ax + x 2^{x-1}']],
  ],
  antiderivative: [
    [
      '2x',
      ['x^2', 'x^2 + C', 'x^2 + 7', '(x-1)(x+1) + K', 'F(x) = x^2 + C'],
      ['2', 'x^2 + Cx', tex`\int 2x\,dx`, 'x^2 + 1/0'],
    ],
    [tex`\sin x\cos x`, [tex`\frac{\sin^2 x}{2}`, tex`-\frac{\cos 2x}{4} + C`], [tex`\sin^2 x`]],
    ['1/x', [tex`\ln|x| + C`, tex`\ln|2x|`], [tex`\ln x`, '-1/x^2']],
    [tex`\ln x`, [tex`x\ln x - x`], [tex`x\ln x`]],
    [tex`\frac{1}{\sqrt{1-x^2}}`, [tex`\arcsin x`, tex`-\arccos x + C`], [tex`\arccos x`]],
    [tex`\sec x`, [tex`\ln|\sec x + \tan x| + C`], [tex`\sec x\tan x`]],
    ['1', ['x + C'], [tex`x + \lfloor x \rfloor`]],
  ],
  solve: [
    ['2x + 3 = 11', ['4', 'x = 4', tex`\{4\}`], ['2x + 3 = 11', '2x = 8', 'y = 4', '4, 5', 'no solution']],
    ['x^2 - 5x + 6 = 0', ['3, 2', 'x = 2 or x = 3', 'x_1 = 2, x_2 = 3'], ['2', '2, 2', '2, 3, 4', '(2, 3)']],
    [
      'x^2 = 2',
      [tex`\pm\sqrt2`],
      [tex`\sqrt2`, tex`\pm 1.41421356237309504880168872420969807856967187537694807317667973799`],
    ],
    ['x^2 + 1 = 0', ['no real solutions', tex`\emptyset`], [tex`\pm i`, '0']],
    ['(x-1)^2 (x+2) x = 0', ['1, -2, 0', '1, 1, -2, 0'], ['1, -2']],
    [tex`\frac{x^2-1}{x-1} = 2`, ['none'], ['1']],
    [tex`\frac1x + \frac{1}{x+1} = \frac56`, ['2, -3/5'], ['2']],
    [tex`\sqrt{x+2} = x`, ['2'], ['2, -1', '-1']],
    [tex`\sqrt{x+5} + \sqrt{x} = 5`, ['4'], ['9']],
    ['|2x - 1| = 5', ['3, -2'], ['3']],
    [tex`x^2 - 2\sqrt2 x + 1`, [tex`\sqrt2 \pm 1`], [tex`\pm\sqrt2 \pm 1`]],
    ['x^3 - 4x^2 - 25x + 100 = 0', ['5, 4, -5'], ['5, 4']],
    ['x^3 = 2', [tex`\sqrt[3]{2}`], ['1.26']],
    ['x^4 - 10x^2 + 1 = 0', [tex`\pm\sqrt2 \pm \sqrt3`], [tex`\sqrt2 \pm \sqrt3`]],
    ['(x - 1000)(x - 1001)(x - 1002) = 0', ['1000, 1001, 1002'], ['1000, 1001']],
  ],
  factor: [
    [
      'x^2 - 5x + 6',
      ['(x-2)(x-3)', '(3-x)(2-x)', 'x^2 - 5x + 6 = (x-3)(x-2)'],
      ['x^2 - 5x + 6', '1(x^2-5x+6)', 'x(x-5)+6', '(x+2)(x+3)', '(x-2)(x-1-2)'],
    ],
    ['2x^2 - 8', ['2(x-2)(x+2)', '-2(2-x)(x+2)'], ['(2x-4)(x+2)', '2(x^2-4)', '8(x/2-1)(x/2+1)']],
    ['x^4 - 16', ['(x^2+4)(x+2)(x-2)'], ['(x^2+4)(x^2-4)', '(x-2)(x+2)(x-2i)(x+2i)']],
    ['x^4 + 4', ['(x^2+2x+2)(x^2-2x+2)'], ['x^4 + 4']],
    ['x^4 + 1', ['x^4 + 1'], [tex`(x^2+\sqrt2x+1)(x^2-\sqrt2x+1)`]],
    ['x^3 + 2x^2 + x', ['x(x+1)^2', '(x+1)x(x+1)'], ['x(x^2+2x+1)', '(x^2+x)(x+1)']],
    ['x^6 - y^6', ['(x-y)(x+y)(x^2+xy+y^2)(x^2-xy+y^2)'], ['(x^3-y^3)(x^3+y^3)', '(x-y)(x+y)(x^4+x^2y^2+y^4)']],
    ['ab + 2a + 5b + 10', ['(a+5)(b+2)'], ['a(b+2) + 5(b+2)', 'ab + 2a + 5b + 10']],
    ['x^{12} - 1', ['(x-1)(x+1)(x^2+1)(x^2+x+1)(x^2-x+1)(x^4-x^2+1)'], ['(x-1)(x+1)(x^2+1)(x^8+x^4+1)']],
  ],
  simplify: [
    ['2(x+3) + 3x', ['5x + 6', '6 + 5x'], ['2(x+3) + 3x', '2x + 6 + 3x', '5x + 3']],
    [tex`\frac{x^2-1}{x^2+2x+1}`, [tex`\frac{x-1}{x+1}`], [tex`\frac{x^2-1}{(x+1)^2}`, tex`\frac{2x-2}{2x+2}`]],
    ['(x+1)(x+2)', ['x^2+3x+2'], ['(x+2)(x+1)']],
    [tex`\sqrt{50} + \sqrt8`, [tex`7\sqrt2`], [tex`\sqrt{98}`, tex`5\sqrt2 + 2\sqrt2`]],
    [tex`\frac{\sin 2x}{\sin x}`, [tex`2\cos x`], [tex`\frac{\sin(2x)}{\sin(x)}`]],
    [tex`\frac{6x^3y}{4xy^2}`, [tex`\frac{3x^2}{2y}`], [tex`\frac{6x^2}{4y}`, tex`\frac{3x^2y}{2y^2}`]],
  ],
}

const failing = (answers: string[], task: object, verdict: string) =>
  answers.map((answer) => ({ answer, ...verifyMath(answer, task) })).filter((result) => result.verdict !== verdict)

describe.each(Object.entries(tables))('%s', (check, rows) => {
  test.each(rows)('%s', (given, right, wrong) => {
    const task = { fields: { check, [check === 'solve' ? 'equation' : 'expression']: given } }
    expect(failing(right, task, 'accepted')).toEqual([])
    expect(failing(wrong, task, 'rejected')).toEqual([])
  })
})

test('solves over the complex numbers', () => {
  const task = { fields: { check: 'solve', equation: 'z^3 = 1', over: 'complex' } }
  expect(verifyMath(tex`1, \frac{-1 \pm i\sqrt3}{2}`, task).verdict).toBe('accepted')
  expect(verifyMath('1', task).reason).toBe('missing-solutions')
})

test('differentiates by the named variable', () => {
  const task = { fields: { check: 'derivative', expression: 'x^2 y^3', variable: 'y' } }
  expect([verifyMath('3x^2y^2', task).score, verifyMath('2xy^3', task).score]).toEqual([1, 0])
})

describe('countdown', () => {
  const tasks = [
    { fields: { nums: [3, 3, 8, 8], target: 24 } },
    { fields: { numbers: ['3', '3', '8', '8'], target: '24' }, reference: '24' },
    { reference: '{"numbers": [8, 3, 8, 3], "target": 24}' },
  ]
  test.each(tasks)('reads %j', (task) => {
    const right = ['8/(3-8/3)', '8 ÷ (3 − 8 ÷ 3) = 24', tex`\frac{8}{3-\frac{8}{3}}`]
    expect(failing(right, task, 'accepted')).toEqual([])
    expect(verifyMath('24', task).reason).toBe('wrong-numbers')
  })

  test.each([
    ['3 * 8', 'wrong-numbers'],
    ['3 * 8 * 3 / 3', 'wrong-numbers'],
    ['33 - 8 - 8/8', 'wrong-numbers'],
    ['3 * 8 + 3 / 8', 'mismatch'],
    ['3 + 3 + 8 + 8 = 24', 'mismatch'],
    ['3 * 8 + 3 // 8', 'unreadable'],
    [tex`3 * 8 + \lfloor 3/8 \rfloor`, 'forbidden-operation'],
    ['3^3 - 8 + 8', 'forbidden-operation'],
    ['8 * 8 / (3 - 3)', 'undefined'],
  ])('rejects %s', (answer, reason) => expect(verifyMath(answer, tasks[0]).reason).toBe(reason))
})

test.each([
  { check: 'derivative' },
  { check: 'derivative', expression: 'x +' },
  { check: 'derivative', expression: 'a b' },
  { check: 'solve', equation: 'x = x' },
  { check: 'solve', equation: tex`\sin x = 0` },
  { check: 'solve', equation: 'x = 1', over: 'integers' },
  { check: 'factor', expression: tex`\sin x` },
  { check: 'countdown', numbers: [1.5], target: 3 },
])('%j is unscorable, whatever the answer', (fields) => {
  for (const answer of ['1', '{'])
    expect(verifyMath(answer, { fields })).toMatchObject({ reason: 'bad-task', score: null })
})
