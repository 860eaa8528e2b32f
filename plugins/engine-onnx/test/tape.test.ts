// The update reuses what sampling computed. That must change nothing but the amount of work.
import { createRandom, type Sequence } from '@rlvr/core'
import { expect, test } from 'vitest'
import type { TinyModel } from '../../../test/support/models.js'
import { everyModel, openEngine, worstError } from './rig.js'

const random = createRandom('tape')
const ids = (length: number) => Array.from({ length }, () => random.int(3, 300))
const system = ids(40)
const requests = [33, 1, 12, 20].map((maxTokens, at) => ({
  promptIds: [...system, ...ids(1 + 9 * at)],
  seeds: at === 0 ? [1] : [1, 1, 2, 3],
  maxTokens,
  temperature: 0.7,
  ignoreStopIds: true,
}))
const optimizer = { learningRate: 0.01, beta1: 0.9, beta2: 0.99, epsilon: 1e-8, weightDecay: 0, maxGradNorm: 0 }

async function open(family: TinyModel = 'llama', budget = 2 ** 28) {
  let runs = 0
  const engine = await openEngine(family, { budget }, { heartbeat: () => runs++ })
  const sample = async (batch = requests): Promise<Sequence[]> =>
    (await engine.sample(batch, 0, true)).flatMap((replies, at) =>
      replies.map(({ tokens }) => ({
        promptIds: batch[at].promptIds,
        tokens,
        spans: [{ start: 0, end: tokens.length, version: 0 }],
      })),
    )
  /** The gradient with the tape as it is, against one computed afresh. */
  async function compare(sequences: Sequence[], options: object = { temperature: 0.7 }) {
    const measure = async () => {
      const before = runs
      return { gradient: await engine.gradient(sequences, options), runs: runs - before }
    }
    const taped = await measure()
    engine.forget()
    const fresh = await measure()
    expect(worstError(taped.gradient, fresh.gradient)).toBeLessThan(2e-5)
    return { isReused: taped.runs < fresh.runs }
  }
  async function runsOf(work: () => Promise<unknown>) {
    const before = runs
    await work()
    return runs - before
  }
  return { engine, sample, compare, runsOf }
}

test.for(everyModel)('%s gets the same gradient from the tape', async (family) => {
  const { sample, compare } = await open(family)
  expect(await compare(await sample())).toEqual({ isReused: true })
})

test('scores from the tape are those of a forward pass', async () => {
  const { engine, sample } = await open()
  const sequences = await sample()
  const taped = await engine.score(sequences, { temperature: 0.7 })
  engine.forget()
  const fresh = await engine.score(sequences, { temperature: 0.7 })
  const close = (values: number[]) => values.map((value) => expect.closeTo(value, 4))
  expect(taped).toEqual(fresh.map(({ logprobs, entropy }) => ({ logprobs: close(logprobs), entropy: close(entropy) })))
})

test('a reference that equals the policy gives the very same scores', async () => {
  const { engine, sample } = await open()
  const sequences = await sample()
  const policy = await engine.score(sequences, { temperature: 0.7 })
  expect(await engine.score(sequences, { temperature: 0.7, weights: 'reference' })).toEqual(policy)
})

test('another temperature reuses the layers, and not the probabilities', async () => {
  const { sample, compare } = await open()
  expect(await compare(await sample(), { temperature: 1.3 })).toEqual({ isReused: true })
})

test('a second turn joins the first on the tape', async () => {
  const { sample, compare } = await open()
  const [first] = await sample([requests[0]])
  const before = [...first.tokens, ...ids(7)]
  const [second] = await sample([{ ...requests[0], promptIds: [...first.promptIds, ...before] }])
  const tokens = [...before, ...second.tokens]
  const spans = [...first.spans, { start: before.length, end: tokens.length, version: 0 }]
  expect(await compare([{ ...first, tokens, spans }])).toEqual({ isReused: true })
})

test('a second round on the same prompts keeps what the first drew', async () => {
  const { engine, sample, runsOf } = await open()
  const first = await sample()
  const second = await sample(requests.map((request) => ({ ...request, seeds: [7, 8] })))
  expect(await runsOf(() => engine.score([...first, ...second], { temperature: 0.7 }))).toBe(0)
})

test('a reply that was not sampled is computed', async () => {
  const { sample, compare } = await open()
  const [first, ...rest] = await sample()
  expect(await compare([{ ...first, tokens: ids(first.tokens.length) }, ...rest])).toEqual({ isReused: false })
})

test('the tape serves neither other weights nor a policy that has changed', async () => {
  const { engine, sample, compare } = await open()
  const sequences = await sample()
  await engine.update(sequences, { temperature: 0.7, optimizer })
  expect(await compare(sequences)).toEqual({ isReused: false })
  expect(await compare(await sample(), { weights: 'reference' })).toEqual({ isReused: false })

  const [state, sampled] = [structuredClone(engine.getState()), await sample()]
  state.weights.policy = state.weights.reference
  await engine.setState(state)
  expect(await compare(sampled)).toEqual({ isReused: false })
})

test('at any budget the replies and the gradient are the same', async () => {
  const wanted = await (await open()).sample()
  const reused = []
  for (const kibibytes of [50, 400, 700, 1000, 1500, 8000]) {
    const { sample, compare } = await open('llama', kibibytes << 10)
    const sequences = await sample()
    expect(sequences).toEqual(wanted)
    reused.push((await compare(sequences)).isReused)
  }
  expect([reused[0], reused.at(-1)]).toEqual([false, true])
})
