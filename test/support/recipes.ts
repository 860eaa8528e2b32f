// A file and no config, on real models and the CPU. These runs give the figures of docs/results.md.
import { join } from 'node:path'
import { expect, type TestContext } from 'vitest'
import { rlvr } from './cli.js'
import { needData, needModel } from './needs.js'
import { scratch } from './scratch.js'
import { readJson, readLines } from './tiny-run.js'

export async function train(cwd: string, minutes: number, seed: number, ...flags: string[]) {
  const args = ['train', ...flags, '--minutes', `${minutes}`, '--seed', `${seed}`, '--out', 'run']
  const { code, stderr } = await rlvr(args, { cwd, env: { CUDA_VISIBLE_DEVICES: '' } })
  expect(code, stderr).toBe(0)
  const { seconds, eval: tests } = readJson(cwd, 'run/summary.json')
  const { memoryPeak } = readLines(cwd, 'run/metrics.jsonl').at(-1)
  console.log(JSON.stringify({ args, seconds, memoryPeak, ...tests }))
  expect(memoryPeak).toBeLessThan(6e9)
  return tests
}

export const filesIn = (folder: string) => ['--data', join(folder, 'train.jsonl'), '--test', join(folder, 'test.jsonl')]

/** 20 minutes a seed, so each seed is a part of its own. */
export async function learnsWordProblems(context: TestContext, seed: number): Promise<void> {
  const model = needModel(context, 'HuggingFaceTB/SmolLM2-360M-Instruct')
  const files = filesIn(join(needData(context), 'word-problems'))
  const { before, after } = await train(scratch(), 20, seed, ...files, '--model', model)
  expect(after.strict).toBeGreaterThanOrEqual(Math.max(0.35, before.strict + 0.08))
}
