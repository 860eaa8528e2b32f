// Rewards one group: the format gate, the proxy's perplexities, the ranks and the steering patterns.
import type { Group, Json, Reward } from '@rlvr/core'
import type { NoverOptions } from './options.js'
import type { Sighting } from './patterns.js'
import { type Perplexity, perplexities, type Reader } from './perplexity.js'
import { groupRewards } from './ranking.js'
import { payFor, type Steering } from './steering.js'
import type { Template } from './template.js'

export const PROXY = 'proxy'

export interface Parts {
  template: Template
  reader: Reader
  steering: Steering
  options: NoverOptions
}

/** What is known of a reply that meets the format. */
export interface Findings {
  /** Absent where nothing is ranked. */
  proxy?: Perplexity
  patterns: Record<string, Sighting>
}

export interface RewardedGroup {
  rewards: (Reward | null)[]
  /** Of the well-formed replies that have a reward. */
  findings: Findings[]
  /** Why a reply has none. */
  failure?: string
}

export async function rewardGroup({ task, episodes }: Group, step: number, parts: Parts): Promise<RewardedGroup> {
  const { template, reader, steering, options } = parts
  const reference = template.targetOf(task)
  if (reference === undefined)
    return { rewards: episodes.map(() => null), findings: [], failure: `it ${template.lack}` }

  const readings = episodes.map((episode) => template.read(episode))
  const valid = readings.flatMap(({ reasoning, fault }, at) =>
    fault ? [] : { at, task, episode: episodes[at]!, reasoning, reference },
  )
  const isRanked = options.weights.rank > 0 || options.weights.efficiency > 0
  const [scores, sightings] = await Promise.all([
    isRanked ? perplexities(valid, PROXY, reader) : undefined,
    steering.inspect(valid),
  ])

  // What cannot be scored leaves before the ranking, or it would shift the others.
  const weights = steering.weightsAt(step)
  const kept = new Map<number, Findings>()
  let failure: string | undefined
  for (const [row, { at }] of valid.entries()) {
    const [proxy, patterns] = [scores?.[row], sightings[row]!]
    const problem =
      proxy === null
        ? 'the proxy cannot score its reference. If its prompt fills the context, lower data.maxPromptTokens.'
        : unscorableIn(patterns, weights)
    if (problem) failure = problem
    else kept.set(at, { proxy: proxy ?? undefined, patterns })
  }
  const contenders = episodes.map((_, at) =>
    kept.has(at) ? (kept.get(at)!.proxy ?? { perplexity: 0, length: 0 }) : null,
  )
  const rewards = groupRewards(contenders, options.weights, options.topK).map(({ total, parts }, at): Reward | null => {
    const [{ fault }, found] = [readings[at]!, kept.get(at)]
    if (!fault && !found) return null
    const reward = { total, parts: isRanked ? { ...parts } : { format: parts.format }, confidence: 1 }
    return steered({ ...reward, metadata: fault ? { fault } : { ...found!.proxy } }, found?.patterns, weights)
  })
  return { rewards, findings: [...kept.values()], failure }
}

function unscorableIn(patterns: Record<string, Sighting>, weights: Record<string, number>): string | undefined {
  for (const [name, sighting] of Object.entries(patterns)) {
    if (weights[name] !== 0 && 'unscorable' in sighting) return `the pattern "${name}" failed (${sighting.unscorable}).`
  }
  return undefined
}

/** A malformed completion has no `patterns`, and gets no reward for them. */
function steered(
  reward: Reward & { metadata: Record<string, Json> },
  patterns: Record<string, Sighting> | undefined,
  weights: Record<string, number>,
): Reward {
  for (const [name, weight] of Object.entries(weights)) {
    const sighting = patterns?.[name]
    const isSeen = sighting && 'value' in sighting
    reward.parts[`steering/${name}`] = isSeen ? sighting.value : 0
    if (isSeen) reward.total += payFor(weight, sighting.value)
    else if (sighting) reward.metadata[`steering/${name}`] = sighting
  }
  return reward
}
