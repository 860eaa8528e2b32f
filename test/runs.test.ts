// The run folder and the terminal, through the command.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { rlvr } from './support/cli.js'
import { scratch } from './support/scratch.js'
import { outcomeOf, readJson, readLines, tinyProject, tinyRun } from './support/tiny-run.js'

test('a run leaves a complete folder, and --json prints the same figures', async () => {
  const cwd = tinyProject(scratch())
  const { code, stderr, lines } = await rlvr(['train', '--json', '--steps', '3'], { cwd })
  expect(code, stderr).toBe(0)
  expect(stderr).toMatch(/Warning.*truncated at 4 tokens/)
  expect(stderr).not.toMatch(/\r|\[K/)
  const run = join(cwd, 'runs', readdirSync(join(cwd, 'runs'))[0])
  expect(readdirSync(run).join(' ')).toBe(
    'adapter audit.json checkpoints config.json evaluations index log.jsonl metrics.jsonl prompts rollouts summary.json',
  )
  expect(readJson(run, 'config.json')).toMatchObject({ format: 1, project: '../..', source: { request: { steps: 3 } } })
  expect(readJson(run, 'adapter/adapter_config.json')).toMatchObject({ peft_type: 'LORA', r: 2 })

  const metrics = readLines(run, 'metrics.jsonl')
  expect(
    lines()
      .map(({ type }) => type)
      .join(' '),
  ).toBe('evaluation step step step evaluation summary')
  expect(lines().slice(1, 4)).toEqual(metrics.map((line) => ({ type: 'step', ...line })))
  expect(metrics.map(({ step }) => step)).toEqual([1, 2, 3])
  for (const key of ['gradNorm', 'entropy', 'memory', 'tokensPerSecond', 'seconds/sample', 'usefulGroups']) {
    expect(metrics[0][key], key).toBeGreaterThan(0)
  }
  for (const id of ['engine', 'reward', 'store', 'checkpoint']) {
    expect(metrics[1][`secondsByPlugin/${id}`], id).toBeGreaterThan(0)
  }
  expect(metrics[0].kl).toBeLessThan(1e-8)
  expect(metrics[2].kl).toBeGreaterThan(1e-6)

  const log = readLines(run, 'log.jsonl')
  expect(log.filter(({ event }) => event === 'step').map((entry) => entry.metrics)).toEqual(metrics)
  expect(log).toContainEqual(expect.objectContaining({ level: 'warn', from: 'eval', event: 'message', step: 0 }))
  expect(log).toContainEqual(expect.objectContaining({ level: 'info', event: 'end', status: 'finished' }))

  const episodes = readLines(run, 'rollouts/step-000002.jsonl')
  expect(episodes).toHaveLength(18)
  expect(episodes.filter(({ verdict }) => verdict.verdict === 'accepted').length / 18).toBe(metrics[1].accuracy)
  expect(episodes.some(({ advantage }) => advantage > 0)).toBe(true)
  for (const { task, tokens, logprobs, entropies, reward } of episodes) {
    expect([logprobs.length, entropies.length]).toEqual([tokens.length, tokens.length])
    expect(task.prompt).toMatch(/^Say/)
    expect(Object.keys(reward.parts)).not.toEqual([])
  }

  const summary = readJson(run, 'summary.json')
  const score = { n: 12, strict: expect.any(Number), lenient: expect.any(Number) }
  expect(summary).toMatchObject({ status: 'finished', steps: 3, eval: { before: score, after: score } })
  expect(summary.eval.after.metrics.strictGain).toBeCloseTo(summary.eval.after.strict - summary.eval.before.strict)
  expect(lines().at(-1)).toMatchObject({ seconds: summary.seconds, eval: summary.eval, folder: run })
})

test('equal runs are equal byte for byte, with or without validation, and another seed is not', async () => {
  const cwd = tinyProject(scratch())
  const requests = { a: {}, b: {}, validated: { set: ['eval.every=1'] }, other: { seed: 1 } }
  for (const [out, request] of Object.entries(requests)) await tinyRun(cwd, { out, steps: 3, ...request })
  const [a, b, validated, other] = Object.keys(requests).map((out) => outcomeOf(join(cwd, out)))
  expect(b).toEqual(a)
  expect(validated.adapter).toEqual(a.adapter)
  expect(other.adapter).not.toEqual(a.adapter)
})

test('a used folder is refused before the model is looked for', async () => {
  const cwd = tinyProject(scratch())
  mkdirSync(join(cwd, 'used'))
  writeFileSync(join(cwd, 'used/notes.txt'), 'mine')
  const { code, stderr } = await rlvr(['train', '--out', 'used', '--model', './missing'], { cwd })
  expect([code, stderr]).toEqual([2, expect.stringContaining('used is not empty')])
  expect(readdirSync(join(cwd, 'used'))).toEqual(['notes.txt'])
})

test('a run that cannot start does not use up its folder', async () => {
  const cwd = tinyProject(scratch())
  expect(await tinyRun(cwd, { out: 'run', model: './missing' })).toMatchObject({ status: 'thrown' })
  expect(existsSync(join(cwd, 'run'))).toBe(false)
})
