// Runs one layer forward or backward for the learner: its products, the mixing of tokens, and the rest of its products.
import type { GraphSpec } from '../graph/encode.js'
import type { LayerPrograms } from '../graph/programs.js'
import { tidy } from './garbage.js'
import { BLOCK_ROWS, type Embedded, type Network } from './network.js'
import { addScaled, type Feeds, type Floats, type Rows, rowsOf, spansOf, stack } from './rows.js'

/** Lets the rows see each other at a layer: from `q`, `k` and `v`, or from `history`, to `mixed`. */
export type Mix = (layer: number, rows: Rows) => Promise<Floats>

/** From those inputs and `d.mixed` to their gradients. */
export type MixBackward = (layer: number, rows: Rows) => Promise<Rows>

/** The layers under one set of weights, for one set of rows. */
export class Layers {
  constructor(
    private readonly network: Network,
    private readonly programs: LayerPrograms[],
    private readonly weights: Feeds[],
    private readonly angles: Embedded['angles'],
  ) {}

  /** `kept` is what the backward pass takes after `saving`. */
  async forward(at: number, x: Floats, mix: Mix, mode: 'forward' | 'saving') {
    tidy()
    const [before, after] = this.programs[at]!
    const early = await this.run(at, before[mode], { x })
    const mixed = await mix(at, early)
    const { y, ...late } = await this.run(at, after[mode], { ...early, x, mixed })
    return { y: y!, kept: { ...early, x, mixed, ...late } }
  }

  /** From the gradient `dy` among `rows` to that of `x`. Those of the adapters are added to `sums`. */
  async backward(
    at: number,
    rows: Rows,
    mix: MixBackward,
    mode: 'backward' | 'backwardFromTape',
    sums: Rows,
  ): Promise<Floats> {
    tidy()
    const [before, after] = this.programs[at]!
    const slopes = await this.run(at, after[mode], rows, sums)
    for (const [name, slope] of Object.entries(await mix(at, { ...rows, ...slopes }))) {
      // What goes into the mixing may also go past it.
      if (slopes[name]) addScaled(slope.data, slopes[name].data)
      slopes[name] = slope
    }
    return (await this.run(at, before[mode], { ...rows, ...slopes }, sums)).dx!
  }

  private async run(at: number, program: GraphSpec, given: Rows, sums: Rows = {}): Promise<Rows> {
    const rows = Object.entries({ ...given, ...this.angles.get(this.network.arch.layers[at]!) })
    const blocks: Record<string, Floats[]> = {}
    for (const [start, end] of spansOf(given.x!.shape[0]!, BLOCK_ROWS)) {
      const block = Object.fromEntries(rows.map(([name, matrix]) => [name, rowsOf(matrix, start, end)]))
      for (const [name, output] of Object.entries(await this.network.run(program, this.weights[at]!, block))) {
        const sum = sums[name.replace(/^d\./, '')]
        if (sum) addScaled(sum.data, output.data)
        else blocks[name] = [...(blocks[name] ?? []), output]
      }
    }
    return Object.fromEntries(Object.entries(blocks).map(([name, parts]) => [name, stack(parts)]))
  }
}
