// The figures that a step logs.
import { type Metrics, mean } from '@rlvr/core'
import type { Findings } from './group.js'

/** Means over the step's well-formed replies. A figure that none of them has is left out. */
export function figuresOf(findings: readonly Findings[], weights: Record<string, number>): Metrics {
  const figures: Metrics = {}
  const add = (name: string, values: number[]): void => {
    // Groups finish in any order, which must not show in the last digit.
    if (values.length > 0) figures[name] = mean(values.sort((a, b) => a - b))
  }
  const scores = findings.flatMap(({ proxy }) => proxy ?? [])
  for (const [name, key] of [
    ['perplexity', 'perplexity'],
    ['nll', 'nll'],
    ['reasoningTokens', 'length'],
  ] as const) {
    add(
      `nover/${name}`,
      scores.map((score) => score[key]),
    )
  }
  for (const [name, weight] of Object.entries(weights)) {
    const sightings = findings.map(({ patterns }) => patterns[name]!)
    add(
      `steering/${name}`,
      sightings.flatMap((sighting) => ('found' in sighting ? Number(sighting.found) : [])),
    )
    figures[`steering/${name}/weight`] = weight
  }
  return figures
}
