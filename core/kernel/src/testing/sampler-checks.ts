import assert from 'node:assert/strict'
import { type Completion, sequenceOf } from '@rlvr/contracts'
import { type Checks, draw, gap, likelihood, logprobsOf, optimizer, requestOf, sum, tokensOf } from './rig.js'

const seedsUpTo = (length: number): number[] => Array.from({ length }, (_, seed) => seed)

export const samplerChecks: Checks = {
  async 'a seed fixes a completion, and every bit of it counts'(rig) {
    const seeds = [1, 2, 2 ** 32 + 1, 2 ** 47 + 1]
    const request = requestOf(rig.prompts[0], { seeds, temperature: 2 })
    const replies = await draw(rig, request)
    assert.deepEqual(await draw(rig, request), replies)
    assert.equal(new Set(tokensOf(replies).map(String)).size, seeds.length, 'two seeds gave one completion')
    assert.deepEqual(tokensOf(await draw(rig, { ...request, seeds: seeds.toReversed() })), tokensOf(replies).reverse())
  },

  async 'a completion is the same alone or in a batch'(rig) {
    const requests = rig.prompts.map((prompt, at) =>
      requestOf(prompt, { maxTokens: 4 + 5 * at, temperature: 1 + at / 2 }),
    )
    const progress: number[][] = []
    const batch = await rig.sampler.sample(requests, { onProgress: (...counts) => progress.push(counts) })
    assert.deepEqual(progress.at(-1), [9, 9], 'the last progress report')
    for (const [at, request] of requests.entries()) {
      const alone = await draw(rig, { ...request, seeds: request.seeds.slice(1, 2) })
      assert.deepEqual(tokensOf(alone), tokensOf(batch[at]!).slice(1, 2))
      rig.near(logprobsOf(alone), batch[at]![1]!.logprobs, 'logprobs alone and in a batch')
      for (const { tokens, stop } of batch[at]!) assert.deepEqual([tokens.length, stop], [request.maxTokens, 'length'])
    }
    assert.deepEqual(await rig.sampler.sample([]), [])
  },

  async 'a completion that is delivered early comes once, and is the final one'({ sampler, prompts }) {
    const requests = prompts.map((prompt, at) => requestOf(prompt, { maxTokens: 9 - 4 * at }))
    const early: [number, number, Completion][] = []
    const batch = await sampler.sample(requests, { onReply: (...reply) => early.push(structuredClone(reply)) })
    for (const [at, index, completion] of early) assert.deepEqual(completion, batch[at]![index])
    assert.equal(new Set(early.map(([at, index]) => `${at} ${index}`)).size, early.length, 'a completion came twice')
  },

  async 'every stop token ends a completion and stays in it, and no spare id is drawn'(rig) {
    const { size, stopIds } = rig.tokenizer
    // Nearly uniform draws, enough for each id to come up a dozen times.
    const request = requestOf(rig.prompts[0], {
      seeds: seedsUpTo(Math.ceil(size / 2)),
      maxTokens: 32,
      temperature: 100,
    })
    const [free, stopped] = [await draw(rig, request), await draw(rig, { ...request, ignoreStopIds: false })]
    assert(
      tokensOf(free)
        .flat()
        .every((id) => id >= 0 && id < size),
      'an id that the tokenizer lacks was drawn',
    )
    for (const [at, { tokens }] of free.entries()) {
      const end = tokens.findIndex((id) => stopIds.includes(id))
      const { tokens: kept, logprobs, entropies, stop } = stopped[at]!
      assert.deepEqual([kept, stop], end < 0 ? [tokens, 'length'] : [tokens.slice(0, end + 1), 'end'])
      assert.deepEqual([logprobs.length, entropies.length], [kept.length, kept.length])
    }
    for (const id of stopIds)
      assert(
        stopped.some(({ tokens }) => tokens.at(-1) === id),
        `no completion ended with ${id}`,
      )
  },

  async 'a stop string ends a completion, also across tokens'(rig) {
    const request = requestOf(rig.prompts[0], { seeds: seedsUpTo(32), temperature: 2 })
    const decode = (ids: number[]): string => rig.tokenizer.decode(ids)
    const free = tokensOf(await draw(rig, request))
    const pairs = free.flatMap((tokens) => [2, 4, 6, 8].map((at) => decode(tokens.slice(at, at + 2))))
    const stop = pairs.filter((text) => /^[ -~]{2,}$/.test(text)).slice(0, 3)
    assert(stop.length > 0, 'the model wrote no plain text to stop at')
    for (const [at, reply] of (await draw(rig, { ...request, stop })).entries()) {
      const tokens = free[at]!
      const end = tokens.findIndex((_, last) => stop.some((text) => decode(tokens.slice(0, last + 1)).includes(text)))
      assert.deepEqual([reply.tokens, reply.stop], end < 0 ? [tokens, 'length'] : [tokens.slice(0, end + 1), 'stop'])
    }
  },

  async 'temperature 0, top-k 1 and a tiny top-p all take the likeliest token'(rig) {
    const greedy = await draw(rig, requestOf(rig.prompts[0], { temperature: 0 }))
    assert.equal(new Set(tokensOf(greedy).map(String)).size, 1, 'a greedy completion depends on its seed')
    for (const cut of [{ topK: 1 }, { topP: 1e-6 }]) {
      const replies = await draw(rig, requestOf(rig.prompts[0], cut))
      assert.deepEqual(tokensOf(replies), tokensOf(greedy))
      rig.near(logprobsOf(replies), logprobsOf(greedy), 'logprobs before the cut')
    }
    // No token is likelier than the likeliest, whose surprise is therefore at most the entropy.
    assert(greedy[0]!.logprobs.every((logprob, at) => -logprob <= greedy[0]!.entropies[at]! + 1e-4))
  },

  async 'draws follow the reported distribution'(rig) {
    const replies = await draw(rig, requestOf(rig.prompts[0], { seeds: seedsUpTo(64), temperature: 0.7 }))
    // Under the true distribution, a token's surprise is on average the entropy.
    const excess = replies.flatMap(({ logprobs, entropies }) =>
      logprobs.map((logprob, at) => -logprob - entropies[at]!),
    )
    const error = Math.sqrt(sum(excess.map((value) => value ** 2)))
    assert(Math.abs(sum(excess)) <= 5 * error, `surprise and entropy differ by ${sum(excess) / error} standard errors`)
  },

  async 'the sampler and the learner agree at any temperature'(rig) {
    for (const temperature of [1, 0.6, 1.7, 0]) {
      const replies = await draw(rig, requestOf(rig.prompts[1], { temperature, topK: 20 }))
      const sequences = replies.map(({ tokens }) => sequenceOf(rig.prompts[1], tokens))
      const scores = await rig.learner.score(sequences, { temperature: temperature || 1 })
      rig.near(logprobsOf(replies), logprobsOf(scores), `logprobs at temperature ${temperature}`)
      rig.near(
        replies.flatMap(({ entropies }) => entropies),
        scores.flatMap(({ entropy }) => entropy),
        'entropies',
      )
    }
  },

  async 'sync publishes the new weights and their version'(rig) {
    const { learner, sampler, prompts, sequences } = rig
    await learner.update(sequences, likelihood, { optimizer })
    await sampler.sync(7)
    const replies = await draw(rig, requestOf(prompts[0]))
    const sampled = replies.map(({ tokens }) => sequenceOf(prompts[0], tokens))
    assert(
      replies.every(({ version }) => version === 7),
      'the version',
    )
    rig.near(logprobsOf(replies), logprobsOf(await learner.score(sampled)), 'logprobs after an update')
    assert(gap(logprobsOf(replies), logprobsOf(await learner.score(sampled, { weights: 'reference' }))) > 0.01)
  },

  async 'a decoding strategy is obeyed or refused'(rig) {
    const module = `data:text/javascript,${encodeURIComponent('export default (settings) => () => settings')}`
    const request = requestOf(rig.prompts[0], { decoding: { module, options: { temperature: 0 } } })
    const replies = await draw(rig, request).catch(
      (error: Error) => void assert.match(error.message, /decoding|strateg/i),
    )
    if (replies)
      assert.deepEqual(tokensOf(replies), tokensOf(await draw(rig, requestOf(rig.prompts[0], { temperature: 0 }))))
  },

  async 'an abort ends sampling, and the engine keeps working'(rig) {
    const { sampler, prompts } = rig
    const before = await draw(rig, requestOf(prompts[0]))
    await assert.rejects(sampler.sample([requestOf(prompts[0])], { signal: AbortSignal.abort() }), {
      name: 'AbortError',
    })
    const controller = new AbortController()
    const maxTokens = Math.min(500, sampler.contextLength - prompts[0].length)
    const long = sampler.sample([requestOf(prompts[0], { seeds: seedsUpTo(64), maxTokens })], {
      signal: controller.signal,
    })
    setTimeout(() => controller.abort())
    await assert.rejects(long, { name: 'AbortError' })
    assert.deepEqual(await draw(rig, requestOf(prompts[0])), before)
  },
}
