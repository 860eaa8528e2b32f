// What one run folder says about its run.
import { lstatSync } from 'node:fs'
import { type Json, sum } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import type { Finding, Run, RunConfig, StoredScore } from '@rlvr/run'
import { LRUCache } from 'lru-cache'
import type { Listed } from './catalog.js'
import { glanceAtMetrics, readMetrics } from './metrics.js'
import { attempt } from './problems.js'
import type { RunCard, RunHead, RunUpdate, Setting, Status } from './protocol.js'

const ENDINGS: Status[] = ['finished', 'interrupted', 'failed']

/** By path, size and time. An open page asks every second, and the files are large and seldom change. */
const remembered = new LRUCache<string, StoredScore>({ max: 20_000 })

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)

function flatten(name: string, value: Json, origin: string | undefined): Setting[] {
  if (!isObject(value) || Object.keys(value).length === 0) return [{ name, value: JSON.stringify(value), origin }]
  return Object.entries(value).flatMap(([key, inner]) => flatten(`${name}.${key}`, inner, origin))
}

function describe(config: RunConfig | undefined) {
  if (!config) return undefined
  const { stages } = config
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

const gravestFirst = (findings: Finding[] | undefined): Finding[] | undefined =>
  findings
    ?.map((finding) => ({ ...finding, kind: String(finding.kind), examples: finding.examples ?? [] }))
    .sort((a, b) => Number(b.severity === 'critical') - Number(a.severity === 'critical'))

function readScores(run: Run, problems: string[], split?: 'test'): StoredScore[] {
  function read(path: string): StoredScore | undefined {
    const { size, mtimeMs } = lstatSync(path, { throwIfNoEntry: false }) ?? {}
    const key = `${path} ${size} ${mtimeMs}`
    if (!remembered.has(key)) remembered.set(key, run.score(path))
    return remembered.get(key)
  }
  return run.evaluationFiles(split).flatMap((path) => attempt(path, problems, () => read(path)) ?? [])
}

function readHead({ id, run }: Listed): RunHead & { settings: Setting[] } {
  const problems: string[] = []
  const isLive = run.isLive()
  const summary = attempt(run.paths.summary, problems, () => run.summary())
  return {
    id,
    status: ENDINGS.find((status) => status === summary?.status) ?? (isLive ? 'running' : 'crashed'),
    reason: textOf(summary?.reason),
    settings: [],
    ...attempt(run.paths.config, problems, () => describe(run.config())),
    findings: attempt(run.paths.audit, problems, () => gravestFirst(run.findings())) ?? null,
    problems,
  }
}

export function readCard(listed: Listed): RunCard {
  const { settings: _settings, ...head } = readHead(listed)
  const tests = readScores(listed.run, head.problems, 'test')
  const last = (when: string) => tests.findLast((test) => test.when === when)?.strict ?? null
  return { ...head, ...glanceAtMetrics(listed.run, head.problems), before: last('before'), after: last('after') }
}

/** The metrics are those after `cursor`, and at most `bytes` of them. */
export function readUpdate(listed: Listed, cursor?: string, bytes?: number): RunUpdate {
  const head = readHead(listed)
  const evaluations = readScores(listed.run, head.problems)
  return { ...head, evaluations, ...readMetrics(listed.run, cursor, head.problems, bytes) }
}
