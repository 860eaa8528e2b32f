import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { accepted, definePlugin, rejected, rollOut, unscorable } from '@rlvr/core'
import { byteTokenizer, scriptedSampler, testVerifier } from '@rlvr/core/testing'
import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'

const near = definePlugin({
  name: 'near',
  kernel: '^1.0.0',
  schema: { type: 'object', properties: { within: { type: 'number', default: 0 } } },
  provides: ['verifier'],
  setup: (ctx, { within }) =>
    ctx.provide('verifier', {
      verify({ answer, task }) {
        if (!task.reference) return unscorable('bad-reference')
        return Math.abs(Number(answer) - Number(task.reference)) <= within ? accepted() : rejected('mismatch')
      },
    }),
})

testVerifier(near, {
  options: { within: 1 },
  accepted: [{ answer: '41', reference: '42', score: 1 }],
  rejected: [{ answer: '40', reference: '42', reason: 'mismatch' }],
  unscorable: [{ answer: '42', reason: /reference/ }],
  junk: true,
})

test("testVerifier fails each wrong case, under Node's own runner too", () => {
  const file = join(scratch(), 'wrong.test.mjs')
  writeFileSync(
    file,
    `import { testVerifier } from '${new URL('../dist/testing/index.js', import.meta.url)}'
    let calls = 0
    const verify = ({ answer }) => ({
      verdict: answer === 'fickle' && calls++ ? 'rejected' : 'accepted',
      score: answer === 'big' ? 2 : 1, confidence: 1, reason: 'match',
    })
    testVerifier({ verify }, {
      accepted: [{ answer: 'fine' }, { answer: 'big' }, { answer: 'fickle' }, { answer: 'a', reason: 'b' }, { answer: 'a', score: 0.5 }],
      rejected: [{ answer: 'wrong' }],
      junk: true,
    })`,
  )
  const { status, stdout } = spawnSync(process.execPath, ['--test-reporter=tap', file], { encoding: 'utf8' })
  expect(status).toBe(1)
  expect(stdout).toMatch(/# pass 1\n# fail 10\n/)
})

test('testVerifier refuses a table that would be ignored', () => {
  expect(() => testVerifier(near, { accept: [] } as never)).toThrow(/no table "accept"/)
  expect(() => testVerifier(near, {})).toThrow(/at least one case/)
})

test('a scripted sampler plays its replies through a rollout', async () => {
  const sampler = scriptedSampler(['né', 'a reply that is too long', 'a</x> b'])
  const reset = () => ({ promptIds: byteTokenizer.encode('q'), stop: ['</x>'], step: () => ({ done: true as const }) })
  const players = { sampler, tokenizer: sampler.tokenizer, environment: { reset } }
  await sampler.sync(3)
  const [group] = await rollOut([{ id: 't', prompt: 'q' }], players, {
    groupSize: 4,
    seed: 0,
    temperature: 1,
    maxTokens: 7,
  })
  expect(group!.episodes.map(({ text, stop, spans }) => [text, stop, spans[0]!.version])).toEqual([
    ['né', 'end', 3],
    ['a reply', 'length', 3],
    ['a</x>', 'stop', 3],
    ['né', 'end', 3],
  ])
  expect(sampler.requests).toHaveLength(1)
})

test('a script can be a function of the prompt', async () => {
  const sampler = scriptedSampler(({ prompt, index }) => `${prompt}${index}`)
  const request = { promptIds: byteTokenizer.encode('hi'), seeds: [5, 6], temperature: 1, maxTokens: 9 }
  const [replies] = await sampler.sample([request])
  expect(replies!.map(({ tokens }) => byteTokenizer.decode(tokens))).toEqual(['hi0<|end|>', 'hi1<|end|>'])
  await expect(sampler.sample([request], { signal: AbortSignal.abort() })).rejects.toThrow()
})
