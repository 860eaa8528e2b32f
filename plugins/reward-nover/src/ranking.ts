// NOVER's arithmetic, on one group.

export interface Contender {
  perplexity: number
  /** Tokens in the reasoning. */
  length: number
}

export interface Weights {
  format: number
  rank: number
  efficiency: number
}

export interface GroupReward {
  total: number
  parts: Weights
}

/**
 * The rewards of one group, where null stands for a reply that misses the format. Of the m others, the one with the
 * r-th lowest perplexity scores (m − r + 1) / m if r ≤ `topK`, and ties go by their order.
 */
export function groupRewards(
  group: readonly (Contender | null)[],
  { format = 1, rank = 1, efficiency = 1 }: Partial<Weights> = {},
  topK = Number.POSITIVE_INFINITY,
): GroupReward[] {
  const valid = group.filter((one) => one !== null)
  const m = valid.length
  return group.map((one, at) => {
    if (!one) return { total: 0, parts: { format: 0, rank: 0, efficiency: 0 } }
    const ahead = group.filter(
      (peer, index) => peer && (peer.perplexity < one.perplexity || (peer.perplexity === one.perplexity && index < at)),
    ).length
    const beaten = valid.filter((peer) => peer.perplexity > one.perplexity && peer.length > one.length).length
    const parts = { format: 1, rank: ahead < topK ? (m - ahead) / m : 0, efficiency: m < 2 ? 0 : beaten / (m - 1) }
    return { total: format + rank * parts.rank + efficiency * parts.efficiency, parts }
  })
}
