import { expect, test } from 'vitest'
import { Budget } from '../src/budget.js'
import { Sets } from '../src/sets.js'
import { wavesOf } from '../src/waves.js'

const GIB = 2 ** 30

/** About a 7B model on an 80 GB card. */
function budgetFor({ weights = 'lora', ranks = 1, deviceBytes = 80 * GIB, memory = undefined } = {}) {
  const linears = Object.fromEntries(Array.from({ length: 28 * 7 }, (_, at) => [at, [3584, 9300]]))
  const weightBytes = (7.6e9 * (weights === 'all' ? 4 : 2)) / ranks
  const shape = { layers: 28, width: 3584, keyWidth: 512, vocabulary: 152_064, numberBytes: 2, linears, obstacles: {} }
  const facts = { ...shape, device: 'NVIDIA H100', deviceBytes, weightBytes }
  return new Budget(facts, { weights, memory, shards: ranks > 1 }, () => {})
}

const setsFor = (options) => new Sets({ budget: budgetFor(options), ranks: { all: async () => [] } })

test('a run that cannot fit is refused, with what would fit', async () => {
  const refusal =
    /all of this model's weights takes at least 114.\d GiB .* H100 has 80.0 GiB.*weights=lora.*parallel=fsdp/
  expect(() => setsFor({ weights: 'all' }).checkRoom()).toThrow(refusal)
  expect(() => budgetFor({ deviceBytes: 15 * GIB }).checkRoom(1)).toThrow(/smaller model.*fsdp/)
  budgetFor().checkRoom(1)

  // Two shards hold the policy, but not PPO's critic beside it.
  const sharded = setsFor({ weights: 'all', ranks: 2 })
  sharded.checkRoom()
  await expect(sharded.entry('critic')).rejects.toMatchObject({ name: 'InputError' })
})

test('the adapter is merged only where a second copy of the model leaves room to work', () => {
  expect(budgetFor().merges).toBe(true)
  expect(budgetFor({ deviceBytes: 40 * GIB }).merges).toBe(false)
  expect(budgetFor({ memory: 4096 }).merges).toBe(false)
  expect(budgetFor({ ranks: 2 }).merges).toBe(false)
  expect(budgetFor({ deviceBytes: null }).merges).toBe(false)
})

test('batches of nearly the same size share their graphs, within the memory', () => {
  expect(budgetFor().cacheFor(70, 300)).toEqual(budgetFor().cacheFor(128, 512))
  expect(budgetFor({ memory: 3000 }).cacheFor(50, 250)).toEqual({ capacity: 61, length: 256 })
  expect(budgetFor({ deviceBytes: null }).cacheFor(3, 30)).toEqual({ capacity: 3, length: 30 })
})

test('replies wait for a free row, but one very long prompt gets a wave of its own', () => {
  const repliesTo = (length, count) => {
    const request = { promptIds: new Array(length).fill(1) }
    return Array.from({ length: count }, () => ({ request, limit: 200 }))
  }
  const [budget, replies] = [budgetFor({ memory: 3000 }), [...repliesTo(8000, 2), ...repliesTo(50, 300)]]
  const outline = (refills) =>
    wavesOf(replies, budget, refills).map(({ replies, capacity, length }) => [replies.length, capacity, length])
  expect(outline(true)).toEqual([
    [300, 61, 250],
    [2, 2, 8200],
  ])
  expect(outline(false).slice(0, 5)).toEqual([...new Array(4).fill([61, 61, 250]), [56, 56, 250]])
})
