import { configure, type Entry, mapEpisodes, stage } from '@rlvr/core'
import buffer from '@rlvr/plugin-buffer'
import sft from '@rlvr/plugin-sft'
import { algorithm as dapo } from '@rlvr/preset-dapo'
import { algorithm as ppo } from '@rlvr/preset-ppo'
import { describe, expect, test } from 'vitest'
import { useEngine } from './support/shared-engine.js'
import { finalAccuracy, inline, trainToy } from './support/toy.js'

const engine = useEngine({ rank: 8 })

const method = (advantage: string, loss: string, more = {}): Entry[] => [
  configure('advantage', { method: advantage }),
  configure('loss', { method: loss, ...more }),
]
const twice: Entry = { use: buffer, options: { epochs: 2, minibatches: 2 } }

const algorithms: Record<string, Entry> = {
  GRPO: method('grpo', 'grpo'),
  'GRPO with KL and importance sampling': method('grpo', 'grpo', {
    kl: 0.02,
    resetReferenceEvery: 10,
    importanceCap: 2,
  }),
  'Dr. GRPO': method('dr-grpo', 'dr-grpo'),
  DAPO: dapo,
  GSPO: [method('grpo', 'gspo'), twice],
  CISPO: [method('grpo', 'cispo'), twice],
  RLOO: method('rloo', 'ppo'),
  'REINFORCE++': method('reinforce++', 'ppo'),
  'REINFORCE++ with a baseline': method('reinforce++-baseline', 'ppo'),
  PPO: [ppo, configure('loss', { entropy: 0.001 })],
}

const flip = inline('flip', (ctx) =>
  ctx.on('advantages', (groups) =>
    mapEpisodes(groups, ({ advantage, ...rest }) => ({
      ...rest,
      advantage: typeof advantage === 'number' ? -advantage : advantage.map((value) => -value),
    })),
  ),
)

// Chance is 0.5, and so is any reply that ignores the prompt.
describe.for(Object.entries(algorithms))('%s', ([, algorithm]) => {
  const steps = configure('run', { steps: 60 })

  test('learns the toy task', async () => {
    expect(finalAccuracy(await trainToy([engine(), algorithm, steps]))).toBeGreaterThan(0.8)
  })

  test("fails to when its advantage's sign is flipped", async () => {
    expect(finalAccuracy(await trainToy([engine(), algorithm, steps, flip]))).toBeLessThan(0.55)
  })
})

test('KL starts at 0 and then grows, until the reference is reset', async () => {
  const { reports } = await trainToy([
    configure('loss', { kl: 0.1, resetReferenceEvery: 3 }),
    configure('run', { steps: 4 }),
  ])
  const kl = reports.map(({ updates }) => updates[0].metrics.kl)
  expect([kl[0], kl[3]]).toEqual([expect.closeTo(0, 9), expect.closeTo(0, 9)])
  expect(kl[2]).toBeGreaterThan(1e-4)
})

test('a supervised stage lowers its loss, and the next stage samples what it taught', async () => {
  const { reports } = await trainToy([
    stage('warm-up', [sft, configure('run', { steps: 60 }), configure('optimizer', { learningRate: 0.01 })]),
    stage('rl', [configure('run', { steps: 1, maxTokens: 8, temperature: 0.1 }), configure('loss', { kl: 0.1 })]),
  ])
  const [first, last, rl] = [reports[0], reports[59], reports[60]]
  expect(last.updates[0].loss).toBeLessThan(first.updates[0].loss / 2)
  expect(rl).toMatchObject({ step: 61, stage: 'rl' })
  expect(rl.groups.slice(0, 2).map(({ episodes }) => [episodes.length, episodes[0].text, episodes[0].stop])).toEqual([
    [16, 'odd', 'end'],
    [16, 'even', 'end'],
  ])
  // The reference is where the stage began, not the base model.
  expect(rl.updates[0].metrics.kl).toBeCloseTo(0, 9)
})
