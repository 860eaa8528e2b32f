// The parts that run a user's code or pattern, as the targets of jobs.
import type { Awaitable } from '@rlvr/core'
import { asJson, isShare, show, type Targets } from '@rlvr/grading'
import { type NamedPart, readParts } from './options.js'
import { format } from './parts/format.js'
import type { GroupInput, Measure, RewardOptions } from './types.js'

interface PartCall extends GroupInput {
  /** Those of the extractor's format. */
  blocks: readonly string[] | undefined
}

export const targetsOf = ({ parts }: RewardOptions): Targets =>
  new Map(
    readParts(parts).map((part) => {
      const call = async (job: PartCall) => readValues(await callPart(part, job), job.episodes.length)
      return [`part ${part.name}`, { bounded: part.bounded, call }]
    }),
  )

function callPart(part: NamedPart, { blocks, ...input }: PartCall): Awaitable<unknown> {
  if (part.scoreGroup) return part.scoreGroup(input)
  const { task, position, episodes } = input
  return Promise.all(
    episodes.map((episode) => {
      const { text, answer, verdict } = episode
      return part.score
        ? part.score({ task, text, answer, verdict, episode, position })
        : format(episode, part.rubric, blocks)
    }),
  )
}

export function readValues(given: unknown, count: number): (Measure | null)[] {
  if (!Array.isArray(given) || given.length !== count) {
    throw new Error(`malformed values: ${show(given)}. Return a list with one value for each episode.`)
  }
  return Array.from(given, (item) => {
    if (item === null) return null
    const { value, confidence = 1, metadata } = typeof item === 'object' ? item : ({ value: item } as Partial<Measure>)
    if (!(Number.isFinite(value) || typeof value === 'boolean') || !isShare(confidence)) {
      throw new Error(`malformed value: ${show(item)}. Return a finite number, or null where the part does not apply.`)
    }
    return { value: Number(value), confidence, ...(metadata !== undefined && { metadata: asJson(metadata) }) }
  })
}
