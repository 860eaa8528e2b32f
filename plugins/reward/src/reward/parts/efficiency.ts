import { type GradedEpisode, policyLength } from '@rlvr/core'
import type { Part } from '../types.js'
import { ownText } from './words.js'

/** 1 up to `budget` tokens, falling to 0 at `limit`. Incorrect completions score 0, or giving up early would be rewarded. */
export function efficiency(episode: GradedEpisode, part: Omit<Part, 'gate'>, maxTokens: number): number {
  const { budget = 0, limit = maxTokens, onlyAccepted = true } = part
  if (episode.stop === 'length' || ownText(episode).trim() === '') return 0
  if (onlyAccepted && episode.verdict?.verdict === 'rejected') return 0
  const excess = policyLength(episode) - budget
  return excess <= 0 ? 1 : Math.max(0, 1 - excess / Math.max(1, limit - budget))
}
