// A judge is checked before a run trains against it, and can be trained from labelled rows.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadPlan } from '@rlvr/cli'
import { withKernel } from '@rlvr/core'
import { expect, test } from 'vitest'
import { knownResponses } from '../plugins/reward-judge/src/known.js'
import { rlvr } from './support/cli.js'
import { type Behaviour, endpointAt, fair, openJudge, serve } from './support/judge.js'
import { tinyModel } from './support/models.js'
import { scratch } from './support/scratch.js'
import { tinyProject, tinyRun } from './support/tiny-run.js'

const towns = (count: number) =>
  Array.from({ length: count }, (_, at) => ({
    prompt: `Name town ${at}.`,
    reference: `Town ${at}`,
    response: at % 4 ? 'Paris' : `Town ${at}`,
    label: at % 4 ? 'no' : 'yes',
  }))

function withRows(rows: object[], cwd = scratch()): string {
  writeFileSync(join(cwd, 'labelled.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'))
  return cwd
}

async function trainAgainst(behave: Behaviour, options = {}, rows = towns(60)) {
  const { url } = await serve(behave)
  const extra = [
    endpointAt(url),
    { use: '@rlvr/plugin-reward-judge', id: 'verifier', options },
    '@rlvr/plugin-data#reader',
  ]
  return tinyRun(withRows(rows, tinyProject(scratch())), { extra, steps: 1 })
}

test.for(['reference', 'rubric', 'fallacies', 'coherence'] as const)(
  'a sound judge passes in the mode %s',
  async (mode) => {
    const good = knownResponses(mode).flatMap(({ response, isGood }) => (isGood ? response : []))
    const options = { mode, criteria: mode === 'rubric' ? ['It is short.'] : undefined }
    const { status, said } = await trainAgainst(({ data }) => (good.includes(data.Response) ? 'YES' : 'NO'), options)
    expect([status, said]).toEqual(['finished', expect.stringContaining('correct on 32 of 32')])
  },
)

test.for([
  ['YES to all', () => 'YES'],
  ['NO to all', () => 'NO'],
  ['whatever comes next', ({ index }) => (index % 4 < 2 ? 'YES' : 'NO')],
] as const)('a judge that says %s trains nothing', async ([, behave]) => {
  const { status, reason } = await trainAgainst(behave)
  expect([status, reason]).toEqual(['thrown', expect.stringMatching(/no better than chance.*rlvr train judge/)])
})

test("a user's rows are balanced, so that the commoner verdict does not pass", async () => {
  const known = 'labelled.jsonl'
  expect((await trainAgainst(fair, { known })).said).toContain('correct on 30 of 30')
  expect((await trainAgainst(() => 'NO', { known })).reason).toContain('correct on 15 of 30')
  expect((await trainAgainst(fair, { known }, towns(20))).reason).toContain('5 good and 15 bad rows')
  const unclear = towns(60).with(2, { ...towns(3)[2], label: 'perhaps' })
  expect((await trainAgainst(fair, { known }, unclear)).reason).toMatch(/labelled.jsonl, line 3 needs a "label"/)
})

test('an untrained local model is refused, with exit code 2', async () => {
  const cwd = tinyProject(scratch(), ['judge#local', { id: 'judge-model', options: { name: tinyModel() } }])
  const { code, stderr } = await rlvr(['train'], { cwd })
  expect([code, stderr]).toEqual([2, expect.stringContaining('no better than chance')])
})

test('a judge is taught the very prompts that it is later asked', async () => {
  const rows = towns(40)
  const plan = await loadPlan({ cwd: withRows(rows), config: 'judge', data: 'labelled.jsonl', model: tinyModel() })
  const lessons = await withKernel(plan, {}, async (kernel) => (await kernel.get('dataset')).take(20))
  const { url, calls } = await serve()
  const { verify } = await openJudge(endpointAt(url))
  for (const { response, prompt, reference } of rows) await verify(response, { prompt, reference })
  const verdicts = new Map(calls.map((call) => [call.prompt, fair(call)]))
  expect(lessons.map(({ reference }) => reference)).toEqual(lessons.map(({ prompt }) => verdicts.get(prompt)))
  expect(new Set(lessons.map(({ reference }) => reference))).toEqual(new Set(['YES', 'NO']))
})
