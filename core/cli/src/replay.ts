// The plan of a stored run. A run folder is data: unless the user made it, it gets only the code of their own project.
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { type Config, type Entry, InputError, type Plan, type RunTarget } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import {
  configFileOf,
  HOW_TO_NAME_A_CONFIG,
  isBuiltIn,
  isHarmless,
  isRedacted,
  locatedIn,
  mapText,
  openStored,
  refusedOption,
  type StoredRun,
  textsIn,
} from '@rlvr/stored-config'
import { overrideEntries } from './overrides.js'
import { loadChecked, loadPlan, type PlanRequest } from './plan.js'

export interface Replay {
  /** The run's request, with the new flags laid over it. */
  request: PlanRequest
  /** `loadPlan`, for that request or one made from it. */
  load(request: PlanRequest): Promise<Plan>
}

/** They hold for one command, so a later one does not inherit them. */
const PASSING = ['run.out', 'run.resume', 'store.allowChanges']
const PACKAGE = /^(@[\w-]+\/)?[\w-]+(\/[\w-]+)*$/

type Fields = Record<string, unknown>

/** A copy of nested entries, with each one changed, from the innermost out. */
function mapEntries(entry: unknown, base: string, change: (entry: Fields, base: string) => Fields): unknown {
  if (Array.isArray(entry)) return entry.map((child) => mapEntries(child, base, change))
  if (typeof entry === 'string') return change({ use: entry }, base).use
  if (!isObject(entry)) return entry
  const own = entry.base === undefined ? base : resolve(base, String(entry.base))
  const inner = ['plugins', 'use'].flatMap((key) => (key in entry ? [[key, mapEntries(entry[key], own, change)]] : []))
  return change({ ...entry, ...(entry.base !== undefined && { base: own }), ...Object.fromEntries(inner) }, own)
}

function entriesIn(entries: unknown, base: string): (Fields & { base: string })[] {
  const found: (Fields & { base: string })[] = []
  mapEntries(entries, base, (entry, base) => {
    found.push({ ...entry, base })
    return entry
  })
  return found
}

const leavesOf = (value: unknown, path: string): string[] =>
  isObject(value) ? Object.entries(value).flatMap(([key, item]) => leavesOf(item, `${path}.${key}`)) : [path]

function without(value: unknown, path: string, leaves: string[]): unknown {
  if (!isObject(value)) return value
  const kept = Object.entries(value).filter(([key]) => !leaves.includes(`${path}.${key}`))
  return Object.fromEntries(kept.map(([key, item]) => [key, without(item, `${path}.${key}`, leaves)]))
}

const allEntries = (request: PlanRequest): unknown[] => [request.config, overrideEntries(request), request.extra]

/** The request that made the run, less the options at `leaves`. */
function requestOf({ config: { source, cwd } }: StoredRun, leaves: string[]): PlanRequest & { cwd: string } {
  const { config, set, extra = [], out: _out, resume: _resume, ...flags }: PlanRequest = Object(source?.request)
  const base = resolve(cwd, flags.cwd ?? '.')
  const cleared = (entries: unknown) =>
    mapEntries(entries, base, (entry) =>
      isObject(entry.options) ? { ...entry, options: without(entry.options, String(entry.id), leaves) } : entry,
    )
  return {
    ...flags,
    cwd: base,
    config: cleared(config) as Config,
    extra: cleared([...overrideEntries({ set }), ...extra]) as Entry[],
  }
}

