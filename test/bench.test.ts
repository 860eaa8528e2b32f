// The benchmarks' own arithmetic and bookkeeping. test/full/bench/bench.test.ts runs each of them on a tiny model.
import { appendFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { sum } from '@rlvr/core'
import { openModel } from '@rlvr/plugin-model-hf'
import { expect, test } from 'vitest'
import { flopOf } from './bench/harness/arithmetic.js'
import { choice, choices, count, list, parseFlags, toggle, words } from './bench/harness/flags.js'
import { check, tightest } from './bench/harness/limits.js'
import { ratioAtEqualAccuracy } from './bench/run/accuracy.js'
import { type GroupRecord, Journal, type StepRecord } from './bench/run/journal.js'
import { checkLikeness } from './bench/run/likeness.js'
import { savingsOf } from './bench/run/savings.js'
import { QWEN_0_5B, QWEN_1_5B, writeRandomModel } from './bench/scale/random-model.js'
import { compare, summarize } from './bench/step/figures.js'
import { scratch } from './support/scratch.js'

const group = (promptIds: number[], ...replies: [tokens: number[], reward: number][]): GroupRecord => ({
  promptIds,
  replies: replies.map(([tokens, reward]) => ({ tokens, reward, correct: reward === 1 })),
})

const stepOf = (groups: GroupRecord[], learningRate = 1e-4): StepRecord => ({
  step: 1,
  seconds: 3,
  sample: 1,
  update: 2,
  learningRate,
  peakBytes: 1,
  groups,
})

test('flags are typed, and a wrong one is named', () => {
  const flags = { microBatch: count(4, ''), side: choice(['a', 'b'], ''), full: toggle(''), set: list('') }
  expect(parseFlags(flags, [])).toEqual({ microBatch: 4, side: 'a', full: false, set: [] })
  const given = '--micro-batch 8 --side b --full --set x --set y'.split(' ')
  expect(parseFlags(flags, given)).toEqual({ microBatch: 8, side: 'b', full: true, set: ['x', 'y'] })
  expect(() => parseFlags(flags, ['--micro-batch', '0'])).toThrow('--micro-batch must be a whole number')
  expect(() => parseFlags(flags, ['--side', 'c'])).toThrow('--side must be one of a, b')
  expect(() => parseFlags(flags, ['--sides'])).toThrow('--sides')
})

test('a repeatable choice keeps its order, and a wrong one is named', () => {
  const flags = { way: choices(['a', 'b'], '') }
  expect(parseFlags(flags, '--way b --way a --way b'.split(' '))).toEqual({ way: ['b', 'a'] })
  expect(() => parseFlags(flags, '--way c --way a'.split(' '))).toThrow('--way must be one of a, b')
})

test('bare arguments are names, of which none means all', () => {
  const flags = { name: words(['a', 'b'], ''), seed: count(1, '') }
  expect(parseFlags(flags, 'b --seed 2'.split(' '))).toEqual({ name: ['b'], seed: 2 })
  expect(parseFlags(flags, []).name).toEqual(['a', 'b'])
  expect(() => parseFlags(flags, ['c'])).toThrow('"c" is not one of a, b')
})

test('sampling fewer tokens by chance never raises our ratio', () => {
  const side = (seconds: number, ...lengths: number[]) =>
    summarize([99, seconds].map((seconds) => ({ seconds, sample: 0, update: 0, lengths, peakBytes: 0 })))
  const peer = side(4, 30, 70)
  expect(peer).toMatchObject({ seconds: 4, warmUp: 99, tokens: [100], lengths: { min: 30, mean: 50, max: 70 } })
  expect(compare(side(2, 30, 50), peer)).toEqual({ ratioPerStep: 2, ratioPerToken: 1.6, ratio: 1.6 })
  expect(compare(side(2, 50, 70), peer)).toEqual({ ratioPerStep: 2, ratioPerToken: 2.4, ratio: 2 })
})

test('a benchmark of limits ends with the check that has the least room', () => {
  expect(tightest({ easy: check(1, 10), missed: check(8, 4) })).toMatchObject({ ours: 8, peer: 4, ratio: 0.5 })
})

test.for([
  [QWEN_0_5B, 494e6],
  [QWEN_1_5B, 1544e6],
] as const)("one token's pass takes two operations for each of a Qwen's weights", ([config, parameters]) => {
  const { forward, backward } = flopOf(config, { prompts: 1, promptTokens: 1, groupSize: 1, replyTokens: 1 }, 0)
  expect(forward / 2 / parameters).toBeCloseTo(1, 2)
  expect(backward / forward).toBeCloseTo(1, 2)
})

test('a random model opens, with a token for every row', async () => {
  const folder = scratch()
  const shape = { ...QWEN_0_5B, hidden_size: 28, intermediate_size: 8, num_hidden_layers: 1, vocab_size: 40_000 }
  writeRandomModel(folder, shape)
  const model = await openModel(folder)
  const tensors = await model.readTensors(join(folder, 'model.safetensors'))
  const embedding = tensors['model.embed_tokens.weight']!
  expect([model.tokenizer.size, embedding.shape]).toEqual([40_000, [40_000, 28]])
  expect(Math.sqrt(sum([...embedding.data.slice(-5000)].map((x) => x * x)) / 5000)).toBeCloseTo(0.02, 2)
  expect(new Set(tensors['model.norm.weight']!.data)).toEqual(new Set([1]))
})

test('each saving counts only what the earlier ones have left', () => {
  const groups = [
    group([1, 2, 3], [[7, 8], 1], [[7, 8], 1], [[7, 9, 9, 9], 0]),
    group([1, 2], [[5], 1], [[6], 0], [[4], 0]),
    group([1, 4, 4], [[5], 0], [[5], 0], [[6, 6], 0]),
  ]
  const tokensOf = (phase: 'sample' | 'update') => {
    const { paddedTokens, saved, remainingTokens } = savingsOf([groups], phase)
    const causes = Object.entries(saved).map(([cause, { tokens }]) => [cause, tokens])
    return { paddedTokens, ...Object.fromEntries(causes), remainingTokens }
  }
  expect(tokensOf('update')).toEqual({
    paddedTokens: 63,
    promptPadding: 3,
    endedReplies: 21,
    tiedGroups: 13,
    promptSharedInGroup: 10,
    prefixSharedAcrossGroups: 2,
    identicalReplies: 2,
    prefixSharedByReplies: 1,
    remainingTokens: 11,
  })
  expect(tokensOf('sample')).toMatchObject({ tiedGroups: 0, identicalReplies: 3, remainingTokens: 16 })
})

test('sides that differ in a prompt, a rate or a reward are not compared', () => {
  const ours = [stepOf([group([1], [[2], 1], [[2], 1], [[3], 0])])]
  expect(checkLikeness(ours, [stepOf([group([1], [[2], 1], [[4], 1])])])).toBe(1)
  expect(() => checkLikeness(ours, [stepOf([group([9], [[2], 1])])])).toThrow('their prompts at step 1')
  expect(() => checkLikeness(ours, [stepOf([group([1], [[2], 1])], 1)])).toThrow('the learning rate')
  expect(() => checkLikeness(ours, [stepOf([group([1], [[3], 1])])])).toThrow('the reward')
})

test('a saved side is reused only with its settings and enough steps, and survives a torn line', () => {
  const journal = new Journal(scratch(), 'peer')
  expect(() => journal.checkReusable({}, 1)).toThrow('Make it with --sides peer')
  journal.begin({ threads: 2 }, {})
  journal.add(stepOf([]))
  appendFileSync(join(journal.folder, 'steps.jsonl'), '{"step":2,"sec')
  journal.checkReusable({ threads: 2 }, 1)
  expect(() => journal.checkReusable({ threads: 4 }, 1)).toThrow('differs in threads')
  expect(() => journal.checkReusable({ threads: 2 }, 2)).toThrow('has 1 steps of 2')
})

test("a folder that is not the benchmark's is never replaced", () => {
  const journal = new Journal(scratch(), 'ours')
  mkdirSync(journal.folder)
  expect(() => journal.begin({}, {})).toThrow('Choose another --out')
})

test("speed at equal accuracy is taken where the peer's lead in learning is largest", () => {
  const curve = (...points: [number, number][]) =>
    points.map(([seconds, accuracy], step) => ({ step, seconds, accuracy, low: 0, high: 1 }))
  const ours = curve([0, 0.4], [1, 0.5], [2, 0.55], [3, 0.8])
  expect(ratioAtEqualAccuracy(ours, curve([0, 0.4], [10, 0.45], [15, 0.6], [30, 0.7]))).toBe(5)
  expect(ratioAtEqualAccuracy(ours, curve([0, 0.4], [10, 0.9]))).toBe(0)
  expect(ratioAtEqualAccuracy(ours, curve([0, 0.4], [10, 0.3]))).toBeUndefined()
})
