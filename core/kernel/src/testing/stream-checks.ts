// What `stream` promises. A sampler that has none passes.
import assert from 'node:assert/strict'
import { type DrawnToken, type StreamRequest, sequenceOf, type TokenStream } from '@rlvr/contracts'
import { type Checks, draw, gap, likelihood, logprobsOf, optimizer, type Rig } from './rig.js'

const requestOf = (promptIds: number[], more: Partial<StreamRequest> = {}): StreamRequest => ({
  promptIds,
  seed: 1,
  temperature: 1,
  maxTokens: 12,
  ignoreStopIds: true,
  ...more,
})

/** A reply that takes far longer than the others here. */
const longRequest = ({ sampler, prompts }: Rig): StreamRequest =>
  requestOf(prompts[0], { maxTokens: Math.min(200, sampler.contextLength - prompts[0].length) })

async function read(tokens: AsyncIterable<DrawnToken>, onToken?: (count: number) => unknown): Promise<DrawnToken[]> {
  const all: DrawnToken[] = []
  for await (const token of tokens) {
    all.push(token)
    await onToken?.(all.length)
  }
  return all
}

const logprobsIn = (tokens: DrawnToken[]): number[] => tokens.map(({ logprob }) => logprob)

async function assertAsSampled(rig: Rig, { seed, ...request }: StreamRequest, streamed: DrawnToken[]): Promise<void> {
  const { tokens, logprobs, stop } = (await draw(rig, { ...request, seeds: [seed] }))[0]!
  assert.deepEqual(
    streamed.map((token) => [token.id, token.stop]),
    tokens.map((id, at) => [id, at === tokens.length - 1 ? stop : undefined]),
  )
  rig.near(logprobsIn(streamed), logprobs, 'streamed and sampled logprobs')
}

const checks: Record<string, (rig: Rig, stream: TokenStream) => Promise<void>> = {
  async 'streams that overlap give what sample gives, each with its own settings'(rig, stream) {
    const settings = [{ temperature: 0 }, { temperature: 2, topK: 5 }, { temperature: 0.7, topP: 0.8 }, {}]
    const prompts = [...rig.prompts, [...rig.prompts[1], ...rig.prompts[1], ...rig.prompts[0]]]
    const requests = prompts.flatMap((prompt, at) =>
      settings.map((own, seed) => requestOf(prompt, { ...own, seed, maxTokens: 1 + 9 * ((at + seed) % 4) })),
    )
    const replies = await Promise.all(requests.map((request) => read(stream(request))))
    for (const [at, request] of requests.entries()) await assertAsSampled(rig, request, replies[at]!)
  },

  async 'a stream ends at a stop token or a stop string'(rig, stream) {
    const { tokenizer, prompts } = rig
    const flat = requestOf(prompts[0], { temperature: 100, maxTokens: 24, ignoreStopIds: false })
    const replies = await draw(rig, { ...flat, seeds: [...Array(Math.ceil(tokenizer.size / 2)).keys()] })
    const pairs = replies.map(({ tokens }) => tokenizer.decode(tokens.slice(4, 6)))
    const [ended, plain] = [
      replies.findIndex(({ stop }) => stop === 'end'),
      pairs.findIndex((text) => /^\w\w+$/.test(text)),
    ]
    for (const [request, stop] of [
      [{ ...flat, seed: ended }, 'end'],
      [{ ...flat, seed: plain, stop: [pairs[plain]!] }, 'stop'],
    ] satisfies [StreamRequest, string][]) {
      const tokens = await read(stream(request))
      assert.equal(tokens.at(-1)?.stop, stop)
      await assertAsSampled(rig, request, tokens)
    }
  },

  async 'the likeliest tokens are reported, or refused by code'(rig, stream) {
    const request = requestOf(rig.prompts[0], { temperature: 0, maxTokens: 1, topLogprobs: 20 })
    const tokens = await read(stream(request)).catch((error) => void assert.equal(error.code, 'unsupported-option'))
    if (!tokens) return
    const top = tokens[0]!.top!
    const all = [...Array(rig.tokenizer.size).keys()].map((id) => sequenceOf(request.promptIds, [id]))
    const scores = (await rig.learner.score(all)).map(({ logprobs }) => logprobs[0]!)
    rig.near(logprobsIn(top), scores.toSorted((a, b) => b - a).slice(0, 20), 'the top logprobs')
    rig.near(
      logprobsIn(top),
      top.map(({ id }) => scores[id]!),
      'the logprobs of their ids',
    )
  },

  async 'a short stream does not wait for a long one that began before it'(rig, stream) {
    // On a busy machine the long one may be over before this process has heard of its first token.
    for (let attempt = 0; attempt < 10; attempt++) {
      let isOver = false
      let short: Promise<unknown> | undefined
      await read(stream(longRequest(rig)), () => {
        short ??= read(stream(requestOf(rig.prompts[1], { maxTokens: 2 }))).then(() => (isOver = true))
      })
      if (isOver) return
      await short
    }
    assert.fail('the long one ended first')
  },

  async 'a stream that is aborted, left or refused takes no other with it'(rig, stream) {
    const [request, controller] = [requestOf(rig.prompts[1], { maxTokens: 30 }), new AbortController()]
    const leave = async (): Promise<void> => {
      for await (const _ of stream(longRequest(rig))) break
    }
    const [tokens] = await Promise.all([
      read(stream(request)),
      leave(),
      assert.rejects(
        read(stream(longRequest(rig), controller.signal), () => controller.abort()),
        { name: 'AbortError' },
      ),
      assert.rejects(read(stream(request, AbortSignal.abort())), { name: 'AbortError' }),
      ...[[], [-1], new Array<number>(rig.sampler.contextLength).fill(1)].map((promptIds) =>
        assert.rejects(read(stream(requestOf(promptIds))), { name: 'InputError' }),
      ),
    ])
    await assertAsSampled(rig, request, tokens)
  },

  async 'sample and the learner can be called during a stream, and new weights reach it'(rig, stream) {
    const { learner, sampler, prompts, sequences } = rig
    const others = (): Promise<unknown> =>
      Promise.all([learner.score(sequences), draw(rig, { ...requestOf(prompts[1]), seeds: [1, 2] })])
    const [before, request] = [await others(), longRequest(rig)]
    const tokens = await read(stream(request), async (count) => {
      if (count > 1) return
      assert.deepEqual(await others(), before)
      await learner.update(sequences, likelihood, { optimizer })
      await sampler.sync(1)
    })
    const ids = tokens.map(({ id }) => id)
    const scoreWith = async (weights: string): Promise<number[]> =>
      logprobsOf(await learner.score([sequenceOf(request.promptIds, ids)], { weights }))
    const [drawn, old, fresh] = [logprobsIn(tokens), await scoreWith('reference'), await scoreWith('policy')]
    // The update may come after any token.
    const changingAt = (at: number): number[] => [...old.slice(0, at), ...fresh.slice(at)]
    const gaps = drawn.map((_, at) => gap(drawn, changingAt(at + 1)))
    rig.near(drawn, changingAt(gaps.indexOf(Math.min(...gaps)) + 1), 'logprobs before and after the update')
    await assertAsSampled(rig, requestOf(prompts[0]), await read(stream(requestOf(prompts[0]))))
  },
}

export const streamChecks: Checks = Object.fromEntries(
  Object.entries(checks).map(([name, check]) => [
    name,
    async (rig) => rig.sampler.stream && check(rig, rig.sampler.stream.bind(rig.sampler)),
  ]),
)
