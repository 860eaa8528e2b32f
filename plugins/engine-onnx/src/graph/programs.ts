// The graphs of one kind of layer. Weights are always inputs, so that all layers share a graph, all graphs share one
// copy of the weights, and they load at once.
import type { GraphSpec } from './encode.js'
import { differentiate, type Slope } from './gradients.js'
import type { Activation, TracedLayer } from './layer.js'
import { input, joinColumns, reach, type Value } from './ops.js'

/** A layer's graphs on one side of its mixing. Every input and output but the weights has a row for each token. */
export interface Half {
  forward: GraphSpec
  /** Also gives what `backward` takes. */
  saving: GraphSpec
  /** Also gives what `backwardFromTape` takes, joined as `taped`: each output is a buffer that the collector must visit. */
  taping: GraphSpec
  /** From the gradients of the half's outputs to those of its inputs and adapters, each named `d.NAME`. */
  backward: GraphSpec
  /** The same, but it computes the bulky activations again. */
  backwardFromTape: GraphSpec
  /** What `saving` keeps, and the columns of `taped`. */
  saved: Activation[]
  columns: Activation[]
}

export type LayerPrograms = [before: Half, after: Half]

/** A traced layer, with its activations sorted by where they are needed. */
class Cut {
  readonly all: Value[]
  /** Those that the first half computes. */
  readonly early: Value[]
  /** Those of them that the second half reads. */
  readonly carried: Value[]
  /** All that the first half hands on, to the mixing or past it. */
  readonly handed: Value[]

  constructor(readonly layer: TracedLayer) {
    const toMix = Object.values(layer.toMix)
    this.all = [...layer.activations.keys()]
    this.early = reach(toMix).filter((value) => layer.activations.has(value))
    this.carried = [...this.graph({ y: layer.output }, this.early).given.keys()]
    this.handed = [...new Set([...toMix, ...this.carried])]
  }

  nameOf(value: Value): string {
    return this.layer.activations.get(value)?.name ?? value.name!
  }

  /** As outputs. An input needs no way out. */
  named(values: Value[]): GraphSpec['outputs'] {
    return Object.fromEntries(values.filter(({ op }) => op !== 'Input').map((value) => [this.nameOf(value), value]))
  }

  /** The graph of `outputs`, fed with the nearest of `known`. */
  graph(outputs: GraphSpec['outputs'], known: Value[]): Required<GraphSpec> {
    const isKnown = (value: Value): boolean => known.includes(value)
    const needed = reach(Object.values(outputs), isKnown).filter(isKnown)
    return { outputs, given: new Map(needed.map((value) => [value, this.nameOf(value)])) }
  }
}

/** The backward graph of each half, and the names of the activations that they take. */
function backwardGraphs(cut: Cut, isKept: (activation: Activation) => boolean) {
  const { x, toMix, mixed, output, trainable, activations } = cut.layer
  const known = cut.all.filter((value) => isKept(activations.get(value)!) || cut.handed.includes(value))
  const slopeName = (value: Value): string => `d.${cut.nameOf(value)}`
  function graph(seeds: Slope[], inputs: Value[], nameOf = slopeName): Required<GraphSpec> {
    const slopes = [...differentiate(seeds, [...inputs, ...trainable])]
    return cut.graph(Object.fromEntries(slopes.map(([value, slope]) => [nameOf(value), slope])), known)
  }
  const handed = cut.handed.map((value): Slope => [value, input(slopeName(value))])
  const graphs = [
    // `d.x` is taken, by the share that comes past the mixing.
    graph(handed, [x], (value) => (value === x ? 'dx' : slopeName(value))),
    graph([[output, input('dy')]], [mixed, ...cut.carried]),
  ]
  // The gradient of attention takes its inputs too.
  const names = [...(toMix.q ? Object.keys(toMix) : []), ...graphs.flatMap(({ given }) => [...given.values()])]
  return { graphs, names }
}

export function layerPrograms(layer: TracedLayer): LayerPrograms {
  const cut = new Cut(layer)
  const whole = backwardGraphs(cut, () => true)
  const slim = backwardGraphs(cut, ({ isBulky }) => !isBulky)
  function half(side: 0 | 1, outputs: GraphSpec['outputs'], known: Value[]): Half {
    const own = cut.all.filter((value) => cut.early.includes(value) === (side === 0))
    const takenBy = ({ names }: typeof whole): Value[] => own.filter((value) => names.includes(cut.nameOf(value)))
    const [saved, taped] = [takenBy(whole), takenBy(slim)]
    return {
      forward: cut.graph(outputs, known),
      saving: cut.graph({ ...outputs, ...cut.named(saved) }, known),
      taping: cut.graph({ ...outputs, taped: joinColumns(taped) }, known),
      backward: whole.graphs[side]!,
      backwardFromTape: slim.graphs[side]!,
      saved: saved.map((value) => layer.activations.get(value)!),
      columns: taped.map((value) => layer.activations.get(value)!),
    }
  }
  return [half(0, cut.named(cut.handed), []), half(1, { y: layer.output }, cut.carried)]
}
