import { join } from 'node:path'
import { Kernel, resolvePlan } from '@rlvr/core'
import { testEngine } from '@rlvr/core/testing'
import engine from '@rlvr/plugin-engine-onnx'
import model from '@rlvr/plugin-model-hf'
import { expect, onTestFinished, test } from 'vitest'
import { learnerChecks } from '../../../core/kernel/dist/testing/learner-checks.js'
import { prepare } from '../../../core/kernel/dist/testing/rig.js'
import { samplerChecks } from '../../../core/kernel/dist/testing/sampler-checks.js'
import { stateChecks } from '../../../core/kernel/dist/testing/state-checks.js'
import { root } from '../../../scripts/workspace.js'

const modelOf = (family: string) => ({ use: model, options: { name: join(root, 'test/fixtures/models', family) } })

for (const family of ['qwen2-spare', 'qwen3', 'gpt2'])
  testEngine(engine, { plugins: [modelOf(family)], options: { rank: 4 } })

// So little memory that every batch is split.
testEngine(engine, { plugins: [modelOf('llama')], options: { memory: 0.05 } })

const each = (change) => (sample) => (requests, options) => sample(requests.map(change), options)

// The suite is only worth passing if a faulty engine fails it.
test.each([
  ['a seed fixes', 'sample', each((request) => ({ ...request, seeds: request.seeds.map((seed) => seed >>> 0) }))],
  ['every stop token', 'sample', each((request) => ({ ...request, ignoreStopIds: true }))],
  ['a stop string', 'sample', each((request) => ({ ...request, stop: undefined }))],
  ['draws follow', 'sample', each((request) => ({ ...request, topK: 2 }))],
  ['a decoding strategy', 'sample', each((request) => ({ ...request, decoding: undefined }))],
  ['an abort', 'sample', (sample) => (requests) => sample(requests)],
  ['the sampler and the learner', 'score', (score) => (sequences) => score(sequences)],
  [
    'the gradient matches',
    'gradient',
    (gradient) => (all, loss, options) =>
      gradient(all, (...args) => ({ ...loss(...args), dEntropy: undefined }), options),
  ],
  [
    'an update reports',
    'update',
    (update) =>
      (all, loss, { optimizer }) =>
        update(all, loss, { optimizer: { ...optimizer, maxGradNorm: 0 } }),
  ],
  ['snapshot copies', 'blend', (blend) => (name, keep) => blend(name, 1 - keep)],
  ['restart makes', 'restart', () => async () => {}],
])('the check "%s" catches a faulty %s', async (start, method, spoil) => {
  const kernel = new Kernel(await resolvePlan({ plugins: [modelOf('llama'), engine] }))
  onTestFinished(() => kernel.close())
  const [sampler, learner] = [await kernel.get('sampler'), await kernel.get('learner')]
  const port = method === 'sample' ? sampler : learner
  port[method] = spoil(port[method])
  const ports = { sampler, learner, tokenizer: (await kernel.get('model')).tokenizer, close: async () => {} }
  const [, check] = Object.entries({ ...samplerChecks, ...learnerChecks, ...stateChecks }).find(([name]) =>
    name.startsWith(start),
  )!
  await expect(check(await prepare(ports, async () => ports, 1e-3))).rejects.toMatchObject({ name: 'AssertionError' })
})
