// Seconds to sample episodes of several turns, against one turn with the same tokens.
import type { SampleRequest, Sampler } from '@rlvr/core'
import { openModel } from '@rlvr/plugin-model-hf'
import { count, engineFlags, shapeFlags, type Values } from './harness/flags.js'
import { check, tightest } from './harness/limits.js'
import type { BenchResult } from './harness/main.js'
import { median, now, say } from './harness/measure.js'
import { withSampler } from './harness/sampler.js'
import { randomPrompts } from './harness/workload.js'

export const flags = {
  repeats: count(3, 'timed rounds, after one to warm up'),
  turns: count(6, 'turns in an episode'),
  ...shapeFlags,
  prompts: count(2, 'prompts in a batch'),
  replyTokens: count(32, 'sampled tokens in a turn'),
  observationTokens: count(16, 'tokens that the environment adds between two turns'),
  ...engineFlags,
}

type Options = Values<typeof flags>

const LIMIT = 1.3

/** Each turn after the first has a request for each episode, with all that it holds so far. */
async function play(sampler: Sampler, first: SampleRequest[], observations: number[][]): Promise<number> {
  await sampler.sync(0)
  const began = now()
  let requests = first
  for (const observation of [...observations, []]) {
    const groups = await sampler.sample(requests, { willTrain: true })
    requests = requests.flatMap((request, at) =>
      groups[at]!.map(({ tokens }, index) => ({
        ...request,
        promptIds: [...request.promptIds, ...tokens, ...observation],
        seeds: [request.seeds[index]! + 1000],
      })),
    )
  }
  return now() - began
}

export default async function turns(options: Options): Promise<BenchResult> {
  const { prompts, promptTokens, groupSize, replyTokens, observationTokens, turns } = options
  const { tokenizer } = await openModel(options.model)
  const [starts, said] = [
    randomPrompts(tokenizer, { prompts, promptTokens }, 1)[0]!,
    randomPrompts(tokenizer, { prompts: 1, promptTokens: observationTokens }, turns - 1).flat(),
  ].map((texts) => texts.map(({ ids }) => ids)) as [number[][], number[][]]
  const requestsOf = (more: number[], maxTokens: number): SampleRequest[] =>
    starts.map((ids, group) => ({
      promptIds: [...ids, ...more],
      seeds: Array.from({ length: groupSize }, (_, index) => group * groupSize + index),
      ...{ maxTokens, temperature: 1, ignoreStopIds: true },
    }))

  const seconds = { several: [] as number[], one: [] as number[] }
  await withSampler(options, async (sampler) => {
    for (let round = 0; round <= options.repeats; round++) {
      const several = await play(sampler, requestsOf([], replyTokens), said)
      // The single turn has the observations in its prompt, where a group computes them only once.
      const one = await play(sampler, requestsOf(said.flat(), turns * replyTokens), [])
      say(`${turns} turns: ${several.toFixed(2)} s, one turn: ${one.toFixed(2)} s`)
      if (round === 0) continue
      seconds.several.push(several)
      seconds.one.push(one)
    }
  })
  const { model, precision, threads } = options
  const job = { model, precision, threads, turns, prompts, promptTokens, groupSize, replyTokens, observationTokens }
  return { job, seconds, ...tightest({ slowdown: check(median(seconds.several) / median(seconds.one), LIMIT) }) }
}
