import fc from 'fast-check'
import { expect, test } from 'vitest'
import { verifyMath } from '../src/index.js'

const settings = { seed: 7, numRuns: 80 }
const accepts = (answer: string, reference: string) => verifyMath(answer, reference).verdict === 'accepted'
const equals = (answer: string, reference: string) =>
  /^(?:exact|symbolic|numeric|unevaluated)$/.test(verifyMath(answer, reference).reason)

/** One formula, written as LaTeX, as plain text, and rearranged. */
type Formula = [latex: string, plain: string, rearranged: string]

const leaf = fc.oneof(
  fc.integer({ min: 1, max: 99 }).map((n): Formula => [`${n}`, `${n}.0`, `\\frac{${3 * n}}{3}`]),
  fc.integer({ min: 2, max: 30 }).map((n): Formula => [`\\sqrt{${4 * n}}`, `sqrt(${4 * n})`, `(2\\sqrt{${n}})`]),
  fc.constantFrom<Formula>(['x', 'x', 'x'], ['y', 'y', 'y'], ['\\pi', 'pi', 'π'], ['\\ln 8', 'ln(8)', '(3\\ln 2)']),
  fc.constant<Formula>(['\\sin(2x)', 'sin(2*x)', '(2\\sin x\\cos x)']),
)
const rules: ((a: Formula, b: Formula) => Formula)[] = [
  (a, b) => [`${a[0]} + ${b[0]}`, `(${a[1]} + ${b[1]})`, `(${b[2]} + ${a[2]})`],
  (a, b) => [`${a[0]} - (${b[0]})`, `(${a[1]} - ${b[1]})`, `(-${b[2]} + ${a[2]})`],
  (a, b) => [`\\left(${a[0]}\\right)(${b[0]})`, `(${a[1]}*${b[1]})`, `(${b[2]} \\cdot ${a[2]})`],
  (a, b) => [
    `\\frac{${a[0]}}{(${b[0]})^2 + 1}`,
    `(${a[1]}/(${b[1]}**2 + 1))`,
    `(${a[2]} \\times (1 + ${b[2]} * ${b[2]})^{-1})`,
  ],
  (a, b) => [`(${a[0]} + ${b[0]})^2`, `((${a[1]} + ${b[1]})^2)`, `({${a[2]}}^2 + 2 * ${a[2]} * ${b[2]} + {${b[2]}}^2)`],
]
const grow = (inner: fc.Arbitrary<Formula>) =>
  fc.oneof(
    inner,
    fc.tuple(fc.constantFrom(...rules), inner, inner).map(([rule, a, b]) => rule(a, b)),
  )
const formula = grow(grow(leaf))

test('a formula equals its rewritings, in either role', () => {
  fc.assert(
    fc.property(formula, ([latex, plain, rearranged]) => {
      expect([equals(plain, latex), equals(rearranged, latex), equals(latex, rearranged)]).toEqual([true, true, true])
    }),
    settings,
  )
})

test('a formula differs from its perturbations, however small', () => {
  const nudge = fc.constantFrom(
    '1',
    '10^{-12}',
    '10^{-70}',
    'e^{-300}',
    '\\frac{x}{10^{45}}',
    '|x| - x',
    '\\sin(10^{-60})',
  )
  fc.assert(
    fc.property(formula, nudge, ([latex, , rearranged], extra) => {
      expect(equals(`${rearranged} + ${extra}`, latex)).toBe(false)
      expect(equals(latex, `${rearranged} + ${extra}`)).toBe(false)
    }),
    settings,
  )
})

test('integers of any size match only themselves, with or without separators', () => {
  fc.assert(
    fc.property(fc.bigInt({ min: -(10n ** 60n), max: 10n ** 60n }), (n) => {
      expect(accepts(n.toLocaleString('en-US'), String(n))).toBe(true)
      expect(accepts((n + 1n).toLocaleString('en-US'), String(n))).toBe(false)
    }),
    settings,
  )
})

test('a number matches itself however it is written, and not with another digit or sign', () => {
  const frames = fc.constantFrom('#', '$#$', '\\mathbf{#}', 'x = #', '# \\text{ cm}', '# (hats)', '#€')
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 10 ** 9 }), fc.nat(9), frames, frames, (cents, place, ours, theirs) => {
      const spellings = (n: number) => [
        (n / 100).toFixed(2),
        (n / 100).toLocaleString('en-US'),
        `${n}e-2`,
        (n / 100).toFixed(4),
      ]
      const reference = theirs.replace('#', () => spellings(cents)[place % 2])
      const verdicts = (n: number) =>
        spellings(n).map((text) =>
          accepts(
            ours.replace('#', () => text),
            reference,
          ),
        )
      fc.pre(![ours + theirs, theirs + ours].some((both) => /cm.*€/.test(both)))
      expect(verdicts(cents)).not.toContain(false)
      expect([...verdicts(-cents), ...verdicts(cents + 10 ** place)]).not.toContain(true)
    }),
    settings,
  )
})

test('order matters in a tuple and not in a list', () => {
  const items = fc.uniqueArray(fc.integer({ min: -999, max: 999 }), { minLength: 2, maxLength: 6 })
  fc.assert(
    fc.property(items, fc.constantFrom(',', ', '), (list, comma) => {
      const [given, reversed] = [list.join(', '), list.toReversed().join(comma)]
      expect(accepts(reversed, given)).toBe(true)
      expect(accepts(`(${reversed})`, `(${given})`)).toBe(false)
      expect(accepts(list.slice(1).join(comma), given)).toBe(false)
    }),
    settings,
  )
})

test('an inequality equals its interval, and no other', () => {
  const ends = fc.tuple(fc.integer({ min: -50, max: 50 }), fc.integer({ min: 1, max: 50 }), fc.boolean(), fc.boolean())
  fc.assert(
    fc.property(ends, ([low, width, closedLow, closedHigh]) => {
      const interval = `${closedLow ? '[' : '('}${low}, ${low + width}${closedHigh ? ']' : ')'}`
      const chain = (a: boolean, b: boolean) => `${low + width} ${b ? '\\ge' : '>'} t ${a ? '\\ge' : '>'} ${low}`
      expect(accepts(chain(closedLow, closedHigh), interval)).toBe(true)
      expect(accepts(chain(!closedLow, closedHigh), interval)).toBe(false)
      expect(accepts(interval, chain(closedLow, !closedHigh))).toBe(false)
    }),
    settings,
  )
})

test('an equation built from its roots has those solutions, and no others', () => {
  const roots = fc.uniqueArray(fc.integer({ min: -7, max: 7 }), { minLength: 1, maxLength: 4 })
  fc.assert(
    fc.property(roots, fc.integer({ min: 1, max: 9 }), (list, k) => {
      const equation = `${list.map((root) => `(x - (${root}))`).join('')}(x^2 + ${k})(x^2 - ${k * k + 1}) = 0`
      const reason = (answers: unknown[]) =>
        verifyMath(answers.join(', '), { fields: { check: 'solve', equation } }).reason
      const surds = `\\pm\\sqrt{${k * k + 1}}`
      expect(reason([...list, surds])).toBe('numeric')
      expect(reason([...list.slice(1), surds])).toBe('missing-solutions')
    }),
    { ...settings, numRuns: 30 },
  )
})
