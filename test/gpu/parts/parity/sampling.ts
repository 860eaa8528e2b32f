// The sampler, with its fast paths on, against the learner. The two share the weights and little else.
import assert from 'node:assert/strict'
import { type DrawSettings, mean, type SampleRequest, type Sequence, sequenceOf, sum } from '@rlvr/core'
import { optimizer, unevenBatch, unevenLoss } from '../../../support/compare.js'
import { type Check, check, type Opened, wideModel } from '../../check.js'
import { BOUNDS, randomizeAdapter, scoreGap } from './bounds.js'

const { scores: BOUND, mean: MEAN_BOUND } = BOUNDS.bfloat16
const DRAWS: Record<string, DrawSettings> = {
  plain: { temperature: 1 },
  cool: { temperature: 0.8 },
  'top-k': { temperature: 1, topK: 3 },
  'top-p': { temperature: 1, topP: 0.2 },
  greedy: { temperature: 0 },
}

const prompts = unevenBatch(10).filter((_, at) => at % 4 === 0)
/** One batch mixes every way to draw. Replies end at a stop token or at uneven caps. */
const requests = prompts.map(
  ({ promptIds }, at): SampleRequest => ({
    promptIds,
    seeds: [at, 10 + at, 20 + at, 30 + at],
    maxTokens: 5 + ((at * 67) % 150),
    ...Object.values(DRAWS)[at % 5]!,
  }),
)

/** Whether the request's settings let the reply's last token be drawn, going by the learner's whole distribution. */
async function isAllowed({ learner, model }: Opened, { promptIds, tokens }: Sequence, settings: DrawSettings) {
  const opening = [...promptIds, ...tokens.slice(0, -1)]
  const endings = Array.from({ length: model.tokenizer.size }, (_, id) => sequenceOf(opening, [id]))
  const table = (await learner.score(endings)).map(({ logprobs }) => logprobs[0]!)
  const likelier = table.filter((logprob) => logprob > table[tokens.at(-1)!]! + BOUND)
  const { temperature, topK = temperature === 0 ? 1 : Infinity, topP = 1 } = settings
  return likelier.length < topK && sum(likelier.map(Math.exp)) < topP
}

async function sampleAndCompare(check: Check, engine: Opened, version: number, label: string) {
  const { sampler, learner } = engine
  await sampler.sync(version)
  const groups = await sampler.sample(requests)
  const rows = []
  for (const [at, request] of requests.entries()) {
    const replies = groups[at]!
    assert.equal(replies.length, request.seeds.length)
    const sequences = replies.map(({ tokens }) => sequenceOf(request.promptIds, tokens))
    const scores = await learner.score(sequences, { temperature: request.temperature || 1 })
    const sampled = replies.map(({ logprobs, entropies }) => ({ logprobs, entropy: entropies }))
    rows.push({ request, sequences, sampled, scores })
  }
  const [sampled, scores] = [rows.flatMap(({ sampled }) => sampled), rows.flatMap(({ scores }) => scores)]
  const gaps = sampled.flatMap(({ logprobs }, at) => logprobs.map((one, t) => Math.abs(one - scores[at]!.logprobs[t]!)))
  check.hold(`${label}: largest gap`, scoreGap(sampled, scores), { below: BOUND })
  check.hold(`${label}: mean gap`, mean(gaps), { below: MEAN_BOUND })
  check.hold(`${label}: tokens`, gaps.length, { above: 1000 })
  return rows
}

async function compare(check: Check, options: { weights?: 'all'; memory?: number }): Promise<void> {
  const engine = await check.open(await wideModel(), { dtype: 'bfloat16', ...options })
  const { learner } = engine
  if (!options.weights) await randomizeAdapter(learner, 'sampling')
  const rows = await sampleAndCompare(check, engine, 0, 'at first')

  let forbidden = 0
  for (const { request, sequences } of rows.filter(
    ({ request }) => request.topK || request.topP || !request.temperature,
  )) {
    for (const sequence of sequences.slice(0, 2)) forbidden += Number(!(await isAllowed(engine, sequence, request)))
  }
  check.hold('tokens outside top-k, top-p or greedy', forbidden, { below: 1 })

  // A sampler that kept a merged copy of the old weights, or a graph that reads one, would now be far out.
  const { sequences, sampled } = rows[5]!
  const learningRate = options.weights ? 1e-3 : 1e-2
  await learner.update(unevenBatch(1), unevenLoss, { optimizer: { ...optimizer, learningRate } })
  check.hold('control: old weights', scoreGap(sampled, await learner.score(sequences)), { above: BOUND })
  await sampleAndCompare(check, engine, 1, 'after an update')
}

const SET_UPS = {
  'with LoRA': {},
  'with all weights': { weights: 'all' },
  // The cache holds only some of the 40 replies, so the others wait for rows that finish.
  'with little memory': { memory: 4 },
} as const

export function checkSampling(): void {
  for (const [name, options] of Object.entries(SET_UPS)) {
    check(`sampling in bfloat16 ${name} gives the learner's logprobs`, (one) => compare(one, options))
  }
}
