// Sorts held-out tasks by how they changed, and filters them. A report runs this file in the browser.
import { fold, messagesOf, needleOf, textsWithin } from '@rlvr/run/matching'
import type { Case, Completion, HeldOut } from './protocol.js'

export const CHANGES = ['newly-wrong', 'fixed', 'still-wrong', 'still-right', 'unscored'] as const
export type Change = (typeof CHANGES)[number]

export interface CaseQuery {
  /** The places of the two tests to compare. The defaults are the first and the last. */
  since?: number
  until?: number
  change?: Change
  domain?: string
  /** Of a completion in the second of those tests. */
  reason?: string
  text?: string
  offset?: number
  limit?: number
}

export interface Selection extends Pick<HeldOut, 'labels' | 'total'> {
  since: number
  until: number
  cases: (Case & { change: Change })[]
  matching: number
  /** For each filter, how many tasks each of its values would leave, with the other filters as they are. */
  counts: Record<'change' | 'domain' | 'reason', [value: string, count: number][]>
  problems: string[]
}

/** A reason may carry more after its code, as in "judge-failed: no answer". */
export const codeOf = (reason: string): string => /^[a-z][\w-]*(?=: |$)/.exec(reason)?.[0] ?? reason

function accuracyOf(completions: Completion[] = []): number | undefined {
  const scored = completions.filter(({ strict }) => strict !== null)
  return scored.length > 0 ? scored.filter(({ strict }) => strict).length / scored.length : undefined
}

/** With several samples, a task counts as fixed if more of them are right, as in the paired test. */
export function changeOf({ completions }: Case, since = 0, until = completions.length - 1): Change {
  const [before, after] = [accuracyOf(completions[since]), accuracyOf(completions[until])]
  if (before === undefined || after === undefined) return 'unscored'
  if (after !== before) return after > before ? 'fixed' : 'newly-wrong'
  return after === 1 ? 'still-right' : 'still-wrong'
}

function holds({ task, completions }: Case, needle: string): boolean {
  const said = completions.flat().map(({ text, answer, reason, details }) => [text, answer, reason, details])
  return fold(textsWithin([task.context, messagesOf(task), task.reference, said]).join(' ')).includes(needle)
}

export function select({ labels, cases, total }: HeldOut, query: CaseQuery, problems: string[] = []): Selection {
  const until = Math.min(query.until ?? Number.POSITIVE_INFINITY, Math.max(0, labels.length - 1))
  const since = Math.min(query.since ?? 0, until)
  const { offset = 0, limit = 0 } = query
  const needle = needleOf(query)
  const facets = (['change', 'domain', 'reason'] as const).map((name) => ({ name, counts: new Map<string, number>() }))
  const matching: Selection['cases'] = []
  for (const one of cases) {
    if (needle && !holds(one, needle)) continue
    const change = changeOf(one, since, until)
    const reasons = (one.completions[until] ?? []).flatMap(({ strict, reason }) =>
      strict || !reason ? [] : codeOf(reason),
    )
    const values = {
      change: [change],
      domain: [one.task.domain ?? []].flat().map(String),
      reason: [...new Set(reasons)],
    }
    const unmet = facets.filter(
      ({ name }) => query[name] !== undefined && !(values[name] as string[]).includes(query[name]),
    )
    if (unmet.length === 0) matching.push({ ...one, change })
    for (const { name, counts } of unmet.length === 0 ? facets : unmet.length === 1 ? unmet : [])
      for (const value of values[name]) counts.set(value, (counts.get(value) ?? 0) + 1)
  }
  // What training broke comes first.
  matching.sort((a, b) => CHANGES.indexOf(a.change) - CHANGES.indexOf(b.change))
  const counts = Object.fromEntries(facets.map(({ name, counts }) => [name, [...counts].sort((a, b) => b[1] - a[1])]))
  const page = matching.slice(offset, offset + limit)
  return {
    labels,
    total,
    since,
    until,
    cases: page,
    matching: matching.length,
    counts: counts as Selection['counts'],
    problems,
  }
}
