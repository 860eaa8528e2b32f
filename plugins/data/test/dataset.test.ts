import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { definePlugin, stage, type Task, use } from '@rlvr/core'
import { scriptedSampler } from '@rlvr/core/testing'
import { describe, expect, test } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import { Catalog } from '../src/catalog.js'
import data, { dataStats, mix, writeSplits } from '../src/index.js'
import { TaskStore } from '../src/store.js'
import { boot, bootRows, jsonl, read, sums, write } from './support.js'

const ids = (tasks: Task[]) => tasks.map(({ id }) => id)
const prompts = (tasks: Task[]) => tasks.map(({ prompt }) => prompt)
const whole = { validation: 0, test: 0 }
const quiet = { log: { info() {}, warn() {} } }

async function splitsOf(rows: object[], options = {}, settings = {}) {
  const { dataset, warnings } = await bootRows(rows, options, settings)
  const [validation, test] = [await dataset.heldOut('validation', 1e6), await dataset.heldOut('test', 1e6)]
  return {
    train: new Set(prompts(await dataset.take(rows.length))),
    validation: prompts(validation),
    test: prompts(test),
    warnings,
  }
}

test('what is said of a file is not said again in the next stage', async () => {
  const { kernel, warnings } = await bootRows([...sums(50), ...sums(5)], {}, {}, [stage('a', []), stage('b', [])])
  await kernel.enter(1)
  await kernel.get('dataset')
  expect(warnings).toEqual([expect.stringMatching(/5 duplicate prompts/)])
})

describe('splits', () => {
  test.for([
    ['scene', {}],
    ['board', { distinctBy: ['board'] }],
  ] as const)('tell rows of one wording apart by their %s', async ([column, options]) => {
    const row = (value: object) => ({ prompt: 'Put red on blue.', [column]: value })
    const rows = Array.from({ length: 100 }, (_, at) => row({ red: `spot${at}`, blue: 'table' }))
    const path = write('rows.jsonl', jsonl([...rows, row({ green: null, blue: 'table', red: 'spot0' })]))
    const { duplicates, test } = await dataStats({ path, reference: false, ...(options as object) }, quiet)
    expect(duplicates.examples).toEqual([expect.stringMatching(/line 101 has the prompt of .*line 1$/)])
    expect(test).toBeGreaterThan(2)
  })

  test('are disjoint, of about the default sizes, and stay put when rows are added or reordered', async () => {
    const small = await splitsOf(sums(2000))
    const large = await splitsOf(sums(3000).reverse(), {}, { seed: 5 })
    expect(new Set([...small.train, ...small.validation, ...small.test]).size).toBe(2000)
    expect(small.train.size + small.validation.length + small.test.length).toBe(2000)
    expect(Math.abs(small.test.length - 200)).toBeLessThan(45)
    expect(Math.abs(small.validation.length - 100)).toBeLessThan(33)
    const old = new Set(prompts(sums(2000) as Task[]))
    expect(large.test.filter((prompt) => old.has(prompt))).toEqual(small.test)
    expect(large.validation.filter((prompt) => old.has(prompt))).toEqual(small.validation)
  })

  test('follow splitSeed, and one share does not move the other', async () => {
    const usual = await splitsOf(sums(500))
    const other = await splitsOf(sums(500), { splitSeed: 1 })
    expect(other.test.filter((prompt) => usual.test.includes(prompt)).length).toBeLessThan(15)
    expect((await splitsOf(sums(500), { test: 0.3 })).validation).toEqual(usual.validation)
  })

  test('keep the rows of one splitBy value together', async () => {
    const { dataset } = await bootRows(
      sums(400).map((row, at) => ({ ...row, story: at % 100 })),
      { splitBy: 'story' },
    )
    const stories = (await dataset.heldOut('test', 400)).map(({ fields }) => fields?.story)
    expect(stories.length).toBeGreaterThan(0)
    expect(stories).toHaveLength(4 * new Set(stories).size)
  })

  test('come from a "split" column, unless it names no training rows', async () => {
    const labelled = sums(20).map((row, at) => ({ ...row, split: at < 17 ? 'train' : at < 19 ? 'dev' : 'test' }))
    expect(await splitsOf(labelled)).toMatchObject({ validation: { length: 2 }, test: ['What is 19 + 1?'] })
    expect((await splitsOf(sums(100).map((row) => ({ ...row, split: 'test' })))).train.size).toBeGreaterThan(70)
  })

  test('hold nothing out of a tiny file, and something out of any other', async () => {
    expect(await splitsOf(sums(9))).toMatchObject({
      train: { size: 9 },
      test: [],
      warnings: [expect.stringContaining('too few')],
    })
    for (let splitSeed = 0; splitSeed < 8; splitSeed++)
      expect((await splitsOf(sums(10), { splitSeed })).test).not.toEqual([])
  })

  test('never train on a row of the test file, and report overlap and duplicates', async () => {
    const test = write('test.jsonl', jsonl(sums(10, 45)))
    const rows = [
      ...sums(50),
      { prompt: ' what is 3  + 1?', reference: '4' },
      { prompt: 'What is 4 + 1?', reference: '9' },
    ]
    const found = await splitsOf(rows, { test, validation: 0, duplicates: 'drop' })
    expect([found.train.size, found.test.length]).toEqual([45, 10])
    expect(found.test.filter((prompt) => found.train.has(prompt))).toEqual([])
    expect(found.warnings).toEqual([
      expect.stringMatching(/2 duplicate prompts \(2 left out\):\n.*line 51 has the prompt of .*line 4\n/),
      expect.stringMatching(/reference differs in 1 .*\n.*line 52/),
      expect.stringMatching(
        /Left out 5 rows for overlap.*\n.*rows.jsonl, line 46 has the prompt of .*test.jsonl, line 1\n/,
      ),
    ])
  })

  test('are written as files that read back as the same tasks, and overwrite nothing', async () => {
    const path = write(
      'a.jsonl',
      jsonl(sums(100).map(({ prompt, reference }, id) => ({ id, Question: prompt, answer: `So\n#### ${reference}` }))),
    )
    const folder = scratch()
    const written = await writeSplits({ path }, folder, quiet)
    const sorted = async (from: string) => (await read(from)).tasks.sort((a, b) => a.id.localeCompare(b.id))
    expect(await sorted(folder)).toEqual(await sorted(path))
    expect(await dataStats({ path: folder }, quiet)).toMatchObject(
      Object.fromEntries(written.map(({ split, tasks }) => [split, tasks])),
    )
    await expect(writeSplits({ path }, folder, quiet)).rejects.toThrow(/exists already/)
  })
})

