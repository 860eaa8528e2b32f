// Applies a stage's edits, in order, to make its instances.
import { InputError, suggest } from '@rlvr/contracts'
import { type Edit, isRecord, MAX_DEPTH } from './entries.js'
import { needsOf } from './needs.js'
import { translate } from './other-trainers.js'
import type { Instance, Options } from './plugin.js'

export const instancesOf = (edits: readonly Edit[]): Instance[] =>
  withoutSpares(edits.filter(({ sole }) => sole).reduce(withoutRivals, applyEdits(edits)))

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

export const leavesOf = (options: Options): string[] =>
  Object.entries(options).flatMap(([key, value]) =>
    isRecord(value) ? leavesOf(value).map((path) => `${key}.${path}`) : value === undefined ? [] : key,
  )

export function applyEdits(edits: readonly Edit[]): Instance[] {
  const instances = new Map<string, Instance>()
  for (const { id, plugin, options = {}, inherit, remove, origin } of edits) {
    const earlier = instances.get(id)
    if (!earlier && !plugin) {
      const ids = [...instances.keys()]
      throw new InputError(
        `${origin.label}: no entry has the id "${id}".${translate(...leavesOf(options).map((path) => `${id}.${path}`), id) || suggest(id, ids)} The ids are: ${ids.join(', ')}.`,
      )
    }
    if (remove) {
      instances.delete(id)
      continue
    }
    // Compared by name: two copies of one package are the same plugin.
    const kept = !plugin || inherit || plugin.name === earlier?.plugin.name ? earlier : undefined
    const setHere = (names: string[]) => Object.fromEntries(names.map((name) => [name, origin]))
    instances.set(id, {
      id,
      plugin: plugin ?? earlier!.plugin,
      options: merge(kept?.options, options) as Options,
      origins: [...new Set([...(earlier?.origins ?? []), origin.label])],
      chosenBy: plugin && (plugin.name !== earlier?.plugin.name || origin.reason) ? origin : earlier!.chosenBy,
      setBy: { ...kept?.setBy, ...setHere(Object.keys(options)) },
      leavesSetBy: { ...kept?.leavesSetBy, ...setHere(leavesOf(options)) },
    })
  }
  return [...instances.values()]
}

function withoutRivals(instances: Instance[], { id, plugin }: Edit): Instance[] {
  const kinds = plugin?.provides ?? []
  const needsIt = (instance: Instance): boolean => {
    try {
      return needsOf(instance).some((need) => need.id === id)
    } catch {
      // Its options are not checked yet. If they are wrong, the check will say so.
      return false
    }
  }
  if (!instances.some((instance) => instance.id === id) || instances.some(needsIt)) return instances
  return instances.filter(
    (instance) => instance.id === id || !kinds.some((kind) => instance.plugin.provides?.includes(kind)),
  )
}

/** Leaves out the fallbacks that are not needed. */
function withoutSpares(all: readonly Instance[]): Instance[] {
  const provided = all.flatMap(({ plugin }) => (plugin.fallback ? [] : (plugin.provides ?? [])))
  const isSpare = ({ plugin, options }: Instance): boolean =>
    !!plugin.fallback &&
    Object.keys(options).length === 0 &&
    !!plugin.provides?.every((kind) => provided.includes(kind))
  return all.filter((instance) => !isSpare(instance))
}
