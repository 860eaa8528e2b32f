import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import { isRun, openRun, Run, replacePath, replaceText, writeRunFile } from '../src/index.js'

const line = (step: number): string => `{"step":${step},"stage":"é"}\n`

test.each([
  ['config.json', '{"format": 1, "stages": [{"plugins": []}]}', true],
  ['config.json', '\ufeff{"format": 1, "stages": [{"plugins": []}]}', true],
  ['config.json', '{"format": 2}', true],
  ['config.json', '{"model_type": "llama"}', false],
  ['metrics.jsonl', '', true],
  ['notes.txt', '', false],
])('a folder with only %s, holding %s, is a run: %s', (name, text, expected) => {
  const folder = scratch()
  writeFileSync(join(folder, name), text)
  expect(isRun(folder)).toBe(expected)
})

test('a command is refused a folder without a usable config, even if it tolerates damage', () => {
  const folder = scratch()
  expect(() => openRun(join(folder, 'absent'))).toThrow('does not exist')
  expect(() => openRun(folder)).toThrow('is not a run')
  writeFileSync(join(folder, 'config.json'), '{"form')
  expect(() => openRun(folder, { onDamage() {} })).toThrow('is damaged')
})

test('a Unicode line separator in a text does not end its line', async () => {
  const run = new Run(scratch(), { onDamage: (error) => expect.unreachable(error.message) })
  const step = { step: 1, stage: 'a\u2028b\u2029c' }
  writeFileSync(run.paths.metrics, `${JSON.stringify(step)}\r\n`)
  const read = []
  for await (const row of run.metrics()) read.push(row)
  expect(read).toEqual([step])
})

test('evaluations come in the order in which they were made, and a damaged one is named', async () => {
  const damaged: string[] = []
  const run = new Run(scratch(), { onDamage: ({ path }) => damaged.push(basename(path)) })
  const made = [
    [0, 0, 'before', 'test'],
    [9, 0, 'during', 'validation'],
    [9, 0, 'during', 'test'],
    [9, 1, 'before', 'test'],
    [1_000_000, 1, 'after', 'test'],
  ] as const
  for (const [at, [step, stage, when, split]] of made.entries()) {
    const evaluation = { step, when, split, n: at, metrics: {}, replies: [{ text: '\n  ]' }] }
    await writeRunFile(run.paths.evaluationOf(evaluation as never, stage), evaluation)
  }
  writeFileSync(join(run.paths.evaluations, 'step-000003-during-test.json'), '{')
  writeFileSync(join(run.paths.evaluations, 'eval-by-hand.json'), '{')

  expect(run.scores().map(({ n }) => n)).toEqual([0, 1, 2, 3, 4])
  expect(damaged).toEqual(['step-000003-during-test.json'])
  expect(run.evaluations('validation')).toMatchObject([{ n: 1, replies: [{ text: '\n  ]' }] }])
  expect(() => new Run(run.folder).evaluations()).toThrow('is damaged')
})

test('metrics skip half a line, and a follower starts again once the file has another past', async () => {
  const run = new Run(scratch())
  writeFileSync(run.paths.metrics, `${line(1)}${line(2)}{"step":3,`)
  const steps: number[] = []
  for await (const { step } of run.metrics()) steps.push(step)
  expect(steps).toEqual([1, 2])

  const { cursor } = run.metricsAfter(undefined, 1000)
  appendFileSync(run.paths.metrics, '"stage":"é"}\n')
  const next = run.metricsAfter(cursor, 1000)
  expect([next.continues, [...next.rows]]).toEqual([true, [{ step: 3, stage: 'é' }]])
  writeFileSync(run.paths.metrics, line(1) + line(7) + line(8))
  expect(run.metricsAfter(cursor, 1000).continues).toBe(false)
})

test('a file or a folder is replaced whole, or left as it was', async () => {
  const parent = scratch()
  const [file, folder] = [join(parent, 'file'), join(parent, 'folder')]
  const holding = (name: string) => async (draft: string) => {
    mkdirSync(draft)
    writeFileSync(join(draft, name), '')
    if (name === 'half') throw new Error('no space')
  }
  for (const name of ['old', 'new'])
    await Promise.all([replaceText(file, [name, '!']), replacePath(folder, holding(name))])
  for (const path of [file, folder]) await expect(replacePath(path, holding('half'))).rejects.toThrow('no space')
  expect([readFileSync(file, 'utf8'), readdirSync(folder), readdirSync(parent)]).toEqual([
    'new!',
    ['new'],
    ['file', 'folder'],
  ])
})
