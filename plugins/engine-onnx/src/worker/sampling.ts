// Batched decoding: prefill each prompt once, then step every unfinished reply together.
import type { Completion, SampleRequest } from '@rlvr/core'
import { type OpenReply, replyOpener } from '@rlvr/core/engines'
import { KeyValueCache, type Seat } from './cache.js'
import { decodingStep, drawNext, sharpnessOf, temperatureOf } from './draw.js'
import { collect, discard } from './garbage.js'
import { type Network, withLayerPrefix } from './network.js'
import { Predictions } from './predictions.js'
import { prefill } from './prefill.js'
import { type Floats, rowOf } from './session.js'
import type { Entry, Tape } from './tape.js'
import { waves } from './waves.js'

export interface SamplingContext {
  network: Network
  weights: Float32Array
  version: number
  stopIds: readonly number[]
  /** Where to record what is computed, if an update will follow. */
  tape: Tape | undefined
  /** For each reply, whether its text now holds one of the strings. The tokenizer is in the other process. */
  findStops(replies: { tokens: number[]; stop: string[] }[]): Promise<boolean[]>
  /** Called after every token with the replies finished so far. It throws to abort. */
  tick(finished: number): void
  /** Called as each reply ends, with the places of its request and of its seed. */
  ended(request: number, seed: number, completion: Completion): void
}

/** Replies to one prompt that are the same so far. They share a row until they differ. */
interface Branch extends Seat {
  replies: OpenReply[]
  /** The tape's entry for the last row that was computed. */
  entry: Entry | undefined
}

export async function sample(requests: SampleRequest[], context: SamplingContext): Promise<Completion[][]> {
  const { network, tape, version } = context
  const groups = (await replyOpener(requests, network, version))()
  // Where even short replies would overflow the tape, it is not worth starting.
  const likelyRows = groups.flat().reduce((rows, { limit }) => rows + limit / 4, 0)
  if (likelyRows * network.bytesPerTapedRow > network.resources.budget) tape?.abandon()
  let finished = 0
  for (const wave of waves(groups, network)) {
    await decode(wave, context, finished)
    finished += wave.flat().length
    collect()
  }
  return groups.map((replies) => replies.map(({ completion }) => completion))
}

const leadersOf = (branches: Branch[]): OpenReply[] => branches.map(({ replies }) => replies[0]!)

async function decode(wave: OpenReply[][], context: SamplingContext, finishedBefore: number): Promise<void> {
  const { network, tape } = context
  const layers = network.layersWith(context.weights)
  const prompts = wave.map((group) => group[0]!.request.promptIds)
  const cache = new KeyValueCache(
    network.arch,
    prompts.map(({ length }) => length),
  )
  const reserve = (rows: number): Tape | undefined =>
    tape?.reserve(rows * network.bytesPerTapedRow, network.resources.budget - cache.bytes) ? tape : undefined
  const predictions = new Predictions(network)
  let started = finishedBefore
  let live: Branch[] = []
  const tick = (): void => context.tick(started - live.flatMap(({ replies }) => replies).length)

  for await (const { ends, last } of prefill(prompts, { network, layers, cache, reserve, tick })) {
    const fresh = ends.map(({ index, entry }): Branch => ({ group: index, slot: 0, replies: wave[index]!, entry }))
    const first = await network.run('firstToken', { x: last, sharpness: sharpnessOf(leadersOf(fresh)) })
    live.push(...(await extend(fresh, first, predictions, context)))
    started += fresh.flatMap(({ replies }) => replies).length
    tick()
  }

  live.sort((a, b) => a.group - b.group)
  const weights = withLayerPrefix(layers)
  while (live.length > 0) {
    tick()
    cache.keep(live)
    const leaders = leadersOf(live)
    const tokens = leaders.map(({ completion }) => completion.tokens.at(-1)!)
    const positions = leaders.map(({ request, completion }) => request.promptIds.length + completion.tokens.length - 1)
    const own = { ...network.embed(tokens, positions), sharpness: sharpnessOf(leaders) }
    const recording = reserve(live.length)
    const program = live.length === 1 ? 'decodeOne' : 'decode'
    const outputs = await network.run(recording ? `${program}Saving` : program, own, cache.feeds(live), weights)
    cache.append(live, outputs.cached!)
    const frame = [...layers.map((_, at) => outputs[`${at}.joined`]!), outputs.y!]
    for (const [row, branch] of live.entries()) branch.entry = recording?.record(branch.entry, tokens[row]!, frame, row)
    live = await extend(live, outputs, predictions, context)
    discard(outputs.probs!.data)
  }
  await predictions.flush()
  tick()
}

/** Draws each reply's next token from its branch's row, and returns the branches of the replies that go on. */
async function extend(
  live: Branch[],
  { probs, entropy }: Record<string, Floats>,
  predictions: Predictions,
  context: SamplingContext,
): Promise<Branch[]> {
  for (const [at, { replies, entry }] of live.entries()) {
    const [row, rowEntropy] = [rowOf(probs!, at), entropy!.data[at]!]
    const step = replies[0]!.strategy && decodingStep(row, rowEntropy)
    const tokens = replies.map((reply) => drawNext(reply, row, rowEntropy, context.stopIds, step))
    if (entry)
      await predictions.add({ entry, entropy: rowEntropy, temperature: temperatureOf(replies[0]!), tokens }, row)
  }
  const isOpen = ({ completion }: OpenReply): boolean => completion.stop === 'length'
  const watched = live.flatMap(({ replies }) => replies).filter((reply) => isOpen(reply) && reply.request.stop?.length)
  if (watched.length > 0) {
    const found = await context.findStops(
      watched.map(({ completion: { tokens }, request }) => ({ tokens, stop: request.stop! })),
    )
    for (const [at, reply] of watched.entries()) if (found[at]) reply.completion.stop = 'stop'
  }
  return live.flatMap(({ group, slot, replies, entry }) => {
    const byToken = new Map<number, Branch>()
    for (const reply of replies) {
      if (!isOpen(reply) || reply.completion.tokens.length >= reply.limit) {
        context.ended(...reply.place, reply.completion)
        continue
      }
      const token = reply.completion.tokens.at(-1)!
      if (!byToken.has(token)) byToken.set(token, { group, slot, replies: [], entry })
      byToken.get(token)!.replies.push(reply)
    }
    return [...byToken.values()]
  })
}
