// Every speed benchmark, with its real peer, on a tiny model. The figures mean nothing here, but must add up.
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { tinyModel } from '../../support/models.js'
import { needLlamaServer, needPython } from '../../support/needs.js'
import { scratch } from '../../support/scratch.js'

function call(line: string, ...more: string[]) {
  const args = [...line.split(' '), '--model', tinyModel('llama'), '--threads', '1', '--json', ...more]
  return spawnSync(process.execPath, [join(root, 'scripts/bench.js'), ...args], { encoding: 'utf8' })
}

function bench(line: string, ...more: string[]) {
  const { status, stdout, stderr } = call(line, ...more)
  expect(status, stderr).toBe(0)
  return JSON.parse(stdout)
}

test('step', (context) => {
  needPython(context)
  const { ours, peer, ratio, rlvr, trl, matmul } = bench('step --repeats 2 --prompts 1 --group-size 4 --reply-tokens 8')
  expect((ratio * ours) / peer).toBeCloseTo(1)
  expect([rlvr.everyStep.length, trl.everyStep.length]).toEqual([2, 2])
  expect(Object.keys(trl.tried)).toContain(String(trl.microBatch))
  expect(rlvr.peakMiB).toBeGreaterThan(rlvr.enginePeakMiB)
  expect(matmul.share).toBeLessThan(1)
})

const SHAPED = 'step --shape tiny --lengths uneven --prompt-tokens 8 --reply-tokens 32 --micro-batch 8 --repeats 1'

test("step names the fastest of TRL's set-ups, and survives one that fails", (context) => {
  needPython(context)
  // PyTorch has no flash attention of this kind for the CPU.
  const ways = ['continuous-flash', 'generate', 'continuous'].flatMap((name) => ['--generation', name])
  const { rlvr, trl, trlOthers, peer, ratio, ratioPerStep, ratioPerToken } = bench(
    `${SHAPED} --engine torch --dtype bfloat16 --prompts 16`,
    ...ways,
  )
  const [failed, slower] = trlOthers
  expect(failed).toEqual({ generation: 'continuous-flash', error: expect.stringContaining('_flash_attention_forward') })
  expect([trl.generation, slower.generation].sort()).toEqual(['continuous', 'generate'])
  expect(peer).toBeLessThanOrEqual(slower.seconds)
  expect(ratio).toBe(Math.min(ratioPerStep, ratioPerToken))
  for (const { lengths } of [rlvr, trl, slower]) {
    // The mean of 128 lengths has a standard error of 1.
    expect(Math.abs(lengths.mean - 16.4)).toBeLessThan(4)
    expect([lengths.min < 4, lengths.max]).toEqual([true, 32])
  }
})

test('step gives our figures when TRL does not answer in time', (context) => {
  needPython(context)
  const endless = '--trl generation_kwargs={"min_new_tokens":30000,"max_new_tokens":30000}'
  const { status, stdout } = call(`${SHAPED} --timeout 1 ${endless}`)
  const { ours, trlOthers, ratio } = JSON.parse(stdout)
  expect([status, ours > 0, ratio]).toEqual([1, true, null])
  expect(trlOthers).toEqual([{ generation: 'generate', error: expect.stringContaining('no answer in 1 s') }])
})

test("run, with TRL's side made once and reused", (context) => {
  needPython(context)
  const out = scratch()
  const small = '--set run.steps=3 --set run.prompts=2 --set eval.tasks=4 --set eval.maxTokens=4'
  const line = `run --steps 2 --full --eval-every 2 --micro-batch 8 ${small}`
  const alone = bench(line, '--sides', 'peer', '--out', out)
  expect(alone).toMatchObject({ ours: null, ratio: null })

  const { ours, peer, ratio, full } = bench(line, '--sides', 'ours', '--out', out)
  expect(peer).toBe(alone.peer)
  expect((ratio * ours) / peer).toBeCloseTo(1)
  for (const curve of [full.rlvr, full.trl]) expect(curve).toMatchObject([{ step: 0 }, { step: 2 }, { step: 3 }])
  expect(full.trl[1].seconds).toBe(peer)
  expect(readFileSync(full.plot, 'utf8').match(/<circle cx="[\d.]+" cy="[\d.]+"/g)).toHaveLength(6)

  expect(call(line, '--out', out).stderr).toContain("holds TRL's run")
  expect(call(line, '--out', out, '--sides', 'ours', '--set', 'run.seed=1').stderr).toContain('differs in prompts')
})

test('sample', (context) => {
  const server = needLlamaServer(context)
  const folder = server.includes('/') ? ['--llama-cpp', dirname(server)] : []
  const { ours, peer, ratio, llamaCpp } = bench('sample --repeats 1 --batch 4 --reply-tokens 8', ...folder)
  expect((ratio * peer) / ours).toBeCloseTo(1)
  expect((peer * llamaCpp.seconds[0]) / 32).toBeCloseTo(1)
})

test('scale', () => {
  const { steps, checks } = bench('scale --part batch --repeats 1 --reply-tokens 8')
  expect(steps.batch.prompts).toBe(10)
  expect(checks['batch: growth of time'].limit).toBeCloseTo(10)
})

test.for([
  'busy --repeats 1 --prompts 1 --group-size 2 --reply-tokens 8',
  'turns --repeats 1 --prompts 1 --group-size 2 --reply-tokens 4 --turns 3',
])('%s', (line) => {
  const { seconds, ours, peer, ratio } = bench(line)
  const [fast, slow] = seconds.busy ? [seconds.quiet, seconds.busy] : [seconds.one, seconds.several]
  expect([ours, (ratio * ours) / peer]).toEqual([expect.closeTo(slow[0] / fast[0]), expect.closeTo(1)])
})

test('start', () => {
  const { checks, tightest, ours, nodeAlone } = bench('start --repeats 1 --set eval.tasks=2')
  expect(Object.keys(checks)).toEqual(['help', 'verify', 'helpThroughNpm', 'verifyThroughNpm', 'firstToken'])
  expect([ours, nodeAlone > 0]).toEqual([checks[tightest].ours, true])
})

test('agent', () => {
  const { seconds, ours, sameEpisodes } = bench('agent --repeats 1 --steps 1 --warm-up 1 --prompts 1')
  expect([ours, sameEpisodes]).toEqual([expect.closeTo(seconds.agent[0] / seconds.tools[0]), expect.any(Number)])
})

test('serve', () => {
  const { ours, peer, ratio, together, alone } = bench('serve --repeats 1 --clients 4 --reply-tokens 8')
  expect([together, alone]).toEqual([[ours], [peer]])
  expect((ratio * peer) / ours).toBeCloseTo(1)
})
