// One call of `sample`. Its requests wait in order, and take the places of the replies that end.
import type { Completion, SampleRequest } from '@rlvr/core'
import { type OpenReply, replyOpener, sharedLength } from '@rlvr/core/engines'
import { Batch, type Next } from './batch.js'
import type { Policy } from './cached.js'
import { decodingStep, drawNext, temperatureOf } from './draw.js'
import { Predictions } from './predictions.js'
import { spansOf } from './rows.js'
import { type Row, rowFor, type Seats } from './seats.js'
import type { Tape } from './tape.js'

export interface SamplingEvents {
  /** For each reply, whether its text now holds one of the strings. The tokenizer is in the other process. */
  findStops(replies: { tokens: number[]; stop: string[] }[]): Promise<boolean[]>
  /** Called often with the number of finished replies. It throws to abort. */
  tick(finished: number): void
  /** Called as each reply ends, with the places of its request and of its seed. */
  ended(request: number, seed: number, completion: Completion): void
}

export interface SamplingContext extends SamplingEvents {
  policy: Policy
  /** They hold what the last call left. */
  seats: Seats
  version: number
  stopIds: readonly number[]
  /** Where to record what is computed, if an update will follow. */
  tape: Tape | undefined
}

const PROMPT_TOKENS = 512
/** Of the cache, for ended replies that may turn out to be the first turns of episodes. */
export const FIRST_TURNS = { rows: Infinity, share: 1 / 4 }

const isOpen = ({ completion, limit }: OpenReply): boolean =>
  completion.stop === 'length' && completion.tokens.length < limit

/**
 * The next turn of an episode starts from what the last call computed for it. Nothing else is taken over, since a call
 * would then round differently after a resume.
 */
function carryOver(seats: Seats): void {
  for (const row of seats.waiting) {
    const isEarlierTurn = ({ replies }: Row): boolean => {
      const { promptIds } = replies[0]!.request
      return promptIds.length < row.tokens.length && sharedLength(promptIds, row.tokens) === promptIds.length
    }
    seats.reuse(row, seats.ended.filter(isEarlierTurn))
  }
  seats.forgetEnded()
  seats.retention = seats.waiting.some(({ length }) => length > 0) ? { ...FIRST_TURNS, share: 1 } : FIRST_TURNS
}

export async function sample(requests: SampleRequest[], context: SamplingContext): Promise<Completion[][]> {
  const { policy, seats, tape, version } = context
  const { network } = policy
  const groups = (await replyOpener(requests, network, version))()
  // Where even short replies would overflow the tape, it is not worth starting.
  const likelyRows = groups.flat().reduce((rows, { limit }) => rows + limit / 4, 0)
  if (likelyRows * network.bytesPerTapedRow > network.resources.budget) tape?.abandon()
  for (const group of groups.filter((replies) => replies.some(isOpen))) {
    for (const span of spansOf(group.length, seats.maxReplies)) seats.waiting.push(rowFor(group.slice(...span)))
  }
  carryOver(seats)

  const [batch, predictions] = [new Batch(seats), new Predictions(network)]
  let finished = 0
  const tick = (): void => context.tick(finished)
  try {
    while (!seats.isEmpty) {
      const nexts = await batch.turn(policy, { promptTokens: PROMPT_TOKENS, tape, tick })
      await drawAll(nexts, predictions, context)
      for (const { row } of nexts) finished += advance(row, context)
      tick()
    }
  } catch (error) {
    seats.clear()
    seats.waiting.length = 0
    throw error
  }
  await predictions.flush()
  return groups.map((replies) => replies.map(({ completion }) => completion))
}

/** Draws the next token of each reply, and notes those that stop. */
async function drawAll(nexts: Next[], predictions: Predictions, context: SamplingContext): Promise<void> {
  for (const { row, probs, entropy, entry } of nexts) {
    const [first] = row.replies as [OpenReply]
    const step = first.strategy && decodingStep(probs, entropy)
    const tokens = row.replies.map((reply) => drawNext(reply, probs, entropy, context.stopIds, step))
    if (entry) await predictions.add({ entry, entropy, temperature: temperatureOf(first), tokens }, probs)
  }
  const watched = nexts
    .flatMap(({ row }) => row.replies)
    .filter(({ request, completion }) => completion.stop === 'length' && request.stop?.length)
  if (watched.length === 0) return
  const found = await context.findStops(
    watched.map(({ completion: { tokens }, request }) => ({ tokens, stop: request.stop! })),
  )
  for (const [at, reply] of watched.entries()) if (found[at]) reply.completion.stop = 'stop'
}

/** Gives each new token a row, and returns how many replies have ended. */
function advance(row: Row, { seats, ended }: SamplingContext): number {
  const byToken = new Map<number, OpenReply[]>()
  const done = row.replies.filter((reply) => !isOpen(reply))
  for (const reply of row.replies.filter(isOpen)) {
    const token = reply.completion.tokens.at(-1)!
    byToken.set(token, [...(byToken.get(token) ?? []), reply])
  }
  for (const { place, completion } of done) ended(...place, completion)
  const [first, ...others] = byToken
  for (const [token, replies] of others) seats.fork(row, replies).tokens.push(token)
  if (first) {
    row.replies = first[1]
    row.tokens.push(first[0])
  } else seats.remove(row)
  return done.length
}
