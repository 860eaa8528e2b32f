// A tiny random model learns to move the arm from the reward alone, through the robot's own environment and verifier.
import { configure, deriveSeed, type Entry, type PluginContext, use } from '@rlvr/core'
import arm, { verifier } from '@rlvr/plugin-env-robot'
import model from '@rlvr/plugin-model-hf'
import { expect, test } from 'vitest'
import { tinyModel } from './support/models.js'
import { finalAccuracy, inline, shuffleRewards, trainToy } from './support/toy.js'

const COMMANDS = ['pick red', 'pick blue', 'place tray', 'place mat']

const tasks = Object.entries({ red: 'tray', blue: 'mat' }).map(([block, spot]) => ({
  id: block,
  prompt: `Put ${block} on the ${spot}.`,
  fields: { scene: { red: 'table', blue: 'table' }, goal: { on: { [block]: spot } } },
}))

/** A random model cannot spell. So it reads each message as one token, and each token that it writes is a command. */
function abridge(ctx: PluginContext): void {
  const inner = ctx.get('model')
  const { size } = inner.tokenizer
  const encode = (text: string) => [deriveSeed(text) % size]
  const decode = (ids: readonly number[]) => ids.map((id) => `${COMMANDS[id % COMMANDS.length]}\n`).join('')
  ctx.provide('model', { ...inner, tokenizer: { size, stopIds: [], encode, decode } })
}

const take = (count: number) => Array.from({ length: count }, (_, at) => tasks[at % tasks.length]!)

const robot: Entry[] = [
  use(model, { id: 'weights', options: { name: tinyModel() } }),
  { id: 'model', remove: true },
  inline('abridged', abridge, { lifetime: 'run', provides: ['model'], requires: [{ kind: 'model', id: 'weights' }] }),
  inline('data', (ctx) => ctx.provide('dataset', { take, heldOut: () => [] }), { provides: ['dataset'] }),
  use(arm, { id: 'environment', options: { spareTurns: 0 } }),
  use(verifier, { id: 'verifier' }),
  configure('run', { steps: 60, maxTokens: 4 }),
]

// Chance is 1 in 16, and a policy that ignores the goal succeeds at most half of the time.
test('the reward teaches the arm both moves', async () => {
  expect(finalAccuracy(await trainToy(robot))).toBeGreaterThan(0.8)
})

test('shuffled rewards do not', async () => {
  expect(finalAccuracy(await trainToy([robot, shuffleRewards]))).toBeLessThan(0.3)
})
