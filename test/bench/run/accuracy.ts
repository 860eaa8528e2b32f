// Held-out accuracy of both sides' adapters, by one sampler and one grader, after all training.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { type Evaluation, type Plan, sum } from '@rlvr/core'
import { evaluatePlan } from '@rlvr/plugin-eval'
import { say } from '../harness/measure.js'
import type { Journal } from './journal.js'

export interface Point {
  step: number
  /** Training time up to here. */
  seconds: number
  /** Strict accuracy, with its 95% interval. */
  accuracy: number
  low: number
  high: number
}

/** An evaluation is kept in `file`, and made again only if the plan's options for it have changed. */
export async function evaluationOf(plan: Plan, file: string, adapter?: string): Promise<Evaluation> {
  const graders = plan.stages[0]!.instances.filter(({ id }) => !['log', 'engine', 'store', 'checkpoint'].includes(id))
  const options = JSON.parse(JSON.stringify(graders.map(({ options }) => options)))
  const saved = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined
  if (isDeepStrictEqual(saved?.options, options)) return saved.evaluation
  const evaluation = await evaluatePlan(plan, { adapter })
  say(`${adapter ?? 'The base model'}: ${(Number(evaluation.strict) * 100).toFixed(1)}% of ${evaluation.n} tasks`)
  writeFileSync(file, JSON.stringify({ format: 1, options, evaluation }))
  return evaluation
}

const pointOf = (step: number, seconds: number, { strict, metrics }: Evaluation): Point => ({
  step,
  seconds,
  accuracy: Number(strict),
  low: Number(metrics.strictLow),
  high: Number(metrics.strictHigh),
})

export async function curveOf(
  plan: Plan,
  journal: Journal,
  base: Evaluation,
  isWanted: (step: number) => boolean,
): Promise<{ points: Point[]; final: Evaluation }> {
  const { steps } = journal.read()
  const points = [pointOf(0, 0, base)]
  let final = base
  for (const { step } of steps.filter(({ step }) => isWanted(step) && existsSync(journal.adapter(step)))) {
    final = await evaluationOf(plan, `${journal.adapter(step)}.json`, journal.adapter(step))
    points.push(pointOf(step, sum(steps.slice(0, step).map(({ seconds }) => seconds)), final))
  }
  return { points, final }
}

export const overlap = (a: Point, b: Point): boolean => a.low <= b.high && b.low <= a.high

/**
 * The peer's time to an accuracy over ours, at the accuracy where that is lowest. Each of the peer's gains counts.
 * It is 0 if the peer reaches an accuracy that we never do, and undefined if the peer gains nothing.
 */
export function ratioAtEqualAccuracy(ours: Point[], [start, ...peer]: Point[]): number | undefined {
  const secondsTo = (points: Point[], level: number): number =>
    points.find(({ accuracy }) => accuracy >= level)?.seconds ?? Infinity
  const levels = peer.map(({ accuracy }) => accuracy).filter((level) => level > start!.accuracy)
  if (levels.length === 0) return undefined
  return Math.min(...levels.map((level) => secondsTo(peer, level) / secondsTo(ours, level)))
}
