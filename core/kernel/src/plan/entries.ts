// Turns a config's nested entries into a flat list of edits.
import { InputError, suggest } from '@rlvr/contracts'
import type { Entry, Preset, Stage, Use } from './config.js'
import type { AnyPlugin, Options, Origin } from './plugin.js'

export interface Edit extends Pick<Use, 'options' | 'inherit' | 'sole'> {
  id: string
  plugin?: AnyPlugin
  remove?: boolean
  stage?: string
  origin: Origin
  /** The edit whose `brings` holds this one. */
  broughtBy?: Edit
}

type Place = Pick<Edit, 'origin' | 'stage' | 'broughtBy'>

/** Finds what a package or file name exports. */
export type Loader = (specifier: string, base: string) => Promise<unknown>

export const MAX_DEPTH = 32

export const isRecord = (value: unknown): value is Options =>
  typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value))

const isPlugin = (value: unknown): value is AnyPlugin =>
  typeof value === 'object' && value !== null && ('setup' in value || 'kernel' in value || 'provides' in value)

const defaultId = ({ name }: AnyPlugin): string => String(name).replace(/^.*#|^(@[^/]+\/)?((rlvr-)?plugin-)?/, '')

/** Reads `entries` left to right. A stage leaves at least an empty edit, so that it exists even if it holds nothing. */
export async function flatten(entries: Entry, origin: Origin, load: Loader): Promise<Edit[]> {
  const edits: Edit[] = []
  async function visit(entry: unknown, place: Place, depth: number): Promise<void> {
    const { origin, stage } = place
    const fail = (problem: string, code?: string): InputError => new InputError(`${origin.label}: ${problem}`, { code })
    const descend = (child: unknown, moved: Partial<Place> = {}) => visit(child, { ...place, ...moved }, depth + 1)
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
      return descend(plugins, { origin: { label: preset.replace(/^@rlvr\//, ''), base } })
    }
    if ('stage' in entry) {
      const { stage: name, plugins } = entry as unknown as Stage
      if (stage !== undefined)
        throw fail(`the stage "${name}" is inside the stage "${stage}". List stages side by side.`)
      edits.push({ ...place, id: 'run', stage: name })
      return descend(plugins, { stage: name })
    }
    const { use, reason, brings = [], ...rest } = entry as Partial<Use>
    const plugin = typeof use === 'string' ? await load(use, origin.base) : use
    if ('use' in entry && !isPlugin(plugin)) {
      if (Object.keys(rest).length === 0) return descend(plugin)
      const fix = 'List a preset on its own, then change its entries by id.'
      throw fail(`"use" with an id or options needs a plugin. ${fix}`, 'not-a-plugin')
    }
    const id = rest.id ?? defaultId(plugin as AnyPlugin)
    const edit = { ...rest, ...place, id, plugin: plugin as AnyPlugin | undefined, origin: { ...origin, reason } }
    edits.push(edit)
    await descend(brings, { broughtBy: edit })
  }
  await visit(entries, { origin }, 0)
  return edits
}

/** Whether `edit` holds, which it does unless the plugin that brought it is replaced or removed later among `all`. */
export function holds({ broughtBy }: Edit, all: readonly Edit[]): boolean {
  if (!broughtBy) return true
  const ends = ({ id, stage, plugin = broughtBy.plugin, remove }: Edit): boolean =>
    id === broughtBy.id &&
    [undefined, broughtBy.stage].includes(stage) &&
    (remove || plugin!.name !== broughtBy.plugin!.name)
  return holds(broughtBy, all) && !all.slice(all.indexOf(broughtBy)).some(ends)
}

const shapes: Record<string, Record<string, string>> = {
  preset: { preset: 'string', plugins: 'list', base: 'string' },
  stage: { stage: 'string', plugins: 'list' },
  use: {
    use: 'any',
    id: 'string',
    options: 'object',
    inherit: 'boolean',
    sole: 'boolean',
    brings: 'list',
    reason: 'string',
  },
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
      const fix = 'options' in shape ? ' Options go under "options".' : ` It takes: ${keys.join(', ')}.`
      throw fail(`${name} has an unknown key "${key}".${suggest(key, keys) || fix}`)
    }
    const type = Array.isArray(value) ? 'list' : value === null ? 'null' : typeof value
    if (value !== undefined && shape[key] !== 'any' && shape[key] !== type) {
      throw fail(`"${key}" of ${name} must be of type ${shape[key]}, not ${type}.`)
    }
  }
}
