// config.json: what made the run.
import { relative } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Plan, PlanSource } from '@rlvr/core'
import type { RunConfig } from '@rlvr/run'
import { describePlan, Run, redact, writeRunFile } from '@rlvr/run'
import { realPath } from './folders.js'
import { inputsOf } from './inputs.js'
import { portable, projectOf } from './portable.js'
import { sealed } from './seal.js'

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null

export async function configOf(plan: Plan): Promise<RunConfig> {
  const inputs = await Promise.all(plan.stages.map(inputsOf))
  const created = new Date().toISOString()
  const instances = plan.stages.flatMap((stage) => stage.instances)
  const mayChange = instances.flatMap(({ id, plugin: { mayChange = [] } }) =>
    mayChange === true ? id : mayChange.map((option) => `${id}.${option}`),
  )
  const config = { created, cwd: plan.cwd, source: sourceOf(plan), ...describePlan(plan), inputs }
  return JSON.parse(JSON.stringify({ ...config, mayChange: [...new Set(mayChange)] }))
}

/** Writes the config with relative paths, and signed. */
export function writeConfig(run: string, config: RunConfig): Promise<void> {
  const way = relative(realPath(run), realPath(projectOf(config, run)))
  return writeRunFile(new Run(run).paths.config, sealed(portable(config, run, way), run))
}

/** The request has no schema of its own, so secrets are found through the plugins' and then left out. */
function sourceOf({ source, stages }: Plan): PlanSource | undefined {
  if (!source) return undefined
  const instances = stages.flatMap((stage) => stage.instances)

  function publicPart(id: unknown, options: unknown): unknown {
    // An entry that gives no id may be any of the plugins.
    const schemas = instances.filter((one) => id === undefined || one.id === id).map(({ plugin }) => plugin.schema)
    return [undefined, ...schemas].reduce((kept, schema) => unchanged(kept, redact(kept, schema)), options)
  }
  function setsSecret(text: string): boolean {
    const [, id, path, value] = /^([^.=]+)\.([^=]+)=(.*)$/s.exec(text) ?? []
    const options = path?.split('.').reduceRight((inner, key) => ({ [key]: inner }), parsed(value!))
    return options !== undefined && !isDeepStrictEqual(options, publicPart(id, options))
  }
  function scrub(value: unknown, key = ''): unknown {
    if (Array.isArray(value))
      return value.filter((item) => key !== 'set' || !setsSecret(item)).map((item) => scrub(item))
    if (!isObject(value)) return value
    const entries = Object.entries(value)
    return Object.fromEntries(
      entries.map(([key, item]) => [key, key === 'options' ? publicPart(value.id, item) : scrub(item, key)]),
    )
  }
  return { module: '@rlvr/cli', request: redact(scrub(source.request)) }
}

/** `value` without what redaction changed. */
function unchanged(value: unknown, redacted: unknown): unknown {
  if (!isObject(value) || !isObject(redacted)) return value === redacted ? value : undefined
  const kept = Object.entries(value)
    .map(([key, item]) => [key, unchanged(item, redacted[key])])
    .filter(([, item]) => item !== undefined)
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept)
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}
