// A run's groups, as the page gets them. Nothing is kept between requests, so a first search is as quick as any.
import { basename } from 'node:path'
import { setImmediate as breathe } from 'node:timers/promises'
import { type Run, readGroup, type StoredGroup, searchStep } from '@rlvr/run'
import type { Place } from '@rlvr/run/matching'
import { attempt } from './problems.js'
import type { Found, Group, Query } from './protocol.js'

/** How long a search may keep other work waiting. */
const SLICE_MS = 15
/** After this long a search gives what it has, with the step at which to carry on. */
const TURN_MS = 1000
const MENU_MS = 50

const rounded = (values: number[]): number[] => values.map((value) => Math.round(value * 1000) / 1000)

export const damageIn = (path: string, lines: number): string =>
  `${basename(path)} has damaged lines. ${lines} left out.`

/** Without what the page does not show, such as token ids. */
export function trimmed({ episodes, ...head }: StoredGroup): Group {
  const kept = episodes.map((episode) => {
    const { index, text, prefill, turns, result, outcome, answer, verdict, reward, advantage, stop } = episode
    const { prompt, spans, pieces, logprobs, entropies } = episode
    const perToken = { prompt, spans, pieces, logprobs: rounded(logprobs), entropies: rounded(entropies) }
    return { index, text, prefill, turns, result, outcome, answer, verdict, reward, advantage, stop, ...perToken }
  })
  return { ...head, episodes: kept }
}

export function groupAt(run: Run, place: Place, problems: string[]): Group | undefined {
  const path = run.paths.rolloutsOf(place.step)
  let damaged = 0
  const group = attempt(path, problems, () => readGroup(run, place, () => damaged++))
  if (damaged > 0) problems.push(damageIn(path, damaged))
  return group && { ...trimmed(group), damaged }
}

/** It ends with the step that brings `wanted` groups. */
export async function search(run: Run, query: Query, wanted: number): Promise<Found> {
  const { from = 0, to = Number.POSITIVE_INFINITY, oldestFirst } = query
  const steps = run.rolloutSteps().filter((step) => step >= from && step <= to)
  if (!oldestFirst) steps.reverse()

  const { hits, problems }: Omit<Found, 'next'> = { hits: [], problems: [] }
  const started = performance.now()
  let rested = started
  for (const [at, step] of steps.entries()) {
    const path = run.paths.rolloutsOf(step)
    let damaged = 0
    hits.push(...(attempt(path, problems, () => searchStep(run, step, query, () => damaged++)) ?? []))
    if (damaged > 0) problems.push(damageIn(path, damaged))
    const now = performance.now()
    if (hits.length >= wanted || now - started > TURN_MS) return { hits, problems, next: steps[at + 1] ?? null }
    if (now - rested > SLICE_MS) {
      await breathe()
      rested = performance.now()
    }
  }
  return { hits, problems, next: null }
}

/** The domains met in steps from all over the run, for as long as a menu can wait. */
export function domainsOf(run: Run): string[] {
  const deadline = performance.now() + MENU_MS
  const found = new Set<string>()
  for (const step of spread(run.rolloutSteps())) {
    const hits = attempt(run.paths.rolloutsOf(step), [], () => searchStep(run, step, {})) ?? []
    for (const { domain } of hits) if (domain !== undefined) found.add(domain)
    if (performance.now() > deadline) break
  }
  return [...found]
}

/** Every item once: the last, the first, and then ever finer halves. So any start of it covers the whole range. */
export function* spread<T>(items: readonly T[]): Generator<T> {
  const last = items.length - 1
  if (last >= 0) yield items[last]!
  if (last >= 1) yield items[0]!
  const gaps: [number, number][] = [[0, last]]
  for (const [low, high] of gaps) {
    if (high - low < 2) continue
    const middle = (low + high) >> 1
    yield items[middle]!
    gaps.push([low, middle], [middle, high])
  }
}
