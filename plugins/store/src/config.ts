// config.json: what made the run, and whether a plan is still that run.
import { resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { describePlan, type Json, type Plan, type PlanDescription, type PlanSource, redact } from '@rlvr/core'

export interface RunConfig extends PlanDescription {
  created: string
  cwd: string
  /** Without secrets, which must be given again. Absent for a config that exists only in memory. */
  source?: PlanSource
}

/** Options that leave a run the same run. An id covers the whole entry. */
const HARMLESS = [
  'run.steps',
  'run.out',
  'run.resume',
  'run.maxSkipped',
  'log',
  'store',
  'checkpoint',
  'engine.threads',
  'engine.memory',
  'eval.stop',
]

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null

export function configOf(plan: Plan): RunConfig {
  const config = { created: new Date().toISOString(), cwd: plan.cwd, source: sourceOf(plan), ...describePlan(plan) }
  return JSON.parse(JSON.stringify(config))
}

/** The request has no schema of its own, so secrets are found through the plugins' and then left out. */
function sourceOf({ source, stages }: Plan): PlanSource | undefined {
  if (!source) return undefined
  const instances = stages.flatMap((stage) => stage.instances)
  const secrets = new Set(instances.flatMap(({ options, plugin }) => hidden(options, redact(options, plugin.schema))))
  const hiddenIn = (id: unknown, options: unknown): unknown[] =>
    [undefined, ...instances.filter((instance) => instance.id === id)].flatMap((instance) =>
      hidden(options, redact(options, instance?.plugin.schema)),
    )

  function setsSecret(text: string): boolean {
    const [, id, path, value = ''] = /^([^.=]+)\.([^=]+)=(.*)$/s.exec(text) ?? []
    const nest = (leaf: unknown) => path!.split('.').reduceRight((inner, key) => ({ [key]: inner }), leaf)
    return id !== undefined && hiddenIn(id, nest(parsed(value))).length > 0
  }
  function scrub(value: unknown): unknown {
    if (typeof value === 'string') return secrets.has(value) || setsSecret(value) ? undefined : value
    if (Array.isArray(value)) return value.map(scrub).filter((item) => item !== undefined)
    if (!isObject(value)) return value
    // An entry's secret may have been overridden since, and so be missing from the plan.
    for (const secret of hiddenIn(value.id, value.options)) secrets.add(secret)
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, scrub(item)]))
  }
  return { module: source.module, request: redact(scrub(source.request)) }
}

/** The leaves of `value` that redaction changed. */
function hidden(value: unknown, redacted: unknown): unknown[] {
  if (!isObject(value)) return value === redacted || typeof value === 'function' ? [] : [value]
  return Object.entries(value).flatMap(([key, item]) => hidden(item, isObject(redacted) ? redacted[key] : '[secret]'))
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

/** Each difference that would make `next` another run than `old`, in words. */
export function changesBetween(old: RunConfig, next: RunConfig, allowed: readonly string[] = []): string[] {
  const [was, now] = [old, next].map(({ stages }) => stages.map(({ name }) => name).join(', '))
  if (was !== now) return [`the stages were ${was}, and are now ${now}`]
  const isFree = (path: string) => [...HARMLESS, ...allowed].some((free) => `${path}.`.startsWith(`${free}.`))
  const show = (value: unknown) => (value === undefined ? 'unset' : JSON.stringify(value).slice(0, 200))

  function compare(path: string, was: unknown, now: unknown): string[] {
    if (isFree(path) || isDeepStrictEqual(was, now)) return []
    if (typeof was === 'string' && typeof now === 'string' && resolve(old.cwd, was) === resolve(next.cwd, now))
      return []
    const [a = {}, b = {}] = [was, now]
    if (isObject(a) && isObject(b) && !Array.isArray(a) && !Array.isArray(b)) {
      return Object.keys({ ...a, ...b }).flatMap((key) => compare(`${path}.${key}`, a[key], b[key]))
    }
    return [`${path} was ${show(was)}, and is now ${show(now)}`]
  }
  const changes = old.stages.flatMap((stage, at) => {
    const [before, after] = [stage, next.stages[at]!].map(({ plugins }) => new Map(plugins.map((one) => [one.id, one])))
    return [...new Set([...before!.keys(), ...after!.keys()])].flatMap((id) => {
      const [a, b] = [before!.get(id), after!.get(id)]
      return a?.plugin === b?.plugin ? compare(id, a!.options, b!.options) : compare(id, a?.plugin as Json, b?.plugin)
    })
  })
  return [...new Set(changes)]
}
