// The base model with its graphs: what sampling and training both run on.
import { sum } from '@rlvr/core'
import type { Architecture } from '../families/family.js'
import { TILE } from '../graph/attention.js'
import { buildPrograms, type Columns, type Programs } from '../graph/programs.js'
import type { LoraLayout } from './lora.js'
import type { Pack, PackLimits } from './pack.js'
import {
  addScaled,
  type Feeds,
  type Floats,
  floats,
  type Hardware,
  openSession,
  rowOf,
  type Session,
} from './session.js'
import { paddedRows, tileFeeds } from './tiles.js'
import type { BaseWeights } from './weights.js'

export interface Resources extends Hardware {
  /** Bytes for activations or the cache, on top of the weights. */
  budget: number
  /** Called after each run of a graph, as a sign of life. */
  heartbeat(): void
}

const PREFERRED_ROWS = 512
const LOGIT_BYTES = 64 << 20

/** Flattens per-layer tensors into the names that the decoding graph uses. */
export const withLayerPrefix = (layers: Record<string, Floats>[]): Record<string, Floats> =>
  Object.fromEntries(
    layers.flatMap((layer, at) => Object.entries(layer).map(([name, tensor]) => [`${at}.${name}`, tensor])),
  )

export class Network {
  private readonly programs: Programs
  private readonly sessions = new Map<string, Session>()
  /** What the tape holds of a layer. */
  readonly columns: Columns
  /** Floats that a layer saves for each row. */
  private readonly layerWidth: number

  constructor(
    readonly arch: Architecture,
    readonly base: BaseWeights,
    readonly lora: LoraLayout,
    readonly resources: Resources,
  ) {
    const { programs, columns, layerWidth } = buildPrograms(arch, lora, this.vocabulary)
    this.programs = programs
    this.columns = columns
    this.layerWidth = layerWidth
  }

  get vocabulary(): number {
    return this.base.top.head.shape[0]!
  }

  get contextLength(): number {
    return this.arch.contextLength
  }

  /** What the tape holds for one row, with its prediction. */
  get bytesPerTapedRow(): number {
    const { layers, hidden } = this.arch
    return 4 * (layers.length * sum(this.columns.map(({ width }) => width)) + 2 * hidden)
  }

  /** How many rows get their logits at once. */
  get logitRows(): number {
    return Math.max(1, Math.floor(Math.min(LOGIT_BYTES, this.resources.budget / 8) / (4 * this.vocabulary)))
  }

  /** Each layer's frozen weights, with its adapter from `weights`. */
  layersWith(weights: Float32Array): Record<string, Floats>[] {
    return this.lora.byLayer(weights).map((adapter, at) => ({ ...this.base.layers[at], ...adapter }))
  }

  /** A graph's session opens on first use. */
  async run(program: keyof Programs, ...feeds: Feeds[]): Promise<Record<string, Floats>> {
    if (!this.sessions.has(program)) {
      const spec = this.programs[program]
      this.sessions.set(program, await openSession(typeof spec === 'function' ? spec() : spec, this.resources))
    }
    const outputs = await this.sessions.get(program)!.run(this.base.top, ...feeds)
    this.resources.heartbeat()
    return outputs
  }

  async release(): Promise<void> {
    for (const session of this.sessions.values()) await session.release()
  }

  /** Limits for a pass that keeps every layer's activations, or one that keeps at most their inputs. */
  limits(keeps: 'activations' | 'inputs'): PackLimits & { bytes(rows: number, depth: number): number } {
    const { layers, hidden, heads, kvHeads, headDim } = this.arch
    const kept = layers.length * (keeps === 'activations' ? this.layerWidth : hidden)
    // While one layer runs backward it holds a few copies of its activations, its scores and its gathered keys.
    const perKey = 5 * heads + (6 * kvHeads * headDim) / TILE
    const bytes = (rows: number, depth: number): number =>
      4 * paddedRows(rows) * (kept + 4 * this.layerWidth + (depth + TILE) * perKey)
    return { bytes, fits: (rows, depth) => bytes(rows, depth) <= this.resources.budget, preferredRows: PREFERRED_ROWS }
  }

  /** The first layer's input `x`, and the rotation for each position. Rows past the tokens stay 0. */
  embed(
    tokens: readonly number[],
    positions: readonly number[],
    rows = tokens.length,
  ): Record<string, Floats> & { x: Floats } {
    const { hidden, layers } = this.arch
    const { ropeFrequencies = [] } = layers[0]!
    const half = ropeFrequencies.length
    const [x, cos, sin] = [floats(rows, hidden), floats(1, rows, half), floats(1, rows, half)]
    for (const [row, token] of tokens.entries()) {
      rowOf(x, row).set(rowOf(this.base.embedding, token))
      if (this.base.positions) addScaled(rowOf(x, row), rowOf(this.base.positions, positions[row]!))
      for (let i = 0; i < half; i++) {
        const angle = Math.fround(positions[row]! * ropeFrequencies[i]!)
        cos.data[row * half + i] = Math.cos(angle)
        sin.data[row * half + i] = Math.sin(angle)
      }
    }
    return { x, cos, sin }
  }

  /** What every layer needs to run a pack, with the first layer's `x`. */
  packFeeds(pack: Pack): Feeds & { x: Floats } {
    return { ...tileFeeds(this.arch, pack), ...this.embed(pack.tokens, pack.positions, paddedRows(pack.tokens.length)) }
  }
}
