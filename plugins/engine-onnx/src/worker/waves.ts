// Splits a batch of replies into the parts that are decoded together.
import type { OpenReply } from '@rlvr/core/engines'
import { KeyValueCache } from './cache.js'
import type { Network } from './network.js'

/** More rows than this gain nothing, and their logits take memory. */
export const MAX_ROWS = 256

/** Each wave's cache fits the budget even if no reply ends early. */
export function* waves(groups: OpenReply[][], { arch, resources }: Network): Generator<OpenReply[][]> {
  const tokens = resources.budget / KeyValueCache.bytesPerToken(arch)
  const promptOf = (group: OpenReply[]): number => group[0]!.request.promptIds.length
  const pieces = groups
    .filter((group) => group.length > 0 && group[0]!.limit > 0)
    .sort((a, b) => promptOf(a) - promptOf(b))
    .flatMap((group) => {
      const most = Math.max(1, Math.min(MAX_ROWS, Math.floor((tokens - promptOf(group)) / group[0]!.limit)))
      return Array.from({ length: Math.ceil(group.length / most) }, (_, at) => group.slice(at * most, (at + 1) * most))
    })
  function fits(wave: OpenReply[][]): boolean {
    const slots = Math.max(...wave.map(({ length }) => length))
    const limit = Math.max(...wave.map((group) => group[0]!.limit))
    return wave.length * slots <= MAX_ROWS && wave.length * (promptOf(wave.at(-1)!) + slots * limit) <= tokens
  }
  let wave: OpenReply[][] = []
  for (const piece of pieces) {
    if (wave.length > 0 && !fits([...wave, piece])) {
      yield wave
      wave = []
    }
    wave.push(piece)
  }
  if (wave.length > 0) yield wave
}
