import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { root } from '../scripts/workspace.js'
import { rlvr } from './support/cli.js'
import { scratch } from './support/scratch.js'

function project() {
  const cwd = scratch()
  const rows = Array.from({ length: 60 }, (_, at) => `${at === 1 ? 'word '.repeat(3000) : `\x1b[2JAdd ${at}`};0${at}`)
  writeFileSync(join(cwd, 'tasks.csv'), ['Frage;Antwort', ...rows].join('\r\n'))
  return cwd
}
const mapping = ['--set', 'data.prompt={frage}?', '--set', 'data.reference=antwort']

test('data show prints tasks as text or JSON, and refuses an unknown layout with its columns', async () => {
  const cwd = project()
  const unmapped = await rlvr(['data', 'show', 'tasks.csv', '--json'], { cwd })
  expect(unmapped).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/^Error: .*"frage", "antwort".*\n$/),
  })
  const lines = (await rlvr(['data', 'show', 'tasks.csv', '--json', ...mapping], { cwd })).lines()
  expect([lines.length, lines[7]]).toMatchObject([60, { prompt: '\x1b[2JAdd 7?', reference: '07' }])
  const { stdout } = await rlvr(
    ['data', 'show', 'tasks.csv', '--prompt', 'frage', '--reference', 'antwort', '--limit', '1'],
    { cwd },
  )
  expect(stdout).toBe('tasks.csv:2\n  prompt     \\u001b[2JAdd 0\n  reference  00\n\n')
})

test('data stats and data split agree, and training uses the split files and skips a long prompt', async () => {
  const cwd = project()
  const [stats] = (await rlvr(['data', 'stats', 'tasks.csv', '--json', ...mapping], { cwd })).lines()
  const written = (await rlvr(['data', 'split', 'tasks.csv', '--json', ...mapping], { cwd })).lines()
  expect(written.map(({ tasks }) => tasks)).toEqual([stats.train, stats.validation, stats.test])

  const small = ['run.maxTokens=2', 'run.prompts=1', 'run.groupSize=2'].flatMap((option) => ['--set', option])
  const model = join(root, 'test/fixtures/models/llama')
  const run = await rlvr(
    ['train', 'r1-zero', '--model', model, '--data', 'splits', '--steps', '1', '--out', 'run', ...small],
    { cwd },
  )
  expect(run).toMatchObject({ code: 0, stderr: expect.stringMatching(/Skipping 1 task too long/) })
  const isLongHeldOut = readFileSync(join(cwd, 'splits/test.jsonl'), 'utf8').includes('word word')
  expect(JSON.parse(readFileSync(join(cwd, 'run/summary.json'), 'utf8')).eval.after.n).toBe(
    stats.test - Number(isLongHeldOut),
  )
})
