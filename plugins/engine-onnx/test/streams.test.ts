// The running batch, driven turn by turn, so that nothing depends on timing.
import { createRandom, type DrawnToken, type StreamRequest, sum } from '@rlvr/core'
import { likeliestFew } from '@rlvr/core/engines'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { TinyModel } from '../../../test/support/models.js'
import { draw } from '../src/worker/draw.js'
import { everyModel, openEngine } from './rig.js'

const random = createRandom('batch')
const ids = (length: number) => Array.from({ length }, () => random.int(3, 300))
/** A budget whose cache has so many pages of 32 tokens for the tiny Llama. */
const pages = (count: number) => (count * 32 * 256 * 8) / 7 + 1

async function open(family: TinyModel = 'llama', budget = 2 ** 28) {
  const [requests, drawn, errors]: [StreamRequest[], DrawnToken[][], unknown[]] = [[], [], []]
  const engine = await openEngine(
    family,
    { budget },
    {
      drawn(tokens) {
        for (const [id, token] of tokens) drawn[id].push(token)
      },
      dropped: (id, error) => errors.push(`${id} ${error}`),
    },
  )
  const batch = engine.streams
  async function join(promptIds: number[], maxTokens: number, more: Partial<StreamRequest> = {}) {
    const id = requests.push({ promptIds, maxTokens, seed: requests.length, temperature: 1, ...more }) - 1
    drawn[id] = []
    await batch.join(id, requests[id])
    return id
  }
  /** Takes turns, and tells how many tokens each reply then has. */
  async function turns(count = Infinity) {
    for (let turn = 0; turn < count && !batch.isEmpty; turn++) await batch.turn()
    return drawn.map(({ length }) => length)
  }
  async function expectAsSampled() {
    const sampled = await engine.sample(
      requests.map((request) => ({ ...request, seeds: [request.seed] })),
      0,
    )
    for (const [id, [{ tokens, logprobs }]] of sampled.entries()) {
      expect(drawn[id].map((token) => token.id)).toEqual(tokens.slice(0, drawn[id].length))
      for (const [at, { logprob }] of drawn[id].entries()) expect(logprob).toBeCloseTo(logprobs[at], 3)
    }
    expect(errors).toEqual([])
  }
  return { engine, batch, drawn, errors, join, turns, expectAsSampled }
}

test.for(everyModel)('on %s, replies that join at any time are those of sample', async (family) => {
  const { join, turns, expectAsSampled } = await open(family)
  const system = ids(70)
  for (const prompt of [ids(1), system, [...system, ...ids(300)], ids(32), ids(33), system.slice(0, 40)]) {
    await join(prompt, 36)
    await turns(3)
  }
  expect(await turns()).toEqual([36, 36, 36, 36, 36, 36])
  await expectAsSampled()
})

test('a reply joins at the next token, also while a long prompt is read, and leaves at once', async () => {
  const { batch, join, turns } = await open()
  const first = await join(ids(9), 2000)
  expect(await turns(5)).toEqual([5])
  await join(ids(1500), 2000)
  expect(await turns(2)).toEqual([7, 0])
  await join(ids(20), 3)
  expect(await turns(3)).toEqual([10, 0, 3])
  batch.leave(first)
  expect(await turns(1)).toEqual([10, 0, 3])
})

test('a prompt starts from what an earlier reply computed, until the weights change', async () => {
  const { engine, drawn, join, turns, expectAsSampled } = await open()
  const prompt = ids(700)
  await join(prompt, 5)
  await turns()
  await join([...prompt, ...drawn[0].map(({ id }) => id), ...ids(10)], 1)
  expect(await turns(1)).toEqual([5, 1])
  await expectAsSampled()
  engine.blend('policy', 0.5, 'base')
  await join(prompt, 1)
  expect(await turns(1)).toEqual([5, 1, 0])
})

test('past the budget, requests wait in order, and the newest makes way for a reply that grows', async () => {
  const { batch, join, turns, expectAsSampled } = await open('llama', pages(8))
  // None has room set aside for its 150 tokens. The last would fit, but came after one that does not.
  for (const length of [40, 40, 130, 1]) await join(ids(length), length === 40 ? 150 : 20)
  expect(await turns(88)).toEqual([88, 88, 0, 0])
  expect(await turns(10)).toEqual([98, 89, 0, 0])
  batch.leave(0)
  expect(await turns()).toEqual([98, 150, 20, 20])
  await expectAsSampled()
})

test('a prompt too long for the budget is refused, and a reply is cut off at its end', async () => {
  const { drawn, join, turns } = await open('llama', pages(4))
  await expect(join(ids(128), 1)).rejects.toMatchObject({
    code: 'context-length',
    message: expect.stringContaining('engine.memory'),
  })
  await join(ids(100), 2000)
  expect(await turns()).toEqual([0, 28])
  expect(drawn[1].at(-1)!.stop).toBe('length')
})

test('a reply whose logits are not finite fails alone', async () => {
  const { errors, join, turns } = await open()
  await join(ids(5), 4, { temperature: 1e-45 })
  await join(ids(5), 4)
  expect(await turns()).toEqual([0, 4])
  expect(String(errors)).toMatch(/^0 .*not finite/)
})

test('in a small cache, any order of joining and leaving gives the replies of sample', async () => {
  const { batch, join, turns, expectAsSampled } = await open('llama', pages(16))
  const stems = [ids(120), ids(120)]
  for (let round = 0; round < 60; round++) {
    const id = await join(
      [...random.pick(stems).slice(0, random.int(0, 120)), ...ids(random.int(1, 9))],
      random.int(1, 70),
    )
    await turns(random.int(0, 12))
    if (random.next() < 0.3) batch.leave(random.int(Math.max(0, id - 5), id))
  }
  expect((await turns()).filter((count) => count > 0).length).toBeGreaterThan(40)
  await expectAsSampled()
})

test('the likeliest few, top-k and top-p are those of a full sort', () => {
  const rows = fc.array(fc.nat(40), { minLength: 1, maxLength: 400, size: 'max' })
  const cuts = [fc.constantFrom(0, 1, 20, 300), fc.constantFrom(0, 0.3, 0.9, 0.999), fc.nat(999)] as const
  const property = fc.property(rows, ...cuts, (powers, topK, topP, thousandths) => {
    const weights = Float32Array.from(powers, (power) => 0.61 ** power)
    const order = [...weights.keys()].sort((a, b) => weights[b] - weights[a])
    expect(likeliestFew(weights, topK)).toEqual(order.slice(0, topK))
    const running = (list: number[]) => list.map((_, at) => sum(list.slice(0, at + 1).map((id) => weights[id])))
    const totals = running(order.slice(0, topK || undefined))
    const least = weights[order[totals.findIndex((total) => total >= topP * totals.at(-1)!)]]
    const kept = [...weights.keys()].filter((id) => weights[id] >= least)
    const [u, sums] = [(thousandths + 0.37) / 1000, running(kept)]
    expect(draw(weights, 1, { temperature: 1, topK, topP }, u)).toBe(
      kept[sums.findIndex((sum) => sum > u * sums.at(-1)!)],
    )
  })
  fc.assert(property, { seed: 1 })
})
