// Forward and backward passes over a batch, one pack at a time.
import type { LossTerm, Metrics, Sequence, TokenScores } from '@rlvr/core'
import { type HeadPass, languageHead, type Target, valueHead } from './heads.js'
import type { Network } from './network.js'
import { type Pack, type Packable, packs } from './pack.js'
import { addScaled, type Feeds, type Floats, floats, pickRows, rowOf } from './session.js'

/** The loss for the whole sequences of one pack, given with their indices in the batch. */
export type PackLoss = (scored: [index: number, scores: TokenScores][]) => Promise<LossTerm[]>

interface Prepared extends Packable {
  /** For each policy token, the position that predicts it. */
  predictions: { position: number; token: number }[]
}

interface Forward {
  scored: [index: number, scores: TokenScores][]
  head: HeadPass
  /** The rows that predict a token, and their values after the last layer. */
  rows: number[]
  hidden: Floats
  feeds: Feeds & { x: Floats }
  /** What each layer's backward pass needs: its `x`, and its activations if there was room. */
  tape: Feeds[]
}

function prepare(network: Network, { promptIds, tokens, spans }: Sequence): Prepared {
  if (promptIds.length === 0) throw new Error('A sequence needs at least one prompt token.')
  // Nothing after the last policy token matters, and that token itself predicts nothing.
  const all = [...promptIds, ...tokens.slice(0, spans.at(-1)?.end ?? 0)]
  network.checkTokens(all)
  const predictions = spans.flatMap(({ start, end }) =>
    tokens.slice(start, end).map((token, at) => ({ position: promptIds.length + start + at - 1, token })),
  )
  return { tokens: all.slice(0, Math.max(1, all.length - 1)), promptLength: promptIds.length, predictions }
}

/** One batch under one set of weights. */
export class Pass {
  private readonly sequences: Prepared[]
  private readonly layers: Feeds[]

  constructor(
    private readonly network: Network,
    sequences: readonly Sequence[],
    private readonly weights: Float32Array,
    private readonly temperature: number,
  ) {
    this.sequences = sequences.map((sequence) => prepare(network, sequence))
    this.layers = network.lora.byLayer(weights).map((adapter, at) => ({ ...network.base.layers[at], ...adapter }))
  }

  async score(): Promise<TokenScores[]> {
    const scores: TokenScores[] = []
    for (const pack of packs(this.sequences, this.network.limits('inputs'))) {
      for (const [index, one] of (await this.forward(pack, 'nothing')).scored) scores[index] = one
    }
    return scores
  }

  async gradient(loss: PackLoss): Promise<{ gradient: Float32Array; loss: number; metrics: Metrics }> {
    const total = { gradient: new Float32Array(this.weights.length), loss: 0, metrics: {} as Metrics }
    const limits = this.network.limits('activations')
    for (const pack of packs(this.sequences, limits)) {
      for (const { value, metrics = {} } of await this.train(
        pack,
        limits.fits(pack.tokens.length, pack.depth),
        loss,
        total.gradient,
      )) {
        total.loss += value
        for (const [name, part] of Object.entries(metrics)) total.metrics[name] = (total.metrics[name] ?? 0) + part
      }
      // The collector does not hurry for buffers outside its heap, and the next pack needs the room.
      globalThis.gc?.()
    }
    return total
  }

  private async train(pack: Pack, fits: boolean, loss: PackLoss, gradient: Float32Array): Promise<LossTerm[]> {
    const forward = await this.forward(pack, fits ? 'activations' : 'inputs')
    const terms = await loss(forward.scored)
    const join = (name: 'dLogprobs' | 'dEntropy' | 'dValues'): Float64Array =>
      Float64Array.from(
        terms.flatMap((term, at) => {
          const { length } = this.sequences[pack.members[at]!.index]!.predictions
          const values = term[name] ?? new Array<number>(length).fill(0)
          if (values.length !== length) throw new Error(`The loss gave ${values.length} ${name} for ${length} tokens.`)
          return values
        }),
      )
    const derivatives = { dLogprobs: join('dLogprobs'), dEntropy: join('dEntropy'), dValues: join('dValues') }
    if (Object.values(derivatives).some((values) => values.some((value) => value !== 0))) {
      await this.backward(
        forward,
        await forward.head.backward(derivatives, gradient.subarray(this.network.lora.size)),
        gradient,
      )
    }
    return terms
  }

  private async forward(pack: Pack, keeps: 'activations' | 'inputs' | 'nothing'): Promise<Forward> {
    const { network } = this
    const feeds = network.packFeeds(pack)
    const tape: Feeds[] = []
    let { x } = feeds
    for (const layer of this.layers) {
      const { y, ...saved } = await network.run(keeps === 'activations' ? 'forwardSaving' : 'forward', feeds, layer, {
        x,
      })
      if (keeps !== 'nothing') tape.push({ x, ...saved })
      x = y!
    }

    const places = new Map<number, number>()
    const targets = pack.members.flatMap(({ index, rows }) =>
      this.sequences[index]!.predictions.map(({ position, token }): Target => {
        if (!places.has(rows[position]!)) places.set(rows[position]!, places.size)
        return { row: places.get(rows[position]!)!, token }
      }),
    )
    const rows = [...places.keys()]
    const hidden = pickRows(x, rows)
    const ownHead = this.weights.subarray(network.lora.size)
    const head = await (ownHead.length > 0
      ? valueHead(network, hidden, targets, ownHead)
      : languageHead(network, hidden, targets, this.temperature, keeps !== 'nothing'))

    let end = 0
    const scored = pack.members.map(({ index }): [number, TokenScores] => {
      const start = end
      end += this.sequences[index]!.predictions.length
      const own = Object.entries(head.scores).map(([name, values]) => [name, [...values.subarray(start, end)]])
      return [index, { logprobs: [], entropy: [], ...Object.fromEntries(own) }]
    })
    return { scored, head, rows, hidden, feeds, tape }
  }

  private async backward(
    { rows, hidden, feeds, tape }: Forward,
    dNormed: Floats,
    gradient: Float32Array,
  ): Promise<void> {
    const { network } = this
    const { dx: dHidden } = await network.run('normBackward', { x: hidden, dy: dNormed })
    let dy = floats(...feeds.x.shape)
    for (const [at, row] of rows.entries()) rowOf(dy, row).set(rowOf(dHidden!, at))

    const sums = network.lora.byLayer(gradient)
    for (let at = this.layers.length - 1; at >= 0; at--) {
      const inputs = [feeds, this.layers[at]!, tape.pop()!]
      const recomputed = Object.keys(inputs[2]!).length > 1 ? {} : await network.run('forwardSaving', ...inputs)
      const out = await network.run('backward', ...inputs, recomputed, { dy })
      for (const [name, { data }] of Object.entries(sums[at]!)) addScaled(data, out[`d.${name}`]!.data)
      dy = out.dx!
    }
  }
}
