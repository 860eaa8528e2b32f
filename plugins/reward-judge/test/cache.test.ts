import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { endpointAt, judgeWith, openJudge, serve, withLogprobs } from '../../../test/support/judge.js'
import { scratch } from '../../../test/support/scratch.js'
import { readLines } from '../../../test/support/tiny-run.js'

test('equal questions are asked once, together or in turn', async () => {
  const { verify, calls } = await judgeWith()
  await Promise.all([verify('Paris'), verify('Paris '), verify('Lyon')])
  await verify('Paris', { id: 'twin' })
  expect(calls).toHaveLength(2)
  expect((await verify('Paris', { reference: 'Lyon' })).verdict).toBe('rejected')
})

test('a folder keeps verdicts and rubrics for the same judge only', async () => {
  const folder = join(scratch(), 'new/judge')
  const { url, calls } = await serve(({ data }) => (data.Response ? withLogprobs(['YES', 0.75]) : '1. Is right'))
  async function costOf(judge: object, options: object = {}): Promise<number> {
    const before = calls.length
    await (await openJudge(endpointAt(url, { folder, ...judge }), { mode: 'rubric', ...options })).verify('Paris')
    return calls.length - before
  }
  expect(await costOf({})).toBe(2)
  expect(await costOf({ concurrency: 2 })).toBe(0)
  expect(await costOf({}, { score: 'soft' })).toBe(1)
  expect(await costOf({}, { score: 'soft' })).toBe(0)
  expect(await costOf({}, { instruction: 'Be harsh.' })).toBe(1)
  expect(await costOf({ model: 'another' })).toBe(2)
  expect(readLines(folder, 'verdicts.jsonl')[1]).toEqual({
    key: expect.any(String),
    judge: 'test',
    probability: 0.75,
    messages: [
      { role: 'user', content: calls[2].prompt },
      { role: 'assistant', content: 'YES' },
    ],
  })
})

test('a line that a kill cut short costs only itself, and an editor may change the line ends', async () => {
  const folder = scratch()
  const file = join(folder, 'verdicts.jsonl')
  const { url, calls } = await serve()
  const open = () => openJudge(endpointAt(url, { folder }))
  await (await open()).verify('Paris')
  writeFileSync(file, `\ufeff${readFileSync(file, 'utf8').replace('\n', '\r\n\r\n')}`)
  appendFileSync(file, '{"key":"abc","messa')
  await (await open()).verify('Lyon')
  const { verify, warnings } = await open()
  expect([(await verify('Paris')).score, (await verify('Lyon')).score, calls.length]).toEqual([1, 0, 2])
  expect(warnings).toEqual([expect.stringMatching(/verdicts.jsonl: skipped 1 damaged line, first line 3/)])
})

test("another program's file is left alone, and a folder that cannot be made is named", async () => {
  const folder = scratch()
  const file = join(folder, 'verdicts.jsonl')
  writeFileSync(file, '{"line": 1, "verdict": "accepted"}\n')
  await expect(judgeWith(undefined, { folder })).rejects.toThrow(/verdicts.jsonl was not written by a judge/)
  await expect(judgeWith(undefined, { folder: file })).rejects.toThrow(/cannot be opened.*"folder"/)
  expect(readLines(file)).toHaveLength(1)
})
