// The base model with its graphs: what sampling and training both run on.
import { sum } from '@rlvr/core'
import type { Architecture, Layer } from '../families/family.js'
import { pagedAttention, treeAttention } from '../graph/attention.js'
import type { GraphSpec } from '../graph/encode.js'
import { type HeadPrograms, headPrograms } from '../graph/head.js'
import { int8Projection } from '../graph/int8.js'
import { type Activation, surveyLayers, traceLayer } from '../graph/layer.js'
import { type LayerPrograms, layerPrograms } from '../graph/programs.js'
import { type Projection, weightsOnLeft, weightsOnRight } from '../graph/projection.js'
import { stepProgram } from '../graph/step.js'
import type { LoraLayout } from './lora.js'
import type { PackLimits } from './pack.js'
import { addScaled, type Feeds, type Floats, floats, type Rows, rowOf } from './rows.js'
import { type Hardware, openSession, type Session } from './session.js'
import type { BaseWeights } from './weights.js'

export interface Resources extends Hardware {
  /** Bytes for activations or the cache, on top of the weights. */
  budget: number
  /** Called after each run of a graph, as a sign of life. */
  heartbeat(): void
}

/** The graphs under one projection. */
export interface Programs extends HeadPrograms {
  layers: LayerPrograms[]
}

/** What the first layer takes, and the rotation that each kind of layer gives the rows. */
export interface Embedded {
  x: Floats
  angles: Map<Layer, Rows>
}

/** The most rows that go through a layer's products at once. What they compute then stays in the processor's cache. */
export const BLOCK_ROWS = 768
const PREFERRED_ROWS = 512
/** Up to here `weightsOnLeft` is the faster. */
const FEW_ROWS = 192
/** The allocator would hand a larger buffer back to the system, and fault it in again for the next. */
const LOGIT_BYTES = 30 << 20
/** With fewer, repacking the head would take longer than the product. */
const MIN_LOGIT_ROWS = 64

const widthOf = (activations: Activation[]): number => sum(activations.map(({ width }) => width))

export class Network {
  readonly attention: ReturnType<typeof treeAttention> & { paged: GraphSpec }
  /** For each layer, how many earlier tokens it looks at, or 0 if it attends. */
  readonly lookBack: number[]
  /** For many rows. In int8 `rough` rounds activations to one digit, and `precise` to two. In fp32 they are the same. */
  readonly rough: Programs
  readonly precise: Programs
  private readonly few: Programs
  private readonly steps: [parts: Parameters<typeof stepProgram>, step: GraphSpec][] = []
  private readonly sessions = new Map<GraphSpec, Session>()

  constructor(
    readonly arch: Architecture,
    readonly base: BaseWeights,
    readonly lora: LoraLayout,
    readonly resources: Resources,
  ) {
    this.attention = { ...treeAttention(arch), paged: pagedAttention(arch) }
    this.lookBack = surveyLayers(arch).map(({ lookBack }) => lookBack)
    const { quantized } = base
    this.rough = this.build(quantized ? int8Projection(quantized, 1) : weightsOnRight)
    this.precise = quantized ? this.build(int8Projection(quantized, 2)) : this.rough
    this.few = quantized ? this.rough : this.build(weightsOnLeft)
  }

  get vocabulary(): number {
    return this.base.head.shape[0]!
  }

  get contextLength(): number {
    return this.arch.contextLength
  }

  /** What the tape holds for one row, with its prediction. */
  get bytesPerTapedRow(): number {
    return 4 * (widthOf(this.rough.layers.flat().flatMap(({ columns }) => columns)) + 2 * this.arch.hidden)
  }

  /** How many rows get their logits at once. */
  get logitRows(): number {
    const rowsIn = (bytes: number): number => Math.floor(bytes / (4 * this.vocabulary))
    return Math.max(1, Math.min(Math.max(MIN_LOGIT_ROWS, rowsIn(LOGIT_BYTES)), rowsIn(this.resources.budget / 8)))
  }

