import { testVerifier } from '@rlvr/core/testing'
import { describe, expect, test } from 'vitest'
import math, { verifyMath } from '../src/index.js'

const tex = String.raw

testVerifier(math, {
  accepted: [
    { answer: '0.5', reference: '1/2', reason: 'exact' },
    { answer: tex`\sqrt{12}`, reference: tex`2\sqrt3`, reason: 'symbolic' },
    { answer: tex`2\sin x\cos x`, reference: tex`\sin 2x`, reason: 'numeric' },
    { answer: '6/8', reference: '0.75' },
    { answer: '3.14', reference: tex`\pi`, fields: { tolerance: 0.001 } },
  ],
  rejected: [
    { answer: '41', reference: '42', reason: 'mismatch' },
    { answer: '41 or 42', reference: '42', reason: 'several-answers' },
    { answer: 'process.exit(42)', reference: '42', reason: 'unreadable' },
    { answer: 'constructor', reference: '42' },
    { answer: '1', reference: tex`\int_0^1 dx`, reason: 'other-text' },
    { answer: '1/0', reference: '42', reason: 'undefined' },
    { answer: '9^{9^{9^9}}', reference: '42', reason: 'too-complex' },
    { answer: '1000000!', reference: '42', reason: 'too-complex' },
    { answer: `${'{'.repeat(10_000)}42${'}'.repeat(10_000)}`, reference: '42', reason: 'too-complex' },
    { answer: '12*7', reference: '84', reason: 'unevaluated' },
    { answer: '6/8', reference: '0.75', fields: { simplest: true }, reason: 'not-simplest' },
  ],
  unscorable: [
    ...['', ' ', '1/0', tex`\frac{1}{2`, '\frac{1}{2}', '2 \times 3', tex`So it is \boxed{}`, '???'].map(
      (reference) => ({
        answer: '1',
        reference,
        reason: 'bad-reference',
      }),
    ),
    { answer: '1', reference: 'She buys some apples and then she sells all but one of them.', reason: 'bad-reference' },
    { answer: '1', reason: 'bad-reference' },
    { answer: '1', reference: '1', fields: { tolerance: 2 }, reason: 'bad-task' },
  ],
  junk: true,
})

testVerifier(math, {
  options: { tolerance: 0.01, logBase: 'e' },
  accepted: [
    { answer: '9.1', reference: tex`\sqrt{83}` },
    { answer: '(0.333, 1.41)', reference: tex`(1/3, \sqrt2)` },
    { answer: tex`\log 2`, reference: tex`\ln 2` },
  ],
  rejected: [
    { answer: '9', reference: tex`\sqrt{83}` },
    { answer: '1e-30', reference: '2e-30' },
    { answer: '1e-30', reference: '0' },
  ],
})

test('only the numeric stage is less than sure', () => {
  expect(verifyMath('2(x+1)', '2x+2')).toMatchObject({ confidence: 1, details: { stage: 'symbolic' } })
  expect(verifyMath(tex`\tan x`, tex`\sin x`)).toMatchObject({ confidence: 0.999, details: { stage: 'numeric' } })
})

test('the default export verifies with no kernel', () => {
  expect(math.verify({ answer: '1/2', task: { id: 'a', prompt: '', reference: '0.5' } }).verdict).toBe('accepted')
})

describe('simplest form', () => {
  test.each([
    [
      '84',
      ['84', '84.0', '12*7 = 84', 'x = 84', '84 apples', '$84'],
      [
        '12*7',
        '80+4',
        '168/2',
        '84/1',
        '--84',
        '84+0',
        '84^1',
        tex`\sqrt{7056}`,
        '|-84|',
        tex`\binom{9}{3}`,
        '12(7)',
        '84 = 12*7',
        '84 or 12*7',
        tex`\{12*7\}`,
        '8.4*10^1',
        '7 dozen',
      ],
    ],
    ['-3/4', ['-0.75', tex`-\frac34`, tex`\frac{-3}{4}`, '-75%'], ['-6/8', '3/-4', '1/4 - 1', '-1.5/2', '-3*1/4']],
    ['3/2', ['1 1/2', '1.5'], ['1 2/4', '1 + 1/2', tex`\frac{1}{2/3}`]],
    ['120', ['120'], ['5!', tex`\sum_{k=1}^{15} k`]],
    [
      tex`2\sqrt3`,
      [tex`\sqrt3 \cdot 2`],
      [tex`\sqrt{12}`, tex`\frac{6}{\sqrt3}`, tex`\sqrt3+\sqrt3`, tex`\sqrt2\sqrt6`, tex`2\tan 60^\circ`],
    ],
    [tex`\frac{1+\sqrt5}{2}`, [tex`\frac12+\frac{\sqrt5}{2}`], [tex`\frac{2+2\sqrt5}{4}`]],
    [tex`\frac{3\pi}{4}`, [tex`\frac34\pi`], [tex`\frac{6\pi}{8}`, tex`\pi - \frac\pi4`]],
    ['2^{100}', ['2^100', String(2n ** 100n)], ['4^{50}', tex`2^{50} \cdot 2^{50}`]],
    ['5x+6', ['6+5x'], ['2x+3x+6', '2(x+3)+3x', tex`\frac{5x^2+6x}{x}`]],
    ['x^5', ['x^{5}'], ['x^2 x^3', 'x^{2+3}']],
    ['x = 3', ['3', '3 = x'], ['2x = 6']],
    ['x > 3', ['(3, \\infty)', '3 < x'], ['2x > 6', 'x > 6/2']],
    ['(1, 2)', ['x=1, y=2'], ['(1, 1+1)']],
    ['2:3', ['2 : 3'], ['4:6']],
    ['-1+2i', ['2i-1'], ['i^2+2i', 'i(2+i)*1']],
  ])('%s', (reference, right, wrong) => {
    const reasons = (answers: string[]) =>
      answers.map((answer) => [answer, verifyMath(answer, reference, { simplest: true })])
    for (const [answer, verdict] of reasons(right)) expect(verdict, answer).toMatchObject({ verdict: 'accepted' })
    for (const [answer, verdict] of reasons(wrong)) expect(verdict, answer).toMatchObject({ reason: 'not-simplest' })
  })

  test("a task's field overrides the option", () => {
    expect(verifyMath('6/8', { reference: '3/4', fields: { simplest: false } }, { simplest: true }).score).toBe(1)
  })
})
