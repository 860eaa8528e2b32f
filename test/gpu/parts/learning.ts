import { configure } from '@rlvr/core'
import { algorithm as ppo } from '@rlvr/preset-ppo'
import { finalAccuracy, trainToy } from '../../support/toy.js'
import { check, engineOptions, together } from '../check.js'

const RUNS = [
  ['GRPO with LoRA', [], { rank: 8 }],
  ['PPO with LoRA', [ppo], { rank: 8 }],
  ['GRPO with all weights', [], { weights: 'all' }],
] as const

together(() => {
  for (const [name, algorithm, options] of RUNS) {
    check(`${name} learns the toy task in bf16`, async (check) => {
      const { reports } = await trainToy([
        { use: check.engine, id: 'engine', options: { ...engineOptions, dtype: 'bfloat16', ...options } },
        [...algorithm],
        configure('run', { steps: 60 }),
      ])
      // Chance is 0.5.
      check.hold('first accuracy', finalAccuracy({ reports: reports.slice(0, 3) }), { below: 0.7 })
      check.hold('last accuracy', finalAccuracy({ reports }), { above: 0.8 })
    })
  }
})
