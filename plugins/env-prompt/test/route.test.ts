import { type Entry, use } from '@rlvr/core'
import robot from '@rlvr/plugin-env-robot'
import math from '@rlvr/plugin-verifier-math'
import { expect, test } from 'vitest'
import { play } from '../../../test/support/play.js'
import plain, { route } from '../src/index.js'

const fields = { scene: { red: 'table' }, goal: { on: { red: 'tray' } } }
const routed = (options = {}): Entry[] => [
  use(plain, { id: 'plain' }),
  use(robot, { id: 'arm' }),
  use(route, { id: 'environment', options: { domains: { robot: 'arm', math: 'plain' }, ...options } }),
  math,
]

test("a task's domain picks its environment", async () => {
  const turns = async (domain: string) =>
    (await play(routed({ fallback: 'plain' }), { domain, fields }, ['pick red\n', 'place tray\n'])).episode.spans.length
  expect([await turns('robot'), await turns('constructor')]).toEqual([2, 1])
})

test('a domain without an environment is named', async () => {
  await expect(play(routed(), { domain: 'robt' })).rejects.toThrow(
    /"robt".*Did you mean "robot".*environment\.fallback/,
  )
})
