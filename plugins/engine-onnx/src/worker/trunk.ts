// A pack's way through the layers, computed or read off the tape.
import type { LayerPrograms } from '../graph/programs.js'
import { Layers } from './layers.js'
import type { Network } from './network.js'
import type { Pack } from './pack.js'
import { type Feeds, type Floats, floats, type Rows } from './rows.js'
import { type Entry, replay } from './tape.js'
import { treeMixing } from './tree.js'

/** What a forward pass holds on to for each layer. With `inputs`, the backward pass computes the rest again. */
export type Keeps = 'activations' | 'inputs' | 'nothing'

export interface Trunk {
  /** The rows after the last layer. */
  output: Floats
  /** Runs a layer backward, and adds to `sums`. Call it once for each, from the last layer to the first. */
  backward(layer: number, dy: Floats, sums: Rows): Promise<Floats>
}

/** The layers' graphs and weights. */
export interface Body {
  network: Network
  programs: LayerPrograms[]
  weights: Feeds[]
}

function open({ network, programs, weights }: Body, pack: Pack) {
  const { x, angles } = network.embed(pack.tokens, pack.positions)
  return { x, layers: new Layers(network, programs, weights, angles), mix: treeMixing(network, pack) }
}

export async function computeTrunk(body: Body, pack: Pack, keeps: Keeps): Promise<Trunk> {
  let { x, layers, mix } = open(body, pack)
  const held: Rows[] = []
  for (const at of body.programs.keys()) {
    const { y, kept } = await layers.forward(at, x, mix.forward, keeps === 'activations' ? 'saving' : 'forward')
    if (keeps !== 'nothing') held.push(keeps === 'activations' ? kept : { x })
    x = y
  }
  async function backward(at: number, dy: Floats, sums: Rows): Promise<Floats> {
    const own = held.pop()!
    const kept = keeps === 'activations' ? own : (await layers.forward(at, own.x!, mix.forward, 'saving')).kept
    return layers.backward(at, { ...kept, dy }, mix.backward, 'backward', sums)
  }
  return { output: x, backward }
}

export function replayTrunk(body: Body, pack: Pack, entries: Entry[]): Trunk {
  const { x: output, layers, mix } = open(body, pack)
  replay(entries, 2 * body.programs.length, [output])
  const buffers = new Map<string, Floats>()
  function bufferFor(name: string, width: number): Floats {
    if (buffers.get(name)?.shape[1] !== width) buffers.set(name, floats(entries.length, width))
    return buffers.get(name)!
  }
  function backward(at: number, dy: Floats, sums: Rows): Promise<Floats> {
    for (const [side, { columns }] of body.programs[at]!.entries()) {
      const parts = columns.map(({ name, width }) => bufferFor(name, width))
      replay(entries, 2 * at + side, parts)
    }
    return layers.backward(at, { ...Object.fromEntries(buffers), dy }, mix.backward, 'backwardFromTape', sums)
  }
  return { output, backward }
}
