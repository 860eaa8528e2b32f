import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { tinyModel } from '../../support/models.js'
import { scratch } from '../../support/scratch.js'
import { jsonLines, npx, run } from '../../support/shell.js'

const rlvrIn = (cwd: string, ...args: string[]) => run(cwd, 'npm', '--prefix', root, 'run', '-s', 'rlvr', '--', ...args)

test('a package made from a clone passes its tests after a move, and they fail when it is wrong', () => {
  const cwd = scratch()
  rlvrIn(cwd, 'create', 'verifier', 'capitals')
  const folder = join(cwd, 'moved')
  renameSync(join(cwd, 'capitals'), folder)
  run(folder, 'npm', 'install')
  expect(run(folder, 'npm', 'test')).toMatch(/pass 10\b[\s\S]*fail 0\b/)
  const rows = jsonLines(rlvrIn(cwd, 'verify', 'moved', 'moved/examples.jsonl', '--json'))
  expect(rows.map(({ verdict }) => verdict)).toEqual(['accepted', 'rejected'])

  const source = join(folder, 'src/index.ts')
  writeFileSync(source, readFileSync(source, 'utf8').replace('===', '!=='))
  expect(() => run(folder, 'npm', 'test')).toThrow()
})

test('a new project installs after a move, checks the types of its config, and trains', () => {
  const cwd = scratch()
  rlvrIn(cwd, 'create', 'project', 'my-run')
  const folder = join(cwd, 'moved')
  renameSync(join(cwd, 'my-run'), folder)
  run(folder, 'npm', 'install')
  run(folder, 'npm', 'run', 'typecheck')

  const flags = ['--model', tinyModel(), '--steps', '2', '--set', 'eval.tasks=4', '--out', 'run', '--json']
  const lines = jsonLines(run(folder, 'npm', 'run', '-s', 'train', '--', ...flags))
  expect(lines.at(-1)).toMatchObject({ type: 'summary', status: 'finished', steps: 2 })
  // The packages' files other than code came along.
  npx(folder, 'rlvr', 'report', 'run', '--out', 'report.html')

  const config = join(folder, 'rlvr.config.ts')
  writeFileSync(config, readFileSync(config, 'utf8').replace('learningRate', 'learningRat'))
  expect(() => run(folder, 'npm', 'run', 'typecheck')).toThrow(/learningRat/)
})
