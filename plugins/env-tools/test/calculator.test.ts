import fc from 'fast-check'
import { expect, test } from 'vitest'
import { calculate } from '../src/calculator.js'

test.for([
  ['2 + 3 * 4', '14'],
  ['10 - 4 - 3', '3'],
  ['-2^2', '-4'],
  ['2**-1', '0.5'],
  ['2^3^2', '512'],
  ['0.1 + 0.2', '0.3'],
  ['floor(1/3*3)', '1'],
  ['1/3*3 - 1', '0'],
  ['2/3', '0.666666666666667'],
  ['2^100 + 1', '1267650600228229401496703205377'],
  ['(10^20 + 1) / 2', '50000000000000000000.5'],
  ['-7 % 3', '2'],
  ['6 × 7 ÷ 2 − 1', '20'],
  ['sqrt(2)^2', '2'],
  ['sin(pi)', '0'],
  ['ln(e) + max(1, 5!, 3)', '121'],
  ['10^100', '1e+100'],
])('%s = %s', ([expression, value]) => expect(calculate(expression)).toBe(value))

test.for([
  ['1/0', /division by zero/],
  ['sqrt(-1)', /undefined/],
  ['tan(pi/2)', /undefined/],
  ['9^9^9', /above 1e300/],
  ['7^100 % 10', /below 1e56/],
  ['1,000 + 1', /unexpected ","/],
  ['2 3', /unexpected "3"/],
  ['(1 + ', /ends too soon/],
  ['process.exit(1)', /unexpected "process"/],
  ['constructor(1)', /unexpected "constructor"/],
  [`${'('.repeat(40)}1${')'.repeat(40)}`, /nest 32 deep/],
  ['1+'.repeat(300), /500 characters/],
] as const)('%s is refused', ([expression, message]) => expect(() => calculate(expression)).toThrow(message))

test('it agrees with BigInt', () => {
  const whole = fc.bigInt(-(10n ** 25n), 10n ** 25n)
  const property = fc.property(whole, whole, whole, (a, b, c) => calculate(`${a} * ${b} - ${c}`) === String(a * b - c))
  fc.assert(property, { seed: 1 })
})
