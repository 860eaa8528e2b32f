// The cache that a decoder's caller feeds back, under the names that transformers.js gives it.
import type { Architecture, Layer } from '../families/family.js'
import { input } from '../graph/ops.js'

export interface CacheEntry {
  past: string
  present: string
  /** Of one row, before its first token. It then holds zeros. */
  shape: number[]
}

export const attentionEntry = ({ kvHeads, headDim }: Architecture, layer: number, part: string): CacheEntry => ({
  past: `past_key_values.${layer}.${part}`,
  present: `present.${layer}.${part}`,
  shape: [kvHeads, 0, headDim],
})

/** The library keeps as many tokens as the convolution is wide, which is one more than it needs. */
export const earlierEntry = ({ hidden }: Architecture, layer: number, count: number): CacheEntry => ({
  past: `past_conv.${layer}`,
  present: `present_conv.${layer}`,
  shape: [hidden, count + 1],
})

function entriesOf(arch: Architecture, { forward }: Layer, layer: number): CacheEntry[] {
  const [entries, x] = [[] as CacheEntry[], input('x')]
  forward(x, {
    weight: () => x,
    linear: () => x,
    rope: () => x,
    attend() {
      entries.push(attentionEntry(arch, layer, 'key'), attentionEntry(arch, layer, 'value'))
      return x
    },
    earlier(_, count) {
      entries.push(earlierEntry(arch, layer, count))
      return Array(count).fill(x)
    },
  })
  return entries
}

export const cacheOf = (arch: Architecture): CacheEntry[] =>
  arch.layers.flatMap((layer, at) => entriesOf(arch, layer, at))
