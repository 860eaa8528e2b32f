import { resolvePlan, withKernel } from '@rlvr/core'
import engine from '@rlvr/plugin-engine-onnx'
import model from '@rlvr/plugin-model-hf'
import { expect, test } from 'vitest'
import { tinyModel } from '../../../test/support/models.js'
import adaptive from '../src/adaptive.js'
import decoding from '../src/index.js'

const choose = adaptive({ temperature: 1, topK: 10, topP: 1, sure: 1, highEntropy: 5, highVarentropy: 5 })

test.for<[string, number, number, object]>([
  ['sure', 0.5, 1, { temperature: 0 }],
  ['at a fork', 2, 8, { temperature: 1.2, topK: 20, topP: 1 }],
  ['lost', 7, 8, { temperature: 1.3, topK: 10, topP: 0.8 }],
  ['in between', 2, 2, { temperature: 1, topK: 10, topP: 1 }],
])('when the model is %s', ([, bits, squareBits, settings]) => {
  expect(choose({ entropy: bits * Math.LN2, varentropy: squareBits * Math.LN2 ** 2 })).toEqual(settings)
})

test.for([
  [0, 8],
  [100, 1],
])('in the engine, "sure" at %d bits gives %d different replies', async ([sure, distinct]) => {
  const plugins = [
    { use: model, options: { name: tinyModel() } },
    engine,
    { use: decoding, options: { sure, highVarentropy: 100 } },
  ]
  await withKernel(await resolvePlan({ plugins }), {}, async (kernel) => {
    const request = {
      promptIds: [40, 41],
      seeds: [...Array(8).keys()],
      maxTokens: 12,
      temperature: 0,
      decoding: await kernel.get('decoding'),
    }
    const [replies] = await (await kernel.get('sampler')).sample([request])
    expect(new Set(replies.map(({ tokens }) => String(tokens))).size).toBe(distinct)
  })
})
