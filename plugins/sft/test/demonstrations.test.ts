import { resolvePlan, type Task, withKernel } from '@rlvr/core'
import { byteTokenizer, scriptedSampler } from '@rlvr/core/testing'
import environment from '@rlvr/plugin-env-prompt'
import extract from '@rlvr/plugin-extract'
import { expect, test } from 'vitest'
import { sampleOf } from '../../../test/support/samples.js'
import { inline } from '../../../test/support/toy.js'
import { demonstrations, likelihoodLoss } from '../src/index.js'

async function taught(task: Partial<Task>, options = {}, prefill = '') {
  const plugins = [
    inline('model', (ctx) => ctx.provide('model', { tokenizer: byteTokenizer } as never), { provides: ['model'] }),
    inline('sampler', (ctx) => ctx.provide('sampler', scriptedSampler(['x'])), { provides: ['sampler'] }),
    extract,
    { use: environment, id: 'environment', options: { prefill } },
    { use: demonstrations, options },
  ]
  return withKernel(await resolvePlan({ plugins }), {}, async (kernel) => {
    const attempt = await (await kernel.get('environment')).reset({ id: 'row', prompt: 'Q', ...task }, { seed: 0 })
    return byteTokenizer.decode(attempt.demonstrate!())
  })
}

test('the reply ends in the format that the prompt asks for, and then stops', async () => {
  const worked = { reference: '4', fields: { completion: '2+2=4' } }
  expect(await taught(worked)).toBe('2+2=4\n\\boxed{4}<|end|>')
  expect(await taught(worked, { target: 'answer' })).toBe('\\boxed{4}<|end|>')
  expect(await taught({ reference: 'So \\boxed{4}.' })).toBe('So \\boxed{4}.<|end|>')
})

test('the prefill is not taught twice', async () => {
  expect(await taught({ fields: { completion: '<think>a</think>' } }, {}, '<think>')).toBe('a</think><|end|>')
})

test('a block that the prefill opens is closed before the answer', async () => {
  const worked = { reference: '4', fields: { completion: '2+2=4' } }
  expect(await taught(worked, {}, '<think>')).toBe('2+2=4</think>\n\\boxed{4}<|end|>')
  expect(await taught({ reference: '4' }, {}, '<think>\n')).toBe('</think>\n\\boxed{4}<|end|>')
})

test('a row with nothing to teach is named', async () => {
  await expect(taught({})).rejects.toThrow(/"row" has no completion or reference/)
})

test('the loss is the mean negative logprob over the batch', () => {
  const batch = [sampleOf(1), sampleOf(3)]
  expect(likelihoodLoss.prepare(batch)(batch[1], { logprobs: [-1, -2, -3], entropy: [] })).toEqual({
    value: 1.5,
    dLogprobs: [-0.25, -0.25, -0.25],
  })
})
