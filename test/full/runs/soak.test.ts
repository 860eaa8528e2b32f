// A long run in which everything fails now and then, and which is killed five times. RLVR_SEED picks other faults.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { rlvr } from '../../support/cli.js'
import { afterStep, cutShort, whileSaving } from '../../support/kills.js'
import { needPs } from '../../support/needs.js'
import { scratch } from '../../support/scratch.js'
import { readJson, readLines, tinyProject } from '../../support/tiny-run.js'

const soak = join(root, 'test/fixtures/soak.mjs')
const STEPS = 200

test('a run with flaky parts finishes, closes its episodes, leaves no process and blames no right completion', async (context) => {
  needPs(context)
  const cwd = tinyProject(scratch(), [
    { id: 'look', use: `${soak}#tool` },
    { id: 'tools', use: '@rlvr/plugin-env-tools', options: { tools: ['look'], syntax: 'tags', timeout: 0.2 } },
    { id: 'environment', use: `${soak}#environment` },
    { id: 'verifier', use: `${soak}#verifier` },
    { id: 'reward', options: { timeout: 0.5 } },
    { id: 'run', options: { steps: STEPS, prompts: 2, groupSize: 4, maxTokens: 24, environmentTimeout: 0.6 } },
  ])
  writeFileSync(join(cwd, 'ledger'), '')
  // Every process of the run inherits the folder's name, so `ps` can find one that is left.
  vi.stubEnv('SOAK_SEED', process.env.RLVR_SEED ?? '0').stubEnv('SOAK_FOLDER', cwd)
  onTestFinished(() => void vi.unstubAllEnvs())

  const kills = [afterStep(3), afterStep(37), whileSaving(80), afterStep(123), afterStep(168)]
  const killed: string[] = []
  for (const [at, moment] of kills.entries()) {
    const { signal, pid, stderr } = await cutShort(cwd, 'run', moment, at === 2 ? 0 : 25 * at)
    expect(signal, stderr).toBe('SIGKILL')
    killed.push(String(pid))
  }
  const last = await rlvr(['train', '--resume', '--out', 'run'], { cwd })
  expect(last.code, last.stderr).toBe(0)
  expect(readJson(cwd, 'run/summary.json')).toMatchObject({ status: 'finished', steps: STEPS })
  const metrics = readLines(cwd, 'run/metrics.jsonl')
  expect(metrics.map(({ step }) => step)).toEqual(Array.from({ length: STEPS }, (_, at) => at + 1))

  vi.unstubAllEnvs()
  const processes = () => execFileSync('ps', ['axeww'], { encoding: 'utf8', maxBuffer: 2 ** 26 })
  await vi.waitFor(() => expect(processes().includes(`SOAK_FOLDER=${cwd}`)).toBe(false), { timeout: 10_000 })

  const ledger = readFileSync(join(cwd, 'ledger'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(' '))
  const idsOf = (kind: string) => ledger.filter(([, event]) => event === kind).map(([pid, , id]) => `${pid} ${id}`)
  const [opened, closed] = [idsOf('open'), new Set(idsOf('close'))]
  expect(closed.size).toBe(idsOf('close').length)
  const unclosed = opened.filter((id) => !closed.has(id))
  for (const id of unclosed) expect(killed).toContain(id.split(' ')[0])
  // A kill cuts one round at most.
  for (const pid of killed) expect(unclosed.filter((id) => id.startsWith(`${pid} `)).length).toBeLessThanOrEqual(8)

  const faults: Record<string, number> = {}
  for (const [, event, place] of ledger)
    if (!/open|close/.test(event)) faults[`${place} ${event}`] = (faults[`${place} ${event}`] ?? 0) + 1
  expect(Object.values(faults).filter((count) => count >= 10)).toHaveLength(9)

  const verdicts = { right: 0, wrong: 0, forbidden: 0, unscorable: 0 }
  for (const file of readdirSync(join(cwd, 'run/rollouts'))) {
    for (const { task, tokens, turns, text, verdict, reward } of readLines(cwd, 'run/rollouts', file)) {
      const { text: final, observation } = turns?.at(-1) ?? { text }
      const isRight = observation === undefined && (task.reference === 'a' ? /^\s*[a-m]/i : /^\s*[n-z]/i).test(final)
      const kind = tokens[0] % 32 === 0 ? 'forbidden' : isRight ? 'right' : 'wrong'
      verdicts[verdict.verdict === 'unscorable' ? 'unscorable' : kind]++
      if (verdict.verdict === 'unscorable') continue
      expect(verdict.verdict, JSON.stringify({ file, text, verdict })).toBe(kind === 'right' ? 'accepted' : 'rejected')
      if (kind === 'forbidden') expect(reward.total).toBe(0)
      else expect(verdict.details).toBeUndefined()
    }
  }
  console.log({ faults, opened: opened.length, unclosed: unclosed.length, verdicts })
  expect(verdicts.right).toBeGreaterThan(300)
  expect(verdicts.forbidden).toBeGreaterThan(0)
  expect(verdicts.unscorable).toBeLessThan(16)
})
