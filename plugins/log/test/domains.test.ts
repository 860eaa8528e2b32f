import { expect, test } from 'vitest'
import { domainTables } from '../src/domains.js'

const score = (strict: number, lenient = strict, more = {}) => ({
  n: 24,
  strict,
  lenient,
  metrics: { strictLow: strict / 2, strictHigh: strict + 0.1, ...more },
})
const tested = (stage: string, step: number, domains: object) => ({ ...score(0.5), stage, step, domains })
const shown = (results: object): string[] =>
  domainTables(results as never).map((lines) => lines.join('\n').replace(/ {2,}/g, ' | '))

test('each domain has a figure before and after every stage, its gain and its best constant', () => {
  const gain = { strictGain: 0.4, strictGainLow: 0.1, strictGainHigh: 0.6 }
  const before = tested('sft', 0, { math: score(0, 0.2), 'a\x1b[2J': score(0) })
  const warm = tested('sft', 4, { math: score(0.2), 'a\x1b[2J': score(0) })
  const after = tested('rl', 8, {
    math: { ...score(0.4, 0.4, gain), constant: { answer: '4', score: 0.125 } },
    'a\x1b[2J': score(0),
  })
  const [strict, lenient] = shown({ before, after, stages: [warm, after] })
  expect(strict).toContain('tasks | before | after sft | after rl | paired gain | best constant')
  expect(strict).toContain(
    'math | 24 | 0.0% (0.0 to 10.0) | 20.0% (10.0 to 30.0) | 40.0% (20.0 to 50.0) | +40.0 (+10.0 to +60.0) | 12.5%',
  )
  expect(strict).not.toContain('\x1b')
  expect(lenient).toContain('math | 24 | 20.0% | 20.0% | 40.0%')
})

test('a stage that was tested on other tasks gets no column', () => {
  const domains = { a: score(0.1), b: score(0.2) }
  const [before, after] = [tested('rl', 4, domains), tested('rl', 8, domains)]
  expect(shown({ before, after, stages: [tested('sft', 4, domains), after] })[0]).toContain(
    'before | after rl | paired',
  )
})

test('one domain gets no table, and very many get a short one', () => {
  const before = { n: 0, strict: null, lenient: null, metrics: {} }
  expect(shown({ before, after: tested('train', 1, { a: score(1) }) })).toEqual([])
  const many = Object.fromEntries(Array.from({ length: 57 }, (_, at) => [`d${at}`, score(0.5)]))
  const tables = shown({ before, after: tested('train', 1, many) })
  expect(tables).toEqual([expect.stringMatching(/d29 \| 24 \| – \| 50.0%.*\n.*and 27 more/)])
})
