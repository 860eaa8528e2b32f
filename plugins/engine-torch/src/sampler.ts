// Divides a batch of requests among the ranks, and finds where each reply ends.
import type { Completion, SampleOptions, SampleRequest, Sampler, Tokenizer } from '@rlvr/core'
import { hasJustStopped, type OpenReply, replyOpener } from '@rlvr/core/engines'
import { type Decoding, decode, NOT_FINITE } from './decode.js'
import { shares } from './methods.js'
import { divide } from './pack.js'
import { idleTrip, type Workers } from './passes.js'
import type { Trip } from './ranks.js'
import { createStream } from './stream.js'
import { type Wave, wavesOf } from './waves.js'

const REHEARSAL: SampleRequest = { promptIds: [0], seeds: [0, 1], maxTokens: 1, temperature: 1 }

/** Where among its last `count` tokens a reply ends, if it does. */
function endOf(
  { request, completion: { tokens }, limit }: OpenReply,
  count: number,
  tokenizer: Tokenizer,
): [length: number, stop: Completion['stop']] | undefined {
  const strings = request.stop ?? []
  // Decoding text is slow beside a GPU, so all the new tokens are first looked at together.
  const hasString = hasJustStopped(tokens, strings, tokenizer, count)
  for (let length = tokens.length - count + 1; length <= tokens.length; length++) {
    if (!request.ignoreStopIds && tokenizer.stopIds.includes(tokens[length - 1]!)) return [length, 'end']
    if (hasString && hasJustStopped(tokens.slice(0, length), strings, tokenizer)) return [length, 'stop']
    if (length >= limit) return [length, 'length']
  }
  return undefined
}

function* laneOf(waves: Wave[], workers: Workers, decoding: Decoding): Generator<Trip> {
  for (const wave of waves) yield* decode(wave, workers, decoding)
}

export function createSampler(workers: Workers, tokenizer: Tokenizer): Sampler {
  const { ranks, budget, facts } = workers
  let version = 0
  let rehearsal: Promise<unknown> | undefined

  async function sample(requests: SampleRequest[], options: SampleOptions): Promise<Completion[][]> {
    const { signal, onProgress, onReply } = options
    signal?.throwIfAborted()
    const open = await replyOpener(requests, facts, version)
    const total = requests.reduce((count, { seeds }) => count + seeds.length, 0)
    const finished = requests.map((): Completion[] => [])
    let done = 0
    function finish({ place: [request, seed], completion }: OpenReply): void {
      finished[request]![seed] = completion
      onReply?.(request, seed, completion)
      onProgress?.(++done, total)
    }
    function settle(reply: OpenReply, count: number): boolean {
      const { completion } = reply
      const [length = Infinity, stop] = endOf(reply, count, tokenizer) ?? []
      for (const values of [completion.tokens, completion.logprobs, completion.entropies]) values.splice(length)
      if (completion.entropies.slice(-count).some(Number.isNaN)) throw new Error(NOT_FINITE)
      if (!stop) return false
      completion.stop = stop
      finish(reply)
      return true
    }
    /** The replies that are still to draw, each from its start. */
    const unfinished = (): OpenReply[] =>
      open()
        .flat()
        .filter(({ place: [request, seed] }) => !finished[request]![seed])

    for (const reply of unfinished()) if (reply.limit <= 0) finish(reply)
    try {
      await budget.halving(ranks, 'sampling', () => {
        const replies = unfinished()
        const costs = replies.map(({ request, limit }) => request.promptIds.length / request.seeds.length + limit)
        const byRank = divide(replies, costs, ranks.count).map((own) => wavesOf(own, budget, shares(facts)))
        const lanes = byRank.map((waves) => laneOf(waves, workers, { signal, settle, steps: budget.steps }))
        const sizes = byRank.map((waves) => waves.map(({ capacity }) => capacity))
        return [JSON.stringify([sizes, budget.merges]), () => ranks.travel(lanes, idleTrip)]
      })
    } finally {
      await ranks.all('release', { deeply: false })
    }
    return finished
  }

  return {
    contextLength: facts.contextLength,
    sample: (requests, options = {}) => ranks.exclusive(() => sample(requests, options)),
    stream: createStream(workers, tokenizer),
    async sync(published) {
      // It draws from the learner's own weights, so only their number is news.
      version = published
      // A GPU checks and compiles its graphs now, or the first evaluation would take that time for its pace.
      if (budget.keepsCache) rehearsal ??= ranks.exclusive(() => sample([REHEARSAL], {}))
      await rehearsal
    },
  }
}
