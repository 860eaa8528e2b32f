// The runs behind docs/results.md. Set RLVR_RUNS to keep their folders, and to resume them.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, type TestContext } from 'vitest'
import { root } from '../../scripts/workspace.js'
import { needData, needModel } from './needs.js'
import { scratch } from './scratch.js'

export function expectGoalsMet(context: TestContext, ...names: string[]): void {
  needModel(context)
  const flags = ['--json', '--data', needData(context), '--out', process.env.RLVR_RUNS ?? scratch()]
  const { stdout, status } = spawnSync(
    process.execPath,
    [join(root, 'scripts/bench.js'), 'presets', ...names, ...flags],
    {
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  )
  expect(status).toBe(0)
  const { missed, peer: goals } = JSON.parse(String(stdout))
  expect(goals).toBeGreaterThan(0)
  expect(missed).toEqual([])
}