/** The first code that the request names, or folder that it would look for code in, that is not the user's. */
function foreignCode({ isUsers }: StoredRun, request: PlanRequest & { cwd: string }): string | undefined {
  const entries = entriesIn(allEntries(request), request.cwd)
  const files = entries.flatMap(({ use, base }) => {
    const name = typeof use === 'string' ? use.replace(/#\w+$/, '') : undefined
    return name === undefined || PACKAGE.test(name) ? [] : resolve(base, name)
  })
  return [...files, request.cwd, ...entries.map(({ base }) => base)].find((path) => !isUsers(path))
}

/** A run of built-in plugins needs no config, since it lists them all. Undefined for any other. */
function asListed({ folder, config, isOwn }: StoredRun, cwd: string, leaves: string[]): PlanRequest | undefined {
  const all = config.stages.flatMap(({ plugins }) => plugins)
  if (all.some(({ plugin, options }) => !isBuiltIn(plugin) || JSON.stringify(options).includes('[function '))) return
  const stages = config.stages.map(({ name, plugins }, at) => ({
    stage: name,
    plugins: plugins.map(({ id, plugin, options, setBy }) => {
      const isLocal = (option: string): boolean =>
        [id, `${id}.${option}`].some((free) => config.mayChange?.includes(free))
      const given = Object.entries(options).filter(
        ([option, value]) =>
          option in setBy && !isRedacted(value) && (isOwn || !isLocal(option) || textsIn(value).length === 0),
      )
      const located = (text: string, path: string) => locatedIn(config.inputs?.[at], path) ?? text
      return {
        id,
        ...(id !== 'run' && { use: plugin }),
        options: without(mapText(Object.fromEntries(given), located, id), id, leaves),
      }
    }),
  }))
  const extra = [{ preset: "the run's config.json", plugins: stages as Entry[] }]
  return { cwd, config: { plugins: [] }, extra, settingsOf: folder }
}

/** A stored run may have had the ONNX engine on CUDA, which that engine refuses. */
const withoutOnnxCuda = ({ config }: StoredRun): Entry[] =>
  config.stages[0]!.plugins.filter(
    ({ plugin, options }) => plugin === '@rlvr/plugin-engine-onnx' && options.device === 'cuda',
  ).map(({ id }) => ({ id, options: { device: null } }))

/** The stored paths start from where the run began, and those of `given` from here. `between` goes under its flags. */
export function replay(run: StoredRun, given: PlanRequest, between: Entry[] = []): Replay {
  const cwd = resolve(given.cwd ?? '.')
  const flags = { preset: 'the command line', base: cwd, plugins: [overrideEntries(given), given.extra ?? []] }
  const replaced = [...PASSING, ...entriesIn(flags, cwd).flatMap(({ id, options }) => leavesOf(options, String(id)))]

  const asked = requestOf(run, replaced)
  const file = configFileOf(run.config)
  const foreign = run.isOwn ? undefined : foreignCode(run, asked)
  const obstacle =
    (!run.config.source && 'was made from a config in memory') ||
    (file && !existsSync(file) && `was made from ${file}, which is not there`) ||
    (foreign &&
      `names code in ${foreign}, which is outside the current project. Code that a run folder names is not trusted`)
  const stored = obstacle ? asListed(run, cwd, replaced) : asked
  if (!stored)
    throw new InputError(
      `${run.folder} ${obstacle}. If its project is yours, run the command there. ${HOW_TO_NAME_A_CONFIG}`,
    )

  const claims = run.isOwn ? [] : entriesIn(allEntries(stored), cwd).filter(({ options }) => options)
  function check({ stages }: Plan): void {
    for (const { id, plugin, options } of stages.flatMap(({ instances }) => instances)) {
      const held = new Map(textsIn(options))
      const claimed = claims.flatMap((claim) => ((claim.id ?? id) === id ? textsIn(claim.options) : []))
      const refused = claimed.find(([path, text]) => held.get(path) === text && !isHarmless(plugin, path, text))
      if (refused) throw refusedOption(run, `${id}.${refused[0]}`, refused[1])
    }
  }
  const extra = [...(stored.extra ?? []), ...withoutOnnxCuda(run), ...between, flags]
  // A run that took its settings from another has them all in its own config.json.
  const request = { ...stored, extra, settingsOf: stored.settingsOf && run.folder }
  return { request, load: (request) => loadChecked(request, check) }
}

/** For a command that was pointed at a run. */
export async function planRun({ run: folder, asTrained, config }: RunTarget, given: PlanRequest): Promise<Plan> {
  const run = openStored(folder)
  if (config !== undefined)
    return loadPlan({ config, extra: [inputFlags(run), overrideEntries(given), given.extra ?? []] })
  const { request, load } = replay(run, given, [{ id: 'run', options: { resume: null } }])
  return load({ ...request, ...(asTrained && { settingsOf: run.folder }) })
}

/** The flags that gave a run its model and its data. */
function inputFlags({ config }: StoredRun): Entry[] {
  const { cwd = '.', model, data, engine, seed }: PlanRequest = Object(config.source?.request)
  const located = (name?: string): string | undefined => {
    const path = name && resolve(config.cwd, cwd, name)
    return path && (existsSync(path) || name.includes('*')) ? path : name
  }
  return overrideEntries({ model: located(model), data: located(data), engine, seed })
}
