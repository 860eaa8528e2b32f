// A run's evaluations: their figures, and the held-out tasks with what the model said to each.
import { lstatSync } from 'node:fs'
import type { Run, StoredScore } from '@rlvr/run'
import { LRUCache } from 'lru-cache'
import { lastStepOf } from './metrics.js'
import { attempt } from './problems.js'
import type { Case, HeldOut, Score } from './protocol.js'

// An open page asks every second, and the files are large and seldom change.
const scores = new LRUCache<string, StoredScore>({ max: 20_000 })
const joined = new LRUCache<string, Case[]>({ max: 2 })

function versionOf(path: string): string {
  const { size, mtimeMs } = lstatSync(path, { throwIfNoEntry: false }) ?? {}
  return `${path} ${size} ${mtimeMs}`
}

function labelled(score: StoredScore, lastStep: number): Score {
  const { split, when, step, stage } = score
  const atStep = `Step ${step}`
  if (split !== 'test') return { ...score, label: atStep }
  // The run has been extended since.
  if (when === 'after' && step < lastStep) return { ...score, when: 'during', label: atStep }
  return { ...score, label: when === 'before' ? 'Before' : when === 'after' ? 'After' : `After ${stage}` }
}

function filesOf(run: Run, problems: string[], split?: 'test'): { path: string; score: Score }[] {
  const lastStep = lastStepOf(run)
  return run.evaluationFiles(split).flatMap((path) => {
    const key = versionOf(path)
    const score = scores.get(key) ?? attempt(path, problems, () => run.score(path))
    scores.set(key, score)
    return score ? { path, score: labelled(score, lastStep) } : []
  })
}

export const readScores = (run: Run, problems: string[], split?: 'test'): Score[] =>
  filesOf(run, problems, split).map(({ score }) => score)

function casesIn(run: Run, paths: string[], problems: string[]): Case[] {
  const cases = new Map<string, Case>()
  for (const [at, path] of paths.entries()) {
    attempt(path, problems, () => {
      for (const { task, ...completion } of run.evaluation(path)?.replies ?? []) {
        const key = JSON.stringify([task.id, task.prompt, task.context, task.reference])
        if (!cases.has(key)) cases.set(key, { task, completions: paths.map(() => []) })
        cases.get(key)!.completions[at]!.push(completion)
      }
    })
  }
  return [...cases.values()]
}

/** From the last test before training, since a stage with other test tasks starts with one of its own. */
export function readHeldOut(run: Run, problems: string[]): HeldOut {
  const all = filesOf(run, problems, 'test')
  const tests = all.slice(
    Math.max(
      0,
      all.findLastIndex(({ score }) => score.when === 'before'),
    ),
  )
  const paths = tests.map(({ path }) => path)
  const [key, known] = [paths.map(versionOf).join(), problems.length]
  const cases = joined.get(key) ?? casesIn(run, paths, problems)
  if (problems.length === known) joined.set(key, cases)
  return { labels: tests.map(({ score }) => score.label), cases, total: cases.length }
}
