// The parts of the page that need no browser.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createRandom } from '@rlvr/core'
import type { Finding, StoredScore } from '@rlvr/run'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { smoothed } from '../page/figures.js'
import { segmentsOf } from '../page/formulas.js'
import { valueAt } from '../page/json-paths.js'
import { readingOf } from '../page/reading.js'
import { wordsFor } from '../page/reasons.js'
import { termsOf } from '../page/terms.js'
import { changeOf } from '../src/cases.js'

const steps = Array.from({ length: 30 }, (_, at) => at + 1)
const flat = (value: number) => steps.map(() => value)
const rising = steps.map((step) => step / 40 + (step % 2) / 20)

interface Given {
  columns?: Record<string, number[]>
  evaluations?: Partial<StoredScore>[]
  findings?: Partial<Finding>[]
  stages?: { name: string; step: number }[]
}

const titleOf = ({ columns, evaluations = [], findings, stages = [] }: Given): string =>
  readingOf({
    table: { steps, stages, problems: [], columns: { usefulGroups: flat(0.6), loss: flat(0), ...columns } },
    evaluations,
    audit: findings ? { findings, tooEarly: false } : null,
  }).title

const gain = (strictGainLow: number, strictGainHigh: number, lenientGainLow = strictGainLow, step = 30) => [
  { split: 'test', when: 'after', step, n: 9, metrics: { strictGainLow, strictGainHigh, lenientGainLow } },
]
const validation = (strictLow: number, strictHigh: number) => ({
  split: 'validation',
  strict: 0,
  metrics: { strictLow, strictHigh },
})

test.for<[string, Given]>([
  ['Learning', { columns: { accuracy: rising } }],
  ['Learning', { columns: { reward: rising } }],
  ['Learning', { evaluations: gain(0.1, 0.3), findings: [{ kind: 'cut-off', severity: 'warning' }] }],
  ['Learning', { evaluations: [validation(0.1, 0.2), validation(0.3, 0.4)] }],
  ['Learning the format', { evaluations: gain(0.1, 0.3, -0.05) }],
  [
    'No better than a guess',
    { evaluations: [{ ...gain(0.1, 0.3)[0], strict: 0.5, constant: { answer: 'a', score: 0.5 } }] },
  ],
  ['No clear gain', { columns: { accuracy: rising }, evaluations: gain(-0.1, 0.3) }],
  ['Getting worse', { columns: { accuracy: rising }, evaluations: gain(-0.3, -0.1) }],
  ['Getting worse', { columns: { accuracy: rising.toReversed() } }],
  ['No clear trend', { columns: { accuracy: flat(0.3) }, evaluations: gain(0.1, 0.3, 0.1, 20) }],
  ['No clear trend', { columns: { accuracy: flat(0.3) }, evaluations: [validation(0.1, 0.35), validation(0.3, 0.4)] }],
  ['Stuck', { columns: { accuracy: flat(0), usefulGroups: flat(0) } }],
  ['Learning', { columns: { accuracy: rising, usefulGroups: flat(0), valueLoss: flat(1) } }],
  ['Nothing left to learn', { columns: { accuracy: flat(1), usefulGroups: flat(0) } }],
  ['Too early to tell', { columns: { accuracy: rising }, stages: [{ name: 'second', step: 28 }] }],
  ['May be cheating', { evaluations: gain(0.1, 0.3), findings: [{ kind: 'hedging', severity: 'critical' }] }],
  ['Needs attention', { findings: [{ kind: 'a-new-kind', severity: 'critical' }] }],
])('%s (%#)', ([title, given]) => expect(titleOf(given)).toBe(title))

test('noise seldom passes for a trend', () => {
  const random = createRandom(1)
  const titles = Array.from({ length: 500 }, () => titleOf({ columns: { accuracy: steps.map(() => random.next()) } }))
  expect(titles.filter((title) => title !== 'No clear trend').length).toBeLessThan(10)
})

test('smoothing is centred, and keeps gaps', () => {
  expect(smoothed([0, 3, 6, null, 12], 1)).toEqual([1.5, 3, 4.5, null, 12])
})

