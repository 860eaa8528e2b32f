// From what a run reports to what a tracker takes. All trackers get the same names.
import { createHash } from 'node:crypto'
import type { Evaluation, Json, Metrics, Plan } from '@rlvr/core'
import { describePlan } from '@rlvr/run'
import type { Point } from './sink.js'

/** With a hash and its group, a name stays within MLflow's 250 characters. */
const MAX_PART = 110

const shortHash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 6)

/** Keeps to MLflow's alphabet, which is the narrowest. A hash keeps apart the names that would otherwise merge. */
export function safeName(name: string, limit = MAX_PART): string {
  const spelled = name.replaceAll('@', '_at_').replaceAll('/', '_')
  const safe = [...spelled.replace(/[^\p{L}\p{N}_. -]|^\./gu, '_')].slice(0, limit).join('')
  return safe === spelled && safe !== '' ? safe : `${safe}-${shortHash(name)}`
}

/** Exactly one slash: trackers group charts by it, and MLflow's file store cannot hold both `a` and `a/b`. */
const keyOf = (group: string, name: string): string => `${safeName(group)}/${safeName(name)}`

const isFigure = (entry: [string, unknown]): entry is [string, number] => Number.isFinite(entry[1])

export function stepPoint({ step, ...figures }: { step: number }): Point {
  const values: Metrics = {}
  for (const [key, value] of Object.entries(figures).filter(isFigure)) {
    const [, group = 'train', name = key] = /^([^/]+)\/(.+)$/s.exec(key) ?? []
    values[keyOf(group, name)] = value
  }
  return { step, time: Date.now(), values }
}

export function evaluationPoint(evaluation: Omit<Evaluation, 'replies'>, stage: string): Point {
  const { step, when, split, domains = {} } = evaluation
  const parts = Object.entries(domains).map(([domain, scores]) => [`${split}-${domain}`, scores] as const)
  const values: Metrics = {}
  for (const [group, { n, strict, lenient, metrics }] of [[split, evaluation] as const, ...parts]) {
    for (const [name, value] of Object.entries({ ...metrics, n, strict, lenient }).filter(isFigure)) {
      values[keyOf(group, name)] = value
    }
  }
  return { step, evaluation: `${stage} ${when} ${split}`, time: Date.now(), values }
}

/** These say how the command was started, and not what the run is. */
const INCIDENTAL = /^(run\.(out|resume)|trackers)(\.|$)/

function flatten(path: string, value: Json): [string, Json][] {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return [[path, value]]
  return Object.entries(value).flatMap(([key, item]) => flatten(`${path}.${key}`, item))
}

/** The resolved config by `ID.OPTION`. A later stage adds what it changes, as `STAGE ID.OPTION`. */
export function configOf(plan: Plan): Record<string, Json> {
  const config: Record<string, Json> = {}
  for (const [at, { name, plugins }] of describePlan(plan).stages.entries()) {
    const entries = plugins.flatMap(({ id, plugin, options }) => flatten(id, { plugin, ...options }))
    for (const [path, value] of entries.filter(([path]) => !INCIDENTAL.test(path))) {
      if (at === 0) config[path] = value
      else if (JSON.stringify(value) !== JSON.stringify(config[path])) config[`${name} ${path}`] = value
    }
  }
  return config
}
