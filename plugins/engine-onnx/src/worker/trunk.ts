// A pack's way through the layers, computed or read off the tape.
import type { Network } from './network.js'
import type { Pack } from './pack.js'
import { type Feeds, type Floats, floats } from './session.js'
import { type Entry, replay } from './tape.js'

/** What a forward pass holds on to for each layer. With `inputs`, the backward pass computes the rest again. */
export type Keeps = 'activations' | 'inputs' | 'nothing'

export interface Trunk {
  /** The rows after the last layer. */
  output: Floats
  /** Runs a layer backward. Call it once for each, from the last layer to the first. */
  backward(layer: number, dy: Floats): Promise<Record<string, Floats>>
}

export async function computeTrunk(network: Network, pack: Pack, layers: Feeds[], keeps: Keeps): Promise<Trunk> {
  const feeds = network.packFeeds(pack)
  const kept: Feeds[] = []
  let { x } = feeds
  for (const layer of layers) {
    const { y, ...saved } = await network.run(keeps === 'activations' ? 'forwardSaving' : 'forward', feeds, layer, {
      x,
    })
    if (keeps !== 'nothing') kept.push({ x, ...saved })
    x = y!
  }
  async function backward(at: number, dy: Floats): Promise<Record<string, Floats>> {
    const [own, layer] = [kept.pop()!, layers[at]!]
    const again = keeps === 'activations' ? {} : await network.run('forwardSaving', feeds, layer, own)
    return network.run('backward', feeds, layer, own, again, { dy })
  }
  return { output: x, backward }
}

export function replayTrunk(network: Network, pack: Pack, layers: Feeds[], entries: Entry[]): Trunk {
  const feeds = network.packFeeds(pack)
  const rows = feeds.x.shape[0]!
  const output = floats(rows, network.arch.hidden)
  replay(entries, network.arch.layers.length, [output])
  let parts: Record<string, Floats> | undefined
  function backward(at: number, dy: Floats): Promise<Record<string, Floats>> {
    parts ??= Object.fromEntries(network.columns.map(({ name, width }) => [name, floats(rows, width)]))
    replay(entries, at, Object.values(parts))
    return network.run('backwardFromTape', feeds, layers[at]!, parts, { dy })
  }
  return { output, backward }
}