describe('draws', () => {
  test('cover each task once an epoch, in an order that the seed sets', async () => {
    const draw = async (settings, options = {}) =>
      prompts(await (await bootRows(sums(30), { ...whole, ...options }, settings)).dataset.take(60))
    const first = await draw({ seed: 1 })
    expect([new Set(first.slice(0, 30)).size, new Set(first.slice(30)).size]).toEqual([30, 30])
    expect(first.slice(0, 30)).not.toEqual(first.slice(30))
    expect(await draw({ seed: 1 })).toEqual(first)
    expect(await draw({ seed: 2 })).not.toEqual(first)
    expect((await draw({}, { shuffle: false })).slice(0, 30)).toEqual(prompts(sums(30) as Task[]))
  })

  const domains = sums(100).map((row, at) => ({ ...row, domain: at < 90 ? 'big' : 'small' }))

  test('follow the weights of domains in every step', async () => {
    const { dataset } = await bootRows(domains, { ...whole, weights: { big: 1, small: 3 } })
    for (let step = 0; step < 5; step++)
      expect((await dataset.take(8)).filter(({ domain }) => domain === 'small')).toHaveLength(6)
    await expect(bootRows(domains, { weights: { big: 1, smal: 1 } })).rejects.toThrow('Did you mean "small"?')
    await expect(bootRows(domains, { weights: { big: 1 } })).rejects.toThrow('leaves out "small"')
  })

  /** Only every tenth task has mixed verdicts, though every group's rewards differ. */
  async function step({ dataset, kernel }: Awaited<ReturnType<typeof boot>>) {
    const tasks = await dataset.take(8)
    const episodes = ({ reference }: Task) =>
      [0, 1].map((at) => ({ verdict: { score: reference!.endsWith('0') ? at : 0 }, reward: { total: at } }))
    await kernel.emit('reward', tasks.map((task) => ({ task, episodes: episodes(task) })) as never)
    return tasks
  }

  test('favour tasks with mixed verdicts under a curriculum, and still reach the rest', async () => {
    const run = await bootRows(sums(100), { ...whole, curriculum: true })
    const drawn: Task[] = []
    for (let at = 0; at < 50; at++) drawn.push(...(await step(run)))
    expect(drawn.slice(200).filter(({ reference }) => reference!.endsWith('0')).length).toBeGreaterThanOrEqual(100)
    expect(new Set(ids(drawn)).size).toBe(100)
  })

  test('resume exactly, through a mix, weights and a curriculum', async () => {
    const entries = [
      use(data, {
        id: 'a',
        options: { path: write('a.jsonl', jsonl(domains)), weights: { big: 2, small: 1 }, curriculum: 0.4 },
      }),
      use(data, { id: 'b', options: { path: write('b.jsonl', jsonl(sums(15, 500))) } }),
      use(mix, { id: 'data', options: { sources: { a: 2, b: 1 } } }),
    ]
    const unbroken = await boot(entries)
    let state = await unbroken.save()
    for (let at = 0; at < 12; at++) {
      const resumed = await boot(entries)
      await resumed.kernel.emit('restore', state)
      expect(await step(resumed)).toEqual(await step(unbroken))
      state = await resumed.save()
    }
    expect(state.a.mixed.length).toBeGreaterThan(0)
    expect((await unbroken.dataset.take(30)).filter(({ domain }) => domain === 'b')).toHaveLength(10)
    expect((await unbroken.dataset.heldOut('test', 2)).map(({ domain }) => domain === 'b')).toEqual([false, true])
  })

  test('refuse to resume on changed data or a newer state, but not on a file saved another way', async () => {
    const path = write('a.jsonl', jsonl(sums(20)))
    const restore = async (state) => (await boot([use(data, { options: { path } })])).kernel.emit('restore', state)
    const state = await (await boot([use(data, { options: { path } })])).save()
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll('\n', '\r\n'))
    await restore(state)
    await expect(restore({ data: { ...state.data, version: 2 } })).rejects.toThrow(/version 2/)
    writeFileSync(path, readFileSync(path, 'utf8').replace('"5"', '"6"'))
    await expect(restore(state)).rejects.toThrow(/has changed since the checkpoint/)
  })

  test('read the rows of a large file in place, and notice an edit', async () => {
    for (const text of [`\ufeff${jsonl(sums(5))}`.replaceAll('What', 'Whät'), JSON.stringify(sums(5), null, 1)]) {
      const path = write('a.json', text)
      const catalog = await Catalog.read({ path }, { ...quiet, baseOf: () => dirname(path) }, new TaskStore(0))
      const { tasks } = await read(path)
      appendFileSync(path, '\n')
      expect(tasks.map((_, at) => catalog.task(at))).toEqual(tasks)
      writeFileSync(path, text.replace('is 3', 'is 8'))
      expect(() => catalog.task(3)).toThrow(/has changed since it was read/)
    }
  })

  test('tell an edit to any column of a row that is read in place', async () => {
    const digestWith = async (hint: string) => {
      const path = write('a.jsonl', jsonl(sums(5).map((row) => ({ ...row, hint }))))
      return (await Catalog.read({ path }, { ...quiet, baseOf: () => '.' }, new TaskStore(0))).digestOfFiles()
    }
    expect(await digestWith('a')).toBe(await digestWith('a'))
    expect(await digestWith('a')).not.toBe(await digestWith('b'))
  })
})

