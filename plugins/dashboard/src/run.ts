// What one run folder says about its run.

import { createHash } from 'node:crypto'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { type Json, sum } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import type { PlanDescription } from '@rlvr/run'
import { readEvaluations } from './evaluations.js'
import { attempt, namesIn, readJson, statOf } from './files.js'
import { glanceAtMetrics, readMetrics } from './metrics.js'
import type { Finding, RunCard, RunHead, RunUpdate, Setting, Status } from './protocol.js'

export interface Run {
  id: string
  folder: string
}

/** As the store names and renews its lock. */
const LOCK = /^\.lock-([0-9a-f]+)-(\d+)-\d+$/
const STALE_MS = 60_000
const THIS_MACHINE = createHash('sha256').update(hostname()).digest('hex').slice(0, 8)
const ENDINGS: Status[] = ['finished', 'interrupted', 'failed']
const SEVERITIES = ['critical', 'warning', 'info']

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH'
  }
}

function isLocked(folder: string): boolean {
  return namesIn(folder).some((name) => {
    const [, machine, pid] = LOCK.exec(name) ?? []
    if (!machine || Date.now() - (statOf(join(folder, name))?.mtimeMs ?? 0) > STALE_MS) return false
    return machine !== THIS_MACHINE || isAlive(Number(pid))
  })
}

function flatten(name: string, value: Json, origin: string | undefined): Setting[] {
  if (!isObject(value) || Object.keys(value).length === 0) return [{ name, value: JSON.stringify(value), origin }]
  return Object.entries(value).flatMap(([key, inner]) => flatten(`${name}.${key}`, inner, origin))
}

function readConfig(path: string) {
  const config = readJson(path)
  if (!config) return undefined
  const { stages } = config as unknown as PlanDescription
  const optionsOf = (wanted: string) => stages.map(({ plugins }) => plugins.find(({ id }) => id === wanted)?.options)
  const settings = stages.flatMap(({ name, plugins }) =>
    plugins.flatMap(({ id, plugin, options, origins, setBy }) => {
      const place = stages.length > 1 ? `${name}: ${id}` : id
      const own = Object.entries(options).flatMap(([key, value]) => flatten(`${place}.${key}`, value, setBy?.[key]))
      return [{ name: place, value: String(plugin), origin: origins?.[0] }, ...own]
    }),
  )
  return {
    settings,
    created: textOf(config.created),
    model: textOf(optionsOf('model')[0]?.name),
    plannedSteps: sum(optionsOf('run').map((options) => Number(options?.steps))) || undefined,
  }
}

/** The gravest come first. */
function readFindings(path: string): Finding[] | undefined {
  const rank = ({ severity }: Finding): number => (SEVERITIES.includes(severity) ? SEVERITIES.indexOf(severity) : 1)
  const audit = readJson(path)
  if (!audit) return undefined
  return (audit.findings as Finding[])
    .map((finding) => ({ ...finding, kind: String(finding.kind), examples: finding.examples ?? [] }))
    .sort((a, b) => rank(a) - rank(b))
}

function readHead({ id, folder }: Run): RunHead & { settings: Setting[] } {
  const problems: string[] = []
  // The lock is read first: a run writes its summary and then unlocks, so an ending never passes for a crash.
  const locked = isLocked(folder)
  const summary = attempt(join(folder, 'summary.json'), problems, readJson)
  return {
    id,
    status: ENDINGS.find((status) => status === summary?.status) ?? (locked ? 'running' : 'crashed'),
    reason: textOf(summary?.reason),
    settings: [],
    ...attempt(join(folder, 'config.json'), problems, readConfig),
    findings: attempt(join(folder, 'audit.json'), problems, readFindings) ?? null,
    problems,
  }
}

export function readCard(run: Run): RunCard {
  const { settings: _settings, ...head } = readHead(run)
  const tests = readEvaluations(run.folder, head.problems, /^step-\d+-.*test\.json$/)
  const last = (when: string) => tests.findLast((test) => test.when === when)?.strict ?? null
  return { ...head, ...glanceAtMetrics(run.folder, head.problems), before: last('before'), after: last('after') }
}

/** The metrics are those after `cursor`, and at most `bytes` of them. */
export function readUpdate(run: Run, cursor?: string, bytes?: number): RunUpdate {
  const head = readHead(run)
  const evaluations = readEvaluations(run.folder, head.problems)
  return { ...head, evaluations, ...readMetrics(run.folder, cursor, head.problems, bytes) }
}
