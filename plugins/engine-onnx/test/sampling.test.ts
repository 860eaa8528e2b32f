// What a call of `sample` computes, counted in the rows that go through the network.
import { createRandom, type SampleRequest, sum } from '@rlvr/core'
import { expect, onTestFinished, test, vi } from 'vitest'
import type { TinyModel } from '../../../test/support/models.js'
import { Network } from '../src/worker/network.js'
import { everyModel, openEngine } from './rig.js'

const random = createRandom('sampling')
const ids = (length: number) => Array.from({ length }, () => random.int(3, 300))
const requestOf = (promptIds: number[], maxTokens: number, seeds = [1]): SampleRequest => ({
  promptIds,
  seeds,
  maxTokens,
  temperature: 1,
})

async function open(family: TinyModel = 'llama') {
  const finished: number[] = []
  const engine = await openEngine(family, {}, { tick: (count) => finished.push(count) })
  const embed = vi.spyOn(Network.prototype, 'embed')
  onTestFinished(() => embed.mockRestore())
  /** With the rows of each turn. */
  async function sample(requests: SampleRequest[], willTrain = false) {
    embed.mockClear()
    const groups = await engine.sample(requests, 0, willTrain)
    return { groups, rows: embed.mock.calls.map(([tokens]) => tokens.length) }
  }
  return { engine, sample, finished }
}

test('a start that prompts share is computed once, also within a page', async () => {
  const { sample } = await open()
  const system = ids(45)
  const requests = [1, 2, 3].map((first) => requestOf([...system, first, ...ids(9)], 1, [1, 2]))
  expect((await sample(requests)).rows).toEqual([45 + 3 * 10])
})

test('waiting requests take the places of those that end, and the count of finished ones rises all along', async () => {
  const { sample, finished } = await open()
  const lengths = Array.from({ length: 600 }, (_, at) => (at < 100 && at % 20 === 0 ? 40 : 4 + (at % 5)))
  const { rows } = await sample(
    lengths.map((length, at) => requestOf([3 + (at % 290), 3 + Math.floor(at / 290)], length)),
  )
  // In waves of 128 it would take 40 turns for the first, and 8 for each of the other four.
  expect(rows).toHaveLength(40)
  expect(Math.min(...rows.slice(0, 20))).toBeGreaterThanOrEqual(128)
  expect(Math.max(...finished.map((count, at) => count - (finished[at - 1] ?? 0)))).toBeLessThan(60)
})

test.for(everyModel)(
  'on %s, a later turn computes only what is new, and gives what a fresh start gives',
  async (family) => {
    const { engine, sample } = await open(family)
    let requests = [requestOf(ids(40), 9, [1, 2, 3])]
    for (let turn = 0; turn < 3; turn++) {
      const { groups, rows } = await sample(requests)
      // The last sampled token, the observation, and all but the last of the new tokens.
      if (turn > 0) expect(sum(rows)).toBe(3 * (1 + 7 + 8))
      if (turn === 2) {
        engine.forget()
        const fresh = await sample(requests)
        expect(sum(fresh.rows)).toBeGreaterThan(sum(rows) + 40)
        expect(fresh.groups.flat().map(({ tokens }) => tokens)).toEqual(groups.flat().map(({ tokens }) => tokens))
      }
      requests = requests.flatMap(({ promptIds }, at) =>
        groups[at].map(({ tokens }) => requestOf([...promptIds, ...tokens, ...ids(7)], 9)),
      )
    }
  },
)

test('a call that goes on with no episode owes nothing to the one before', async () => {
  const { sample } = await open()
  const system = ids(70)
  const requests = [requestOf([...system, ...ids(5)], 6, [1, 2])]
  const first = await sample(requests)
  await sample([requestOf([...system, ...ids(9)], 6)])
  expect(await sample(requests)).toEqual(first)
})

test("training computes a prompt whole, even one that goes on from an evaluation's", async () => {
  const { sample } = await open()
  const evaluated = ids(70)
  await sample([requestOf(evaluated, 1)])
  expect((await sample([requestOf([...evaluated, ...ids(9)], 1)], true)).rows).toEqual([79])
})

test('after an aborted call, the next is as on a fresh engine', async () => {
  let ticks = 0
  const tick = () => {
    if (++ticks === 4) throw new Error('aborted')
  }
  const [engine, fresh] = [await openEngine('llama', {}, { tick }), await openEngine('llama')]
  const requests = [requestOf(ids(50), 9, [1, 2, 3])]
  await expect(engine.sample(requests, 0)).rejects.toThrow('aborted')
  expect(await engine.sample(requests, 0)).toEqual(await fresh.sample(requests, 0))
})
