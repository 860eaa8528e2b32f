// Streams replies from a wave that takes in newcomers. A wave's cache has a fixed shape, so when the replies outgrow it,
// or the learner wants the worker, it ends. The next wave computes their tokens again as prompts.
import type { DrawnToken, Tokenizer, TokenStream } from '@rlvr/core'
import { likeliestFew, type OpenReply, replyOpener, type TokenSink, tokenStream, withStops } from '@rlvr/core/engines'
import { decode, NOT_FINITE } from './decode.js'
import { shares } from './methods.js'
import { idleTrip, type Workers } from './passes.js'
import type { Trip } from './ranks.js'

interface Member {
  /** The reply before its first token. */
  reopen(): OpenReply
  /** The prompt and the reply so far. */
  tokens: number[]
  topLogprobs: number | undefined
  /** The likeliest tokens at the place that is being drawn. */
  top?: DrawnToken['top']
  sink: TokenSink
}

const MIN_LENGTH = 256
/** Where a model's waves cannot take in newcomers, each draws this many tokens before it makes way for them. */
const MIN_STEPS = 16

/** The rest of a reply, with the random numbers that it would have had in one piece. */
function resume(member: Member): OpenReply {
  const { tokens, topLogprobs } = member
  const { request, limit, ...reply } = member.reopen()
  const drawn = tokens.length - request.promptIds.length
  for (let at = 0; at < drawn; at++) reply.random.next()
  // Only a strategy gets to see the whole distribution.
  const strategy: OpenReply['strategy'] = ({ logprobs }) => {
    member.top = likeliestFew(logprobs, topLogprobs!).map((id) => ({ id, logprob: logprobs[id]! }))
    return request
  }
  const rest = { request: { ...request, promptIds: [...tokens] }, limit: limit - drawn }
  return { ...reply, ...rest, strategy: topLogprobs === undefined ? undefined : strategy }
}

export function createStream(workers: Workers, tokenizer: Tokenizer): TokenStream {
  const { ranks, budget, facts } = workers
  const steps = facts.device === 'cpu' ? 1 : budget.steps
  const open = new Set<Member>()
  let isRunning = false

  /** It doubles as it grows, so few waves end for it. */
  const lengthFor = (tokens: number): number =>
    Math.min(facts.contextLength, Math.max(MIN_LENGTH, 2 ** Math.ceil(Math.log2(tokens + steps))))

  /** The oldest replies that fit one cache, and its shape. */
  function plan(): { members: Member[]; length: number; capacity: number } {
    const members: Member[] = []
    let [depth, length] = [0, 0]
    for (const member of open) {
      depth = Math.max(depth, member.tokens.length)
      const count = members.length + 1
      const fitsPrompts = shares(facts) || budget.fitsPrefill({ rows: count * depth, members: count, depth })
      if (count > 1 && !(count <= budget.capacity(lengthFor(depth)) && fitsPrompts)) break
      members.push(member)
      length = lengthFor(depth)
    }
    return { members, length, capacity: Math.min(budget.capacity(length), 2 * members.length + 2) }
  }

  function deliver(member: Member, { request, completion, limit }: OpenReply, count: number): void {
    const { tokens, logprobs, entropies } = completion
    for (let at = tokens.length - count; at < tokens.length && open.has(member); at++) {
      const token: DrawnToken = { id: tokens[at]!, logprob: logprobs[at]!, ...(member.top && { top: member.top }) }
      if (!request.ignoreStopIds && tokenizer.stopIds.includes(token.id)) token.stop = 'end'
      else if (at + 1 >= limit) token.stop = 'length'
      member.tokens.push(token.id)
      if (Number.isNaN(entropies[at])) member.sink.fail(new Error(NOT_FINITE))
      else member.sink.push(token)
    }
  }

  function* wave({ members, ...shape }: ReturnType<typeof plan>): Generator<Trip> {
    const seated = new Map(members.map((member) => [resume(member), member]))
    const replies = [...seated.keys()]
    let age = 0
    function settle(reply: OpenReply, count: number): boolean {
      const member = seated.get(reply)!
      deliver(member, reply, count)
      age = Math.max(age, reply.completion.tokens.length)
      return !open.has(member) && seated.delete(reply)
    }
    for (const trip of decode({ replies, ...shape }, workers, { signal: undefined, settle, steps })) {
      yield trip
      if (age === 0) continue
      const [next, known] = [plan(), new Set(seated.values())]
      const newcomers = next.members.filter((member) => !known.has(member))
      const isOutgrown =
        next.members.length > shape.capacity ||
        [...known, ...newcomers].some(({ tokens }) => lengthFor(tokens.length) > shape.length)
      if (isOutgrown || ranks.exclusive.pendingCount > 0) return
      if (shares(facts)) {
        for (const member of newcomers) seated.set(replies[replies.push(resume(member)) - 1]!, member)
      } else if (newcomers.length > 0 && age >= MIN_STEPS) return
    }
  }

  /** The first rank draws them all. */
  async function runWave(): Promise<void> {
    try {
      await budget.halving(ranks, 'sampling', () => {
        const next = plan()
        const lanes = Array.from({ length: ranks.count }, (_, rank) => (rank === 0 ? wave(next) : [].values()))
        return [JSON.stringify([next.capacity, budget.merges]), () => ranks.travel(lanes, idleTrip)]
      })
    } finally {
      await ranks.all('release', { deeply: false })
    }
  }

  async function run(): Promise<void> {
    if (isRunning) return
    isRunning = true
    while (open.size > 0) {
      await ranks.exclusive(runWave).catch((error: unknown) => {
        for (const { sink } of plan().members) sink.fail(error)
      })
    }
    isRunning = false
  }

  return tokenStream(async ({ seed, topLogprobs, stop, ...request }, sink, over) => {
    const opener = await replyOpener([{ ...request, seeds: [seed] }], facts, 0)
    if (over.aborted) return
    const reopen = (): OpenReply => opener()[0]![0]!
    const member = { reopen, tokens: [...request.promptIds], topLogprobs, sink: withStops(sink, stop, tokenizer) }
    open.add(member)
    over.addEventListener('abort', () => open.delete(member))
    void run()
  })
}
