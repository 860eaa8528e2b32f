// Run folders with chosen contents, written by the store's own code.

import { join } from 'node:path'
import { type Group, type ScoredEpisode, type StepReport, type Task, textEpisode } from '@rlvr/core'
import { Run, RunWriter, writeRunFile } from '@rlvr/run'
import { stepMetrics } from '../../store/dist/metrics.js'
import { addRollouts } from '../../store/dist/rollouts.js'

export type Verdict = 'accepted' | 'rejected' | 'unscorable'

/** A reply of one token, whose text is the whole reply. */
export function episodeOf(
  task: Task,
  text: string,
  verdict: Verdict = 'accepted',
  more: Partial<ScoredEpisode> = {},
): ScoredEpisode {
  const score = verdict === 'unscorable' ? null : Number(verdict === 'accepted')
  return {
    ...textEpisode(task, text),
    tokens: [0],
    spans: [{ start: 0, end: 1, version: 0 }],
    logprobs: [-0.5],
    entropies: [1],
    answer: null,
    verdict: { verdict, score, confidence: 1, reason: '0' },
    reward: score === null ? null : { total: score, parts: { accuracy: score }, confidence: 1 },
    ...more,
  }
}

export const groupOf = (task: Task, ...texts: string[]): Group<ScoredEpisode> => ({
  task,
  episodes: texts.map((text) => episodeOf(task, text)),
})

/** `files` are the run's `.json` files, by name. */
export async function writeRun(
  path: string,
  steps: Group<ScoredEpisode>[][],
  files: Record<string, object> = {},
): Promise<string> {
  const folder = await RunWriter.claim(path, false)
  for (const [at, given] of steps.entries()) {
    const groups = given.map(({ task, episodes }) => ({
      task,
      episodes: episodes.map((one, index) => ({ ...one, index })),
    }))
    const report = {
      step: at + 1,
      stage: 'train',
      groups,
      batch: [],
      updates: [],
      seconds: {},
      metrics: {},
    } as StepReport
    const texts = groups.flatMap(({ episodes }) => episodes.map(({ text }) => text))
    if (at === 0) await folder.rewind(0)
    await addRollouts(folder, report, () => [texts.shift()!])
    await folder.addMetrics(stepMetrics(report))
  }
  for (const [name, value] of Object.entries({ 'config.json': { stages: [{ plugins: [] }] }, ...files }))
    await writeRunFile(join(path, name), value)
  await folder.close()
  return path
}

/** A test's file, as the store writes it. */
export function writeTest(run: string, step: number, when: string, replies: object[], more = {}): Promise<void> {
  const test = {
    step,
    when,
    split: 'test',
    stage: 'train',
    n: replies.length,
    strict: 0,
    lenient: 0,
    metrics: {},
    replies,
    ...more,
  }
  return writeRunFile(new Run(run).paths.evaluationOf(test), test)
}