test.for<[string, string[]]>([
  ['So $x^2$ and $$y$$.', ['x^2', 'y']],
  ['\\(a\\) or \\[b\n\\]', ['a', 'b\n']],
  ['It is \\boxed{\\frac{1}{2}}, or $\\boxed{3}$', ['\\boxed{\\frac{1}{2}}', '\\boxed{3}']],
  ['She has $5, spends $2.50 and keeps $2.50.', []],
  ['$5-$3=$2', []],
  ['4$ or 5$', []],
  ['He earns $40 an hour and spends 5$.', []],
  ['From $3 to 4$, or $2.5k per 1$', []],
  ['$2 x$, $\\triangle ABC$ and $5 \\text{ red cars}$', ['2 x', '\\triangle ABC', '5 \\text{ red cars}']],
  ['Cut off at \\boxed{1 and $x', []],
  ['```sh\necho $a$b$\n``` and `$x$`', []],
])('the formulas in %j', ([text, formulas]) => {
  expect(segmentsOf(text).flatMap((segment) => ('tex' in segment ? [segment.tex] : []))).toEqual(formulas)
})

test('no text is lost between the formulas', () => {
  const texts = fc.string({
    unit: fc.constantFrom('$', '\\', '(', ')', '\\boxed{', '{', '}', 'x', ' ', '`'),
    maxLength: 30,
  })
  const whole = (text: string) => segmentsOf(text).reduce((all, segment) => all + segment.text, '') === text
  fc.assert(fc.property(texts, whole), { seed: 1, numRuns: 1000 })
})

test('every reason code of a built-in plugin has words', () => {
  const sources = readdirSync(join(root, 'plugins')).flatMap((name) => {
    const folder = join(root, 'plugins', name, 'src')
    const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.ts'))
    return files.map((file) => readFileSync(join(folder, file), 'utf8'))
  })
  const codes = [...sources.join().matchAll(/\b(?:accepted|rejected|unscorable|BadTask)\(\s*'([a-z]+(?:-[a-z]+)*)'/g)]
  expect(codes.length).toBeGreaterThan(50)
  expect([...new Set(codes.map(([, code]) => code))].filter((code) => !wordsFor(code))).toEqual([])
  expect([wordsFor('judge-failed: 503'), wordsFor('It rhymes'), wordsFor('constructor')]).toEqual([
    'The judge failed',
    undefined,
    undefined,
  ])
})

test.for([
  [{ total: 0.05, parts: { accuracy: 0, format: 1 } }, ['accuracy 0', 'format 1 × 0.05']],
  [{ total: 0.5, parts: { accuracy: 1 } }, ['accuracy 1', 'adjustment −0.5']],
  [
    { total: 0, parts: { style: 0 }, metadata: { style: { shutBy: 'accuracy' } } },
    ['style – not measured: gated by accuracy'],
  ],
  [{ total: -1, parts: { style: -1 }, metadata: { style: { error: 'boom' } } }, ['style −1 failed: boom']],
  [{ total: 0, parts: {}, metadata: { judge: { unscorable: 'down' }, nll: 2 } }, ['judge – unscorable: down']],
])('the reward %j adds up', ([reward, terms]) => {
  expect(termsOf(reward, { format: 0.05 }).map(({ text, note }) => [text, note ?? []].flat().join(' '))).toEqual(terms)
})

test("the JSON verifier's paths lead to their values", () => {
  const json = '{"a": {"b c": [1, {"d": null}]}, "e": "x"}'
  const paths = ['a["b c"][0]', 'a["b c"][1].d', 'e', 'f.g', '$']
  expect(paths.map((path) => valueAt(json, path))).toEqual([
    '1',
    'null',
    '"x"',
    undefined,
    JSON.stringify(JSON.parse(json)),
  ])
  expect([valueAt(`Here:\n\`\`\`json\n${json}\n\`\`\``, 'e'), valueAt('{', 'e')]).toEqual(['"x"', undefined])
})

test.for([
  [[true, false], [true, true], 'fixed'],
  [[true, true], [true, false], 'newly-wrong'],
  [[true, false], [false, true], 'still-wrong'],
  [[true, null], [true], 'still-right'],
  [[null], [true], 'unscored'],
  [[], [true], 'unscored'],
])('a task that goes from %j to %j is %s', ([before, after, change]) => {
  expect(changeOf({ completions: [before, after].map((all) => all.map((strict) => ({ strict }))) })).toBe(change)
})
