// The index only makes a search quick. It must never change its result.
import { copyFileSync, cpSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Group, ScoredEpisode } from '@rlvr/core'
import { Run, readGroup } from '@rlvr/run'
import { type Hit, VERDICT_FILTERS } from '@rlvr/run/matching'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { scratch } from '../../../test/support/scratch.js'
import type { Query } from '../src/protocol.js'
import { search } from '../src/rollouts.js'
import { episodeOf, groupOf, writeRun } from './support.js'

const WORDS = ['the', 'The', ' ', '\n', '  ', '"', '\\n', 'É', 'é', '一', '.*', 'answer', '\x1b', '𝟗', '\u00a0']
const texts = (maxLength: number) => fc.string({ unit: fc.constantFrom(...WORDS), maxLength })
const [ids, domains] = [fc.constantFrom('a', 'ab', '"c"', 'é'), fc.constantFrom('math', 'text', undefined)]
const sometimes = <T>(values: fc.Arbitrary<T>) => fc.option(values, { nil: undefined, freq: 2 })

const groups = fc
  .tuple(
    fc.record({ id: ids, prompt: texts(3), domain: domains }),
    fc.array(
      fc.tuple(texts(12), fc.constantFrom('accepted', 'rejected', 'unscorable'), fc.constantFrom('end', 'length')),
      {
        minLength: 1,
        maxLength: 3,
      },
    ),
  )
  .map(([task, replies]) => ({
    task,
    episodes: replies.map(([text, verdict, stop]) => episodeOf(task, text, verdict, { stop })),
  }))

const queries = fc.record({
  text: texts(3),
  task: sometimes(ids),
  domain: sometimes(domains),
  verdict: sometimes(fc.constantFrom(...VERDICT_FILTERS)),
  from: sometimes(fc.nat(5)),
  to: sometimes(fc.integer({ min: 5, max: 14 })),
  oldestFirst: fc.boolean(),
})

/** The places of the matching replies, by the plainest means. */
function expected(steps: Group<ScoredEpisode>[][], query: Query): number[][] {
  const plain = (text: string) => text.toLowerCase().split(/\s+/).join(' ')
  const holds = (text: string) => plain(text).includes(plain(query.text ?? '').trim())
  const byStep = steps.map((all, at) =>
    all.flatMap(({ task, episodes }, group) => {
      const verdicts: string[] = episodes.map(({ verdict }) => verdict!.verdict)
      const mixed = verdicts.includes('accepted') && verdicts.includes('rejected')
      if (at + 1 < (query.from ?? 0) || at + 1 > (query.to ?? 99)) return []
      if ((query.task ?? task.id) !== task.id || (query.domain ?? task.domain) !== task.domain) return []
      return episodes.flatMap(({ text, stop }, index) => {
        const fitting = [undefined, verdicts[index], mixed && 'mixed', stop === 'length' && 'cut-off']
        return fitting.includes(query.verdict) && (holds(text) || holds(task.prompt as string))
          ? [[at + 1, group, index]]
          : []
      })
    }),
  )
  return (query.oldestFirst ? byStep : byStep.reverse()).flat()
}

/** In many short turns, as a page gets a long search. */
async function searchAll(run: string, query: Query): Promise<Hit[]> {
  const { hits, next } = await search(new Run(run), query, 4)
  return next === null
    ? hits
    : [...hits, ...(await searchAll(run, { ...query, [query.oldestFirst ? 'from' : 'to']: next }))]
}

/** A copy whose rollouts keep their size and lose their content, so that only its index can answer. */
function blankedCopy(run: string): string {
  const copy = new Run(scratch())
  cpSync(run, copy.folder, { recursive: true })
  for (const path of copy.rolloutSteps().map(copy.paths.rolloutsOf)) writeFileSync(path, ' '.repeat(copy.sizeOf(path)))
  return copy.folder
}

