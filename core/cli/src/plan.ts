import { basename, dirname, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { type Config, type Entry, InputError, type Json, type Plan, resolvePlan } from '@rlvr/core'
import { asStored } from '@rlvr/stored-config'
import { findConfig, isConfigFile, readConfig } from './config-file.js'
import { type Loaded, loadModule } from './modules.js'
import { type Overrides, overrideEntries } from './overrides.js'
import { precompiled } from './validators.js'

export interface PlanRequest extends Overrides {
  /** A config file, a preset's name or a config. The default is the `rlvr.config.*` in `cwd`. */
  config?: string | Config
  cwd?: string
  /** Entries that apply last. */
  extra?: Entry[]
  /** Accepts a config that still lacks an input, such as a preset's data. Such a plan is only for reading. */
  incomplete?: boolean
  /** A run folder, whose stored settings stand wherever no flag says otherwise. */
  settingsOf?: string
}

/** Reads the config, loads its plugins and checks every option. Nothing is set up. */
export const loadPlan = (request: PlanRequest = {}): Promise<Plan> => loadChecked(request, () => {})

/** `check` sees the plan as the request gives it, before a stored run's settings are laid over it. */
export async function loadChecked(request: PlanRequest, check: (plan: Plan) => void): Promise<Plan> {
  const cwd = resolve(request.cwd ?? '.')
  const target = request.config ?? findConfig(cwd) ?? defaultPreset(request)
  const file = typeof target === 'string' && isConfigFile(target) ? resolve(cwd, target) : undefined
  const config = file ? await readConfig(file) : typeof target === 'string' ? { plugins: [target] } : target
  const stored = { ...request, config: target, cwd }
  const loaded: Loaded[] = file ? [{ url: pathToFileURL(file).href, member: 'default', value: config }] : []
  const plan = await resolvePlan(config, {
    cwd,
    ...(file && { label: basename(file), base: dirname(file) }),
    overrides: [overrideEntries(request), request.extra ?? []],
    load: (specifier, base) => loadModule(specifier, base, (one) => loaded.push(one)),
    precompiled,
    incomplete: request.incomplete,
    source: isJson(stored) ? { module: import.meta.url, request: JSON.parse(JSON.stringify(stored)) } : undefined,
  })
  check(plan)
  plan.digestCode = async (instances) => (await import('./code/index.js')).digestCode(instances, loaded, cwd)
  return asStored(plan, { settingsOf: request.settingsOf, load: (plugin) => loadModule(plugin, cwd) })
}

function defaultPreset({ model, data }: PlanRequest): string {
  if (model !== undefined || data !== undefined) return 'r1-zero'
  throw new InputError(
    'There is no rlvr.config.{ts,js,json,yaml} here. Give tasks with --data FILE, or name a config or a preset such as "quickstart".',
  )
}

function isJson(value: unknown): value is Json {
  if (typeof value !== 'object' || value === null) return !['function', 'bigint', 'symbol'].includes(typeof value)
  const isPlain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype
  return isPlain && Object.values(value).every(isJson)
}
