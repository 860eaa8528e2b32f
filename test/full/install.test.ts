import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { needModel } from '../support/needs.js'
import { gitInstall } from '../support/shell.js'

test('a git install trains the quickstart', (context) => {
  needModel(context)
  const { project, rlvr } = gitInstall()
  const output = rlvr('train', 'quickstart', '--steps', '1', '--set', 'eval.tasks=4', '--out', 'run', '--json')
  const lines = output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(lines.find(({ type }) => type === 'step').gradNorm).toBeGreaterThan(0)
  expect(lines.at(-1)).toMatchObject({ type: 'summary', status: 'finished', eval: { after: { n: 4 } } })
  expect(existsSync(join(project, 'run/adapter/adapter_model.safetensors'))).toBe(true)
})