test('a search gives just the matching replies, with the index and without it', async () => {
  const steps = fc.sample(fc.array(groups, { minLength: 2, maxLength: 4 }), { numRuns: 12, seed: 1 })
  const [indexed, bare] = [await writeRun(scratch(), steps), scratch()]
  cpSync(join(indexed, 'rollouts'), join(bare, 'rollouts'), { recursive: true })
  const blanked = blankedCopy(indexed)
  let found = 0
  const property = fc.asyncProperty(queries, async (query) => {
    const hits = await searchAll(indexed, query)
    expect(hits.flatMap(({ step, group, matches }) => matches.map((at) => [step, group, at]))).toEqual(
      expected(steps, query),
    )
    expect(await searchAll(bare, query)).toEqual(hits)
    expect(await searchAll(blanked, query)).toEqual(hits)
    found += Number(hits.length > 0)
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
  expect(found).toBeGreaterThan(100)
  for (const group of [0, 1, 9]) {
    expect(readGroup(new Run(indexed), { step: 3, group })).toEqual(readGroup(new Run(bare), { step: 3, group }))
  }
})

test('an index that is not of its rollouts is passed over', async () => {
  const task = { id: 'a', prompt: 'Say.' }
  const run = await writeRun(scratch(), [[groupOf(task, 'one')], [groupOf(task, 'second')], [groupOf(task, 'second')]])
  copyFileSync(join(run, 'index/step-000001.txt'), join(run, 'index/step-000002.txt'))
  rmSync(join(run, 'rollouts/step-000003.jsonl'))
  expect(await searchAll(run, { text: 'second' })).toMatchObject([{ step: 2 }])
  expect(await searchAll(run, { text: 'one' })).toMatchObject([{ step: 1 }])
})

test('a step of many groups is indexed, and observations are searched', async () => {
  const many = Array.from({ length: 300 }, (_, at) => groupOf({ id: `t${at}`, prompt: 'Say.' }, `reply ${at}`))
  many[299]!.episodes[0]!.turns = [{ text: 'Look', observation: 'A Wall' }, { text: 'Stop' }]
  const run = await writeRun(scratch(), [many])
  expect(await searchAll(blankedCopy(run), { task: 't299' })).toMatchObject([{ group: 299 }])
  expect(await searchAll(run, { text: 'a wall' })).toMatchObject([{ group: 299 }])
  expect(readGroup(new Run(run), { step: 1, group: 298 })?.episodes).toMatchObject([{ text: 'reply 298' }])
})

test('answers and the details of errors are searched, and a demonstration is not an accepted completion', async () => {
  const task = { id: 'a', prompt: 'Say.' }
  const verdict = { verdict: 'rejected', reason: 'runtime-error', details: { tests: [{ message: 'KeyError: 7' }] } }
  const episodes = [
    episodeOf(task, 'one', 'rejected', { verdict }),
    episodeOf(task, 'two', 'rejected', { answer: 'Second' }),
    episodeOf(task, 'three', 'rejected', {
      reward: { total: 0, parts: {}, metadata: { style: { error: 'It threw' } } },
    }),
    episodeOf(task, 'four', 'accepted', { logprobs: [], entropies: [] }),
  ]
  const run = blankedCopy(await writeRun(scratch(), [[{ task, episodes }]]))
  for (const [at, text] of ['keyerror: 7', 'second', 'it threw'].entries())
    expect(await searchAll(run, { text })).toMatchObject([{ matches: [at], verdicts: 'rrrd' }])
  expect(await searchAll(run, { verdict: 'accepted' })).toEqual([])
})

test("an older run's index is passed over, and gives the same hits", async () => {
  const [stored, bare] = [join(root, 'test/fixtures/formats/format-1/lora/run'), scratch()]
  cpSync(join(stored, 'rollouts'), join(bare, 'rollouts'), { recursive: true })
  for (const text of ['', 'say 54', 'match', 'a']) {
    const hits = await searchAll(bare, { text })
    expect(hits, text).not.toEqual([])
    expect(await searchAll(stored, { text }), text).toEqual(hits)
  }
})
