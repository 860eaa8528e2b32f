// How far int8 is from fp32 on real models. `--reporter=verbose` prints the figures.
import { type Adapter, mean, type SequenceLoss, sum } from '@rlvr/core'
import { expect, test } from 'vitest'
import { optimizer } from '../../support/compare.js'
import { needModel } from '../../support/needs.js'
import { start } from '../../support/parity.js'

const QUESTIONS = [
  'Why is the sky blue?',
  'A shop has 23 pens, sells 7 and gets 3 boxes of 4. How many has it now?',
  'Write JSON for: book a table for four in Denver tomorrow.',
  'Write a Python function that reverses a list.',
]
const likelihood: SequenceLoss = ({ logprobs }) => ({ value: 0, dLogprobs: logprobs.map(() => -0.01) })
const flat = ({ modules }: Adapter) => Object.values(modules).flatMap(({ a, b }) => [a.data, b.data])
const dot = (x: Adapter, y: Adapter) => {
  const others = flat(y)
  return sum(flat(x).map((values, at) => values.reduce((total, value, i) => total + value * others[at][i], 0)))
}

test.for([
  ['HuggingFaceTB/SmolLM2-135M-Instruct', 0.01],
  ['HuggingFaceTB/SmolLM2-360M-Instruct', 0.01],
  // A few of its channels are so large that spreading them is not enough.
  ['openai-community/gpt2', 0.05],
] as const)('%s', async ([name, most], context) => {
  needModel(context, name)
  const [exact, int8] = [await start(name), await start(name, { precision: 'int8' })]
  const { tokenizer } = exact.model
  const requests = QUESTIONS.map((content) => ({
    promptIds: tokenizer.encode(tokenizer.chat?.([{ role: 'user', content }]) ?? content),
    ...{ seeds: [1, 2, 3, 4], maxTokens: 48, temperature: 1 },
  }))
  const groups = await int8.sampler.sample(requests)
  const sequences = groups.flatMap((replies, at) =>
    replies.map((reply) => ({
      ...reply,
      ...requests[at],
      spans: [{ start: 0, end: reply.tokens.length, version: 0 }],
    })),
  )
  /** The k3 estimate per token, from the sampler's distribution. */
  const klTo = (scores: { logprobs: number[] }[]) =>
    mean(
      sequences
        .flatMap(({ logprobs }, at) => logprobs.map((own, t) => scores[at].logprobs[t] - own))
        .map((d) => Math.expm1(d) - d),
    )
  const figures = {
    toFp32: klTo(await exact.learner.score(sequences)),
    toLearner: klTo(await int8.learner.score(sequences, { approximate: true })),
  }

  // One step, so that both of the adapter's matrices have a gradient.
  await exact.learner.update(sequences.slice(0, 2), likelihood, { optimizer: { ...optimizer, learningRate: 1e-4 } })
  await int8.learner.setAdapter(await exact.learner.getAdapter())
  const wanted = await exact.learner.gradient(sequences, likelihood)
  const got = await int8.learner.gradient(sequences, likelihood, { approximate: true })
  const cosine = dot(got, wanted) / Math.sqrt(dot(got, got) * dot(wanted, wanted))
  await context.annotate(JSON.stringify({ ...figures, cosine }))
  expect(Math.max(...Object.values(figures))).toBeLessThan(most)
  expect(cosine).toBeGreaterThan(0.97)
})

test.for([16, 64])(
  'with an adapter of rank %i and 8 threads, a completion does not depend on its batch',
  async (rank, context) => {
    const { sampler, learner } = await start(needModel(context), { precision: 'int8', rank, threads: 8 })
    const requests = [3, 30, 100].map((length) => ({
      promptIds: Array.from({ length }, (_, at) => 500 + 7 * at),
      ...{ seeds: [1, 2, 3, 4, 5, 6], maxTokens: 12, temperature: 1 },
    }))
    const taught = { promptIds: [500], tokens: [600, 700], spans: [{ start: 0, end: 2, version: 0 }] }
    expect((await learner.update([taught], likelihood, { optimizer, approximate: true })).applied).toBe(true)
    const [together, [alone]] = [await sampler.sample(requests), await sampler.sample([{ ...requests[1], seeds: [3] }])]
    expect(alone[0].logprobs).toEqual(together[1][2].logprobs)
  },
)
