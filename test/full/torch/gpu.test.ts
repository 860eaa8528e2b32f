// The part of `npm run test:gpu` that vitest runs. scripts/gpu.js names the device and counts its kind.
import { configure, episodesOf, mean } from '@rlvr/core'
import torch from '@rlvr/plugin-engine-torch'
import { algorithm as ppo } from '@rlvr/preset-ppo'
import { describe, expect, test } from 'vitest'
import { tinyModel } from '../../support/models.js'
import {
  gradientOf,
  openOnnx,
  openTorch,
  testTorchEngine,
  torchOptions,
  unevenBatch,
  warmUp,
  worstDistance,
} from '../../support/torch.js'
import { trainToy } from '../../support/toy.js'

const { RLVR_GPU_DEVICE: device, RLVR_GPU_COUNT: count } = process.env

describe.skipIf(!device)(`on ${device ?? 'a GPU, with `npm run test:gpu`'}`, () => {
  // The suite compares bits, and differences of 1e-3.
  const exact = { device, dtype: 'float32', deterministic: true }
  testTorchEngine(tinyModel('qwen2-spare'), exact)

  test.for([{}, { processes: 2, parallel: 'ddp' }, { processes: 2, parallel: 'fsdp' }])(
    "with %j, gradients are the ONNX engine's",
    async (options, context) => {
      if ('processes' in options && Number(count) < 2) context.skip('needs two devices')
      const [ours, onnx] = await Promise.all([openTorch(context, { ...exact, ...options }), openOnnx()])
      await Promise.all([warmUp(ours), warmUp(onnx)])
      for (const batch of [unevenBatch(), unevenBatch().slice(0, 1)]) {
        expect(worstDistance(await gradientOf(ours, batch), await gradientOf(onnx, batch))).toBeLessThan(1e-4)
      }
    },
  )

  test.for([
    ['GRPO with LoRA', [], { rank: 8 }],
    ['PPO with LoRA', [ppo], { rank: 8 }],
    ['GRPO with all weights', [], { weights: 'all' }],
  ] as const)('%s learns the toy task in bf16', async ([, algorithm, options], context) => {
    const engine = { ...torchOptions(context), device, dtype: 'bfloat16', ...options }
    const { reports } = await trainToy([
      { use: torch, id: 'engine', options: engine },
      [...algorithm],
      configure('run', { steps: 60 }),
    ])
    const last = episodesOf(reports.slice(-5).flatMap(({ groups }) => groups))
    // Chance is 0.5.
    expect(mean(last.map(({ verdict }) => verdict?.score ?? 0))).toBeGreaterThan(0.8)
  })
})