  /** The graphs that sample fastest from so many rows. */
  forSampling(rows: number): Programs {
    return rows > 1 && rows <= FEW_ROWS ? this.few : this.rough
  }

  /** The same graph for the same parts, since each has a session. */
  step(...parts: Parameters<typeof stepProgram>): GraphSpec {
    const known = this.steps.find(([own]) => own.every((part, at) => part === parts[at]))
    if (!known) this.steps.push([parts, stepProgram(...parts)])
    return (known ?? this.steps.at(-1)!)[1]
  }

  /** Each layer's frozen weights, with its adapter from `weights`. */
  layersWith(weights: Float32Array): Feeds[] {
    return this.lora.byLayer(weights).map((adapter, at) => ({ ...this.base.layers[at], ...adapter }))
  }

  /** A graph's session opens on first use. */
  async run(program: GraphSpec, ...feeds: Feeds[]): Promise<Rows> {
    if (!this.sessions.has(program)) this.sessions.set(program, await openSession(program, this.resources))
    const outputs = await this.sessions.get(program)!.run(this.base.top, ...feeds)
    this.resources.heartbeat()
    return outputs
  }

  async release(): Promise<void> {
    for (const session of this.sessions.values()) await session.release()
  }

  /** Limits for a pass that keeps every layer's activations, or one that keeps at most their inputs. */
  limits(keeps: 'activations' | 'inputs'): PackLimits & { bytes(rows: number, depth: number): number } {
    const { hidden, heads, kvHeads } = this.arch
    const widths = this.rough.layers.map((halves) => widthOf(halves.flatMap(({ saved }) => saved)))
    const [kept, widest] = [keeps === 'activations' ? sum(widths) : widths.length * hidden, Math.max(...widths)]
    // One layer at a time holds its activations with their gradients, and a block of rows a few copies more.
    const bytes = (rows: number, depth: number): number =>
      4 * (rows * (kept + 2 * widest + (depth * heads) / kvHeads) + Math.min(rows, BLOCK_ROWS) * 3 * widest)
    return { bytes, fits: (rows, depth) => bytes(rows, depth) <= this.resources.budget, preferredRows: PREFERRED_ROWS }
  }

  embed(tokens: readonly number[], positions: readonly number[]): Embedded {
    const { hidden, layers, embeddingScale } = this.arch
    const x = floats(tokens.length, hidden)
    for (const [row, token] of tokens.entries()) {
      addScaled(rowOf(x, row), rowOf(this.base.embedding, token), Math.fround(embeddingScale ?? 1))
      if (this.base.positions) addScaled(rowOf(x, row), rowOf(this.base.positions, positions[row]!))
    }
    return { x, angles: new Map([...new Set(layers)].map((layer) => [layer, anglesOf(layer, positions)])) }
  }

  private build(projection: Projection): Programs {
    const { arch, lora } = this
    const programsOf = (layer: Layer): LayerPrograms => layerPrograms(traceLayer(arch, layer, lora, projection))
    const kinds = new Map([...new Set(arch.layers)].map((layer) => [layer, programsOf(layer)]))
    return { ...headPrograms(arch, this.vocabulary, projection), layers: arch.layers.map((one) => kinds.get(one)!) }
  }
}

function anglesOf({ ropeFrequencies: frequencies }: Layer, positions: readonly number[]): Rows {
  if (!frequencies) return {}
  const half = frequencies.length
  const [cos, sin] = [floats(positions.length, half), floats(positions.length, half)]
  for (const [row, position] of positions.entries()) {
    for (let i = 0; i < half; i++) {
      const angle = Math.fround(position * frequencies[i]!)
      cos.data[row * half + i] = Math.cos(angle)
      sin.data[row * half + i] = Math.sin(angle)
    }
  }
  return { cos, sin }
}
