// Turns nested entries into a flat list of edits, and applies edits to a list of instances.
import type { AnyPlugin, Entry, Options, Preset, Stage, Use } from './config.js'
import { InputError } from './errors.js'
import { suggest } from './text.js'

export interface Origin {
  /** A preset's name, a config file or a flag. */
  label: string
  /** The folder that its relative paths start from. */
  base: string
  reason?: string
}

export interface Edit {
  id: string
  plugin?: AnyPlugin
  options?: Options
  inherit?: boolean
  sole?: boolean
  remove?: boolean
  stage?: string
  origin: Origin
}

export interface Draft {
  id: string
  plugin: AnyPlugin
  options: Options
  /** The entry that added it, then each that changed it. */
  origins: string[]
  /** Who last set each option. */
  setBy: Record<string, Origin>
  /** The same for each value inside an option, by a path such as `parts.format.weight`. */
  leavesSetBy: Record<string, Origin>
}

/** Finds what a package or file name exports. */
export type Loader = (specifier: string, base: string) => Promise<unknown>

const MAX_DEPTH = 32

export const isRecord = (value: unknown): value is Options =>
  typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value))

const isPlugin = (value: unknown): value is AnyPlugin =>
  typeof value === 'object' && value !== null && ('setup' in value || 'kernel' in value || 'provides' in value)

const defaultId = ({ name }: AnyPlugin): string => String(name).replace(/^.*#|^(@[^/]+\/)?((rlvr-)?plugin-)?/, '')

/** Reads `entries` left to right. A stage's name also goes into `stages`, even if it holds nothing. */
export async function flatten(entries: Entry, origin: Origin, load: Loader, stages: Set<string>): Promise<Edit[]> {
  const edits: Edit[] = []
  async function visit(entry: unknown, origin: Origin, stage: string | undefined, depth: number): Promise<void> {
    const fail = (problem: string): InputError => new InputError(`${origin.label}: ${problem}`)
    const descend = (child: unknown, from = origin, within = stage) => visit(child, from, within, depth + 1)
    if (depth > MAX_DEPTH) throw fail(`entries nest more than ${MAX_DEPTH} deep. Does a preset include itself?`)
    if (typeof entry === 'string') return descend(await load(entry, origin.base))
    if (isPlugin(entry)) return descend({ use: entry })
    if (Array.isArray(entry)) {
      for (const child of entry) await descend(child)
      return
    }
    if (!isRecord(entry)) throw fail(`${String(entry)} is not a plugin, a preset or an entry. Check its import.`)
    checkShape(entry, fail)
    if ('preset' in entry) {
      const { preset, plugins, base = origin.base } = entry as unknown as Preset
      return descend(plugins, { label: preset.replace(/^@rlvr\//, ''), base })
    }
    if ('stage' in entry) {
      const { stage: name, plugins } = entry as unknown as Stage
      if (stage !== undefined)
        throw fail(`the stage "${name}" is inside the stage "${stage}". List stages side by side.`)
      stages.add(name)
      return descend(plugins, origin, name)
    }
    const { use, reason, ...rest } = entry as Partial<Use>
    const plugin = typeof use === 'string' ? await load(use, origin.base) : use
    if ('use' in entry && !isPlugin(plugin)) {
      if (Object.keys(rest).length === 0) return descend(plugin)
      throw fail(`"use" with an id or options needs a plugin. List a preset on its own, then change its entries by id.`)
    }
    const id = rest.id ?? defaultId(plugin as AnyPlugin)
    edits.push({ ...rest, id, plugin: plugin as AnyPlugin | undefined, stage, origin: { ...origin, reason } })
  }
  await visit(entries, origin, undefined, 0)
  return edits
}

const shapes: Record<string, Record<string, string>> = {
  preset: { preset: 'string', plugins: 'list', base: 'string' },
  stage: { stage: 'string', plugins: 'list' },
  use: { use: 'any', id: 'string', options: 'object', inherit: 'boolean', sole: 'boolean', reason: 'string' },
  id: { id: 'string', options: 'object', remove: 'boolean', reason: 'string' },
}

function checkShape(entry: Options, fail: (problem: string) => InputError): void {
  const kind = Object.keys(shapes).find((key) => key in entry)
  if (!kind) throw fail(`an entry has the keys {${Object.keys(entry).join(', ')}}, but needs "use", "id" or "stage".`)
  const shape = shapes[kind]!
  const name = typeof entry[kind] === 'string' ? `the entry "${entry[kind]}"` : 'an entry'
  if ('plugins' in shape && !('plugins' in entry)) throw fail(`${name} needs a list "plugins".`)
  for (const [key, value] of Object.entries(entry)) {
    const keys = Object.keys(shape)
    if (!keys.includes(key)) {
      const cure = 'options' in shape ? ' Options go under "options".' : ` It takes: ${keys.join(', ')}.`
      throw fail(`${name} has an unknown key "${key}".${suggest(key, keys) || cure}`)
    }
    const type = Array.isArray(value) ? 'list' : value === null ? 'null' : typeof value
    if (value !== undefined && shape[key] !== 'any' && shape[key] !== type) {
      throw fail(`"${key}" of ${name} must be of type ${shape[key]}, not ${type}.`)
    }
  }
}

/** Objects merge, null unsets, and anything else replaces. Copies as it goes, since defaults are filled in place. */
function merge(base: unknown, patch: unknown, depth = 0): unknown {
  if (depth > MAX_DEPTH) throw new InputError(`Options nest more than ${MAX_DEPTH} deep. Flatten them.`)
  if (Array.isArray(patch)) return patch.map((item) => merge(undefined, item, depth + 1))
  if (!isRecord(patch)) return patch
  const merged = new Map(Object.entries(isRecord(base) ? base : {}))
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key)
    else if (value !== undefined) merged.set(key, merge(merged.get(key), value, depth + 1))
  }
  return Object.fromEntries(merged)
}

const leavesOf = (options: Options): string[] =>
  Object.entries(options).flatMap(([key, value]) =>
    isRecord(value) ? leavesOf(value).map((path) => `${key}.${path}`) : value === undefined ? [] : key,
  )

export function applyEdits(edits: readonly Edit[]): Draft[] {
  const drafts = new Map<string, Draft>()
  for (const { id, plugin, options = {}, inherit, remove, origin } of edits) {
    const earlier = drafts.get(id)
    if (!earlier && !plugin) {
      const ids = [...drafts.keys()]
      throw new InputError(
        `${origin.label}: no entry has the id "${id}".${suggest(id, ids)} The ids are: ${ids.join(', ')}.`,
      )
    }
    if (remove) {
      drafts.delete(id)
      continue
    }
    // Compared by name: two copies of one package are the same plugin.
    const kept = !plugin || inherit || plugin.name === earlier?.plugin.name ? earlier : undefined
    const setHere = (names: string[]) => Object.fromEntries(names.map((name) => [name, origin]))
    drafts.set(id, {
      id,
      plugin: plugin ?? earlier!.plugin,
      options: merge(kept?.options, options) as Options,
      origins: [...new Set([...(earlier?.origins ?? []), origin.label])],
      setBy: { ...kept?.setBy, ...setHere(Object.keys(options)) },
      leavesSetBy: { ...kept?.leavesSetBy, ...setHere(leavesOf(options)) },
    })
  }
  return [...drafts.values()]
}

export const nameOf = ({ id, plugin }: Draft): string => `${id} (${plugin.name})`
