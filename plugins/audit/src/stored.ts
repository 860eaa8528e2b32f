// What the audit takes from a stored run.
import { relative, resolve } from 'node:path'
import type { Group, ScoredEpisode } from '@rlvr/core'
import { openRun, Run, type RunConfig } from '@rlvr/run'
import type { Finding } from './finding.js'

/** `damaged` collects the files in which something had to be skipped. */
export function openStored(folder: string): { run: Run; config: RunConfig; damaged: Set<string> } {
  const damaged = new Set<string>()
  return { ...openRun(folder, { onDamage: ({ path }) => damaged.add(relative(resolve(folder), path)) }), damaged }
}

/** Undefined if the step's rollouts were not kept. */
export async function groupsOf(run: Run, step: number): Promise<Group<ScoredEpisode>[] | undefined> {
  const groups = new Map<number, Group<ScoredEpisode>>()
  for await (const rollout of run.rollouts(step)) {
    const { step: _step, advantage: _advantage, values: _values, group, task, ...episode } = rollout
    if (!groups.get(group)?.episodes.push(episode)) groups.set(group, { task, episodes: [episode] })
  }
  return groups.size > 0 ? [...groups.values()] : undefined
}

const isFinding = (one: Finding | null): boolean => !!one?.steps && Array.isArray(one.examples)

/** What the audit found during training, if that can be read. */
export function recordedFindings(folder: string): Finding[] | undefined {
  const findings = new Run(folder, { onDamage() {} }).audit()?.findings as Finding[] | undefined
  return findings?.every(isFinding) ? findings : undefined
}
