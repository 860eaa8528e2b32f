import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { createRandom, sum } from '@rlvr/core'
import { expect, test } from 'vitest'
import type { LossOptions } from '../plugins/grpo/dist/loss-options.js'
import { policyLoss } from '../plugins/grpo/dist/losses.js'
import { root } from '../scripts/workspace.js'
import { tinyModel } from './support/models.js'
import { needPython } from './support/needs.js'
import { sampleOf } from './support/samples.js'

const pairs: [Omit<LossOptions, 'maxTokens'>, object][] = [
  [{ method: 'grpo' }, { loss_type: 'grpo' }],
  [
    { method: 'grpo', kl: 0.1 },
    { loss_type: 'grpo', beta: 0.1, use_bias_correction_kl: false },
  ],
  [
    { method: 'grpo', kl: 0.1, klCorrection: true },
    { loss_type: 'grpo', beta: 0.1 },
  ],
  [{ method: 'dr-grpo' }, { loss_type: 'dr_grpo' }],
  [{ method: 'dapo' }, { loss_type: 'dapo', epsilon_high: 0.28 }],
  [
    { method: 'ppo', dualClip: 1.5 },
    { loss_type: 'bnpo', delta: 1.5 },
  ],
  [{ method: 'gspo' }, { loss_type: 'grpo', importance_sampling_level: 'sequence', epsilon: 3e-4, epsilon_high: 4e-4 }],
  [{ method: 'cispo' }, { loss_type: 'cispo', epsilon_high: 5 }],
]

test("values and derivatives match TRL's on the same batch", (context) => {
  const python = needPython(context)
  const random = createRandom('trl')
  const near = (base: number[], size: number) => base.map((value) => value + size * (random.next() - 0.5))
  const batch = Array.from({ length: 24 }, (_, at) => {
    const oldLogprobs = near(new Array(random.int(1, 12)).fill(-6), 3)
    const current = near(oldLogprobs, [0.001, 0.6, 4][at % 3])
    const advantage = at % 7 === 0 ? 0 : 2 * random.next() - 1
    return { ...sampleOf(current.length, { advantage, oldLogprobs, referenceLogprobs: near(current, 2) }), current }
  })
  const settings = pairs.map(([, theirs]) => ({ max_completion_length: 16, ...theirs }))
  const input = JSON.stringify({ model: tinyModel(), batch, settings })
  const output = execFileSync(python, [join(root, 'test/python/trl_losses.py')], {
    input,
    env: { ...process.env, OMP_NUM_THREADS: '1' },
    stdio: 'pipe',
    encoding: 'utf8',
  })
  const results = JSON.parse(output.trim().split('\n').at(-1)!)

  for (const [at, [ours]] of pairs.entries()) {
    const term = policyLoss({ ...ours, maxTokens: 16 }).prepare(batch)
    const terms = batch.map((sample) => term(sample, { logprobs: sample.current, entropy: [] }))
    const got = { value: sum(terms.map(({ value }) => value)), slopes: terms.flatMap(({ dLogprobs }) => dLogprobs) }
    const { value, slopes } = results[at]
    expect(got, JSON.stringify(ours)).toEqual({
      value: expect.closeTo(value, 10),
      slopes: slopes.map((slope: number) => expect.closeTo(slope, 10)),
    })
  }
})