describe('long prompts', () => {
  /** The template adds 40 tokens, and a task can hide more in a field. */
  const model = definePlugin({
    name: 'model',
    kernel: '*',
    provides: ['environment', 'sampler'],
    setup(ctx) {
      const reset = ({ prompt, fields }: Task) => {
        if (fields?.broken) throw new Error('roles must alternate')
        return {
          promptIds: Array(40 + prompt.length + Number(fields?.hidden ?? 0)).fill(0),
          step: () => ({ done: true as const }),
        }
      }
      ctx.provide('environment', { reset })
      ctx.provide('sampler', scriptedSampler([''], { contextLength: 100 }))
    },
  })
  const long = { prompt: 'x'.repeat(36), reference: 'long' }

  test('are measured after templating, and skipped with a count or refused', async () => {
    const rows = [
      ...sums(20),
      long,
      { prompt: 'y'.repeat(35), reference: 'fits' },
      { prompt: 'z', reference: 'long', broken: true },
    ]
    const { dataset, warnings } = await bootRows(rows, whole, {}, [model])
    expect(warnings).toEqual([
      expect.stringMatching(/Skipping 2 tasks[\s\S]*line 21: its prompt has 76 tokens[\s\S]*maxPromptTokens/),
    ])
    const references = (await dataset.take(42)).map(({ reference }) => reference)
    expect([references.includes('long'), references.includes('fits')]).toEqual([false, true])
    await expect(bootRows(rows, { longPrompts: 'refuse' }, {}, [model])).rejects.toThrow(/2 prompts cannot be used/)
    await expect(bootRows(rows, { maxPromptTokens: 41 }, {}, [model])).rejects.toThrow(/No training task fits/)
  })

  test('that the survey misses are skipped and counted when they come up', async () => {
    const hidden = Array.from({ length: 30 }, (_, at) => ({ prompt: `${at}`, reference: 'long', hidden: 50 }))
    const { dataset, warnings, kernel } = await bootRows([...sums(300), ...hidden], { test: 0.3, validation: 0 }, {}, [
      model,
    ])
    const tasks = [...(await dataset.take(400)), ...(await dataset.heldOut('test', 400))]
    await kernel.emit('stageEnd', {})
    expect(new Set(tasks.map(({ reference }) => reference))).toEqual(
      new Set(sums(300).map(({ reference }) => reference)),
    )
    expect(warnings.at(-1)).toMatch(/Skipping 30 tasks/)
  })
})
