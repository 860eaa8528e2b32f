// Decodes one wave of replies on one rank: each prompt once, then several tokens a call for every reply that goes on.
import type { DecodingStep, DrawSettings } from '@rlvr/core'
import { byTokens, type OpenReply } from '@rlvr/core/engines'
import type { Replies } from './methods.js'
import { arraysOf, split } from './pack.js'
import type { Workers } from './passes.js'
import type { Call, Trip } from './ranks.js'
import { byRequest, type Wave } from './waves.js'

export interface Decoding {
  signal: AbortSignal | undefined
  /** Told of a reply's `count` new tokens. Cuts off those past its end, and returns whether it has ended. */
  settle(reply: OpenReply, count: number): boolean
  /** The most tokens that one call draws for a reply. */
  steps: number
}

/** A reply in the worker's batch. `parent` is its number there, or its prompt's. */
interface Seat {
  reply: OpenReply
  parent: number
}

/** Taking prompts in costs a pass of its own, so it waits until this share of the rows is free. */
const REFILL_SHARE = 1 / 8

export const NOT_FINITE = "The model's logits are not finite. Check its weights and adapter."

const parentsOf = (seats: Seat[]): Int32Array => Int32Array.from(seats, ({ parent }) => parent)

const temperaturesOf = (seats: Seat[]): Float32Array =>
  Float32Array.from(seats, ({ reply }) => reply.request.temperature || 1)

/** It takes the replies out of the wave as they get rows. More may be added between trips. */
export function* decode(
  { replies: waiting, capacity, length }: Wave,
  workers: Workers,
  decoding: Decoding,
): Generator<Trip> {
  const { budget, facts, ranks } = workers
  let seats: Seat[] = []
  let hasBegun = false

  while (waiting.length + seats.length > 0) {
    const free = capacity - seats.length
    const joining = free >= Math.min(waiting.length, capacity * REFILL_SHARE) ? waiting.splice(0, free) : []
    const prompts = byRequest(joining).map((group) => {
      const tokens = group[0]!.request.promptIds
      return { group, tokens, promptLength: tokens.length }
    })
    for (const { items } of split(prompts.sort(byTokens), (size) => budget.fitsPrefill(size), Infinity)) {
      yield async (call) => {
        if (!hasBegun) await call('begin', { ...budget.cacheFor(capacity, length), merges: budget.merges })
        hasBegun = true
        await call('prefill', { kept: parentsOf(seats), ...arraysOf(items) })
        const groups = [...seats.map(({ reply }) => [reply]), ...items.map(({ group }) => group)]
        seats = groups.flatMap((group, parent) => group.map((reply) => ({ reply, parent })))
        decoding.signal?.throwIfAborted()
      }
    }
    yield async (call) => {
      // A strategy is TypeScript, and sees every token's distribution. Shards are gathered for each token, in step.
      const isGuided = seats.some(({ reply }) => reply.strategy)
      const settings = isGuided ? await consult(call, seats) : seats.map(({ reply }) => reply.request)
      const steps = isGuided || ranks.shards ? 1 : decoding.steps
      const given = repliesOf(seats, settings, steps, facts.vocabulary)
      const drawn = await call('decode', { parents: parentsOf(seats), replies: given })
      // Only after the model has run: with shards, the other ranks are already in it.
      decoding.signal?.throwIfAborted()
      const count = drawn.length / seats.length / 3
      seats = seats.flatMap(({ reply }, parent) => {
        extend(reply, drawn.subarray(3 * count * parent, 3 * count * (parent + 1)))
        return decoding.settle(reply, count) ? [] : [{ reply, parent }]
      })
    }
  }
}

function stepOf(logprobs: Float32Array): DecodingStep {
  let [entropy, square] = [0, 0]
  for (const logprob of logprobs) {
    const part = -Math.exp(logprob) * logprob
    entropy += part
    square -= part * logprob
  }
  return { logprobs, entropy, varentropy: Math.max(0, square - entropy ** 2) }
}

/** How each reply's next token is drawn. */
async function consult(call: Call, seats: Seat[]): Promise<DrawSettings[]> {
  const table = await call('logprobs', { parents: parentsOf(seats), temperatures: temperaturesOf(seats) })
  const width = table.length / seats.length
  return seats.map(
    ({ reply }, at) => reply.strategy?.(stepOf(table.subarray(at * width, (at + 1) * width))) ?? reply.request,
  )
}

function repliesOf(seats: Seat[], settings: DrawSettings[], steps: number, vocabulary: number): Replies {
  const replies = seats.map(({ reply }) => reply)
  const temperatures = temperaturesOf(seats)
  return {
    positions: Int32Array.from(
      replies,
      ({ request, completion }) => request.promptIds.length + completion.tokens.length,
    ),
    room: Int32Array.from(replies, ({ limit, completion }) => limit - completion.tokens.length),
    stops: Int32Array.from(replies, ({ request }) => Number(!request.ignoreStopIds)),
    temperatures,
    sharpness: Float32Array.from(settings, ({ temperature }, at) =>
      temperature === 0 ? 0 : (replies[at]!.request.temperature || 1) / temperature,
    ),
    top_k: Int32Array.from(settings, ({ topK }) => Math.min(Math.ceil(topK || vocabulary), vocabulary)),
    top_p: Float32Array.from(settings, ({ topP }) => topP ?? 1),
    quantiles: new Float32Array(replies.length * steps).map((_, at) => replies[Math.floor(at / steps)]!.random.next()),
  }
}

function extend({ completion: { tokens, logprobs, entropies } }: OpenReply, drawn: Float32Array): void {
  for (let at = 0; at < drawn.length; at += 3) {
    tokens.push(drawn[at]!)
    logprobs.push(drawn[at + 1]!)
    entropies.push(drawn[at + 2]!)
  }
}
