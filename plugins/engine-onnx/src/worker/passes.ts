// Forward and backward passes over a batch, one pack at a time.
import type { LossTerm, Metrics, Sequence, TokenScores } from '@rlvr/core'
import {
  type DerivativeKind,
  joinDerivatives,
  type PreparedSequence,
  prepareSequence,
  sumTerms,
} from '@rlvr/core/engines'
import { collect } from './garbage.js'
import { type HeadPass, languageHead, type Target, valueHead } from './heads.js'
import type { Network, Programs } from './network.js'
import { type Pack, packs } from './pack.js'
import { type Floats, floats, pickRows, rowOf } from './rows.js'
import type { Entry, Tape } from './tape.js'
import { type Body, computeTrunk, type Keeps, replayTrunk, type Trunk } from './trunk.js'

/** The loss for the whole sequences of one pack, given with their indices in the batch. */
export type PackLoss = (scored: [index: number, scores: TokenScores][]) => Promise<LossTerm[]>

interface Forward {
  scored: [index: number, scores: TokenScores][]
  head: HeadPass
  /** The rows that predict a token, and their values after the last layer. */
  rows: number[]
  hidden: Floats
  trunk: Trunk
}

export interface PassOptions {
  programs: Programs
  weights: Float32Array
  temperature: number
  tape: Tape
  /** Whether the tape was recorded under these weights and programs. */
  replays: boolean
}

/** One batch under one set of weights. */
export class Pass {
  private readonly sequences: PreparedSequence[]
  private readonly body: Body

  constructor(
    private readonly network: Network,
    sequences: readonly Sequence[],
    private readonly options: PassOptions,
  ) {
    this.sequences = sequences.map((sequence) => prepareSequence(sequence, network))
    this.body = { network, programs: options.programs.layers, weights: network.layersWith(options.weights) }
  }

  async score(): Promise<TokenScores[]> {
    const scores: TokenScores[] = []
    for (const pack of packs(this.sequences, this.network.limits('inputs'))) {
      for (const [index, one] of (await this.forward(pack, 'nothing')).scored) scores[index] = one
    }
    return scores
  }

  async gradient(loss: PackLoss): Promise<{ gradient: Float32Array; loss: number; metrics: Metrics }> {
    const gradient = new Float32Array(this.options.weights.length)
    const terms: LossTerm[] = []
    const limits = this.network.limits('activations')
    for (const pack of packs(this.sequences, limits)) {
      const keeps = limits.fits(pack.tokens.length, pack.depth) ? 'activations' : 'inputs'
      const own = await this.train(pack, keeps, loss, gradient)
      for (const [at, { index }] of pack.members.entries()) terms[index] = own[at]!
      // The next pack may need the room.
      if (!limits.fits(4 * pack.tokens.length, pack.depth)) collect()
    }
    return { gradient, ...sumTerms(terms) }
  }

  private async train(pack: Pack, keeps: Keeps, loss: PackLoss, gradient: Float32Array): Promise<LossTerm[]> {
    const forward = await this.forward(pack, keeps)
    const terms = await loss(forward.scored)
    const members = pack.members.map(({ index }) => this.sequences[index]!)
    const join = (kind: DerivativeKind): Float64Array => Float64Array.from(joinDerivatives(members, terms, kind))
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

  private async trunk(pack: Pack, keeps: Keeps, entries?: Entry[]): Promise<Trunk> {
    const { network, body, options } = this
    if (entries) return replayTrunk(body, pack, entries)
    const needed = network.limits(keeps === 'activations' ? keeps : 'inputs').bytes(pack.tokens.length, pack.depth)
    options.tape.shrinkTo(network.resources.budget - needed)
    return computeTrunk(body, pack, keeps)
  }

  private async forward(pack: Pack, keeps: Keeps): Promise<Forward> {
    const { network } = this
    const { programs, weights, temperature, tape, replays } = this.options
    const entries = replays ? tape.find(pack) : undefined
    const trunk = await this.trunk(pack, keeps, entries)

    const places = new Map<number, number>()
    const targets = pack.members.flatMap(({ index, rows }) =>
      this.sequences[index]!.targets.map(({ position, token }): Target => {
        if (!places.has(rows[position]!)) places.set(rows[position]!, places.size)
        return { row: places.get(rows[position]!)!, token }
      }),
    )
    const rows = [...places.keys()]
    const hidden = pickRows(trunk.output, rows)
    const ownHead = weights.subarray(network.lora.size)
    const predictions = entries && rows.map((row) => entries[row]!.prediction)
    const head = await (ownHead.length > 0
      ? valueHead(network, hidden, targets, ownHead)
      : languageHead(network, hidden, targets, { programs, temperature, saving: keeps !== 'nothing', predictions }))

    let end = 0
    const scored = pack.members.map(({ index }): [number, TokenScores] => {
      const start = end
      end += this.sequences[index]!.targets.length
      const own = Object.entries(head.scores).map(([name, values]) => [name, [...values.subarray(start, end)]])
      return [index, { logprobs: [], entropy: [], ...Object.fromEntries(own) }]
    })
    return { scored, head, rows, hidden, trunk }
  }

  private async backward({ rows, hidden, trunk }: Forward, dNormed: Floats, gradient: Float32Array): Promise<void> {
    const { network } = this
    const { dx: dHidden } = await network.run(network.rough.normBackward, { x: hidden, dy: dNormed })
    let dy = floats(...trunk.output.shape)
    for (const [at, row] of rows.entries()) rowOf(dy, row).set(rowOf(dHidden!, at))

    const sums = network.lora.byLayer(gradient)
    for (let at = sums.length - 1; at >= 0; at--) dy = await trunk.backward(at, dy, sums[at]!)
  }
}
