// Whether a config is still that of the same run.
import { isDeepStrictEqual } from 'node:util'
import type { Digests, InstanceDescription, RunConfig } from '@rlvr/run'
import { changedFiles } from './digests.js'
import { isObject } from './record.js'

export interface Leeway {
  /** Ids and options that the user lets differ. */
  allowed?: readonly string[]
  /** The id of the engine. Another plugin may take its place, and will refuse a checkpoint that it cannot read. */
  engine?: string | undefined
}

/** Without the defaults of options that `other` has never heard of. */
const comparable = ({ options, setBy }: InstanceDescription, other: InstanceDescription): object =>
  Object.fromEntries(Object.entries(options).filter(([name]) => name in other.options || name in setBy))

const show = (value: unknown): string => (value === undefined ? 'unset' : JSON.stringify(value).slice(0, 200))

/** Each difference that would make `next` another run than `old`, in words that start with the option. */
export function changesBetween(old: RunConfig, next: RunConfig, { allowed = [], engine }: Leeway = {}): string[] {
  const [was, now] = [old, next].map(({ stages }) => stages.map(({ name }) => name).join(', '))
  if (was !== now) return [`the stages were ${was}, and are now ${now}`]
  const frees = [...(old.mayChange ?? []), ...(next.mayChange ?? []), ...allowed]
  const isFree = (path: string) => frees.some((free) => `${path}.`.startsWith(`${free}.`))

  function compare(stage: number, path: string, was: unknown, now: unknown): string[] {
    if (isFree(path)) return []
    // What has digests counts by them, and not by its name or its place.
    const hasDigests = (config: RunConfig, key: string): boolean =>
      key.includes('.') && !!config.digests?.[stage]?.[key]
    if (hasDigests(old, path) && hasDigests(next, path)) return []
    if (path.endsWith('.revision') && hasDigests(old, path.replace(/revision$/, 'name'))) return []
    const [before, after] = [old.inputs?.[stage]?.[path], next.inputs[stage]?.[path]]
    if (before?.digest && after?.digest) {
      return before.digest === after.digest ? [] : [`${path} has different contents: ${after.path} has changed`]
    }
    if (before && before.path === after?.path) return []
    const [a = {}, b = {}] = [was, now]
    if (
      isObject(a) &&
      isObject(b) &&
      (was === undefined || now === undefined || Array.isArray(a) === Array.isArray(b))
    ) {
      return Object.keys({ ...a, ...b }).flatMap((key) => compare(stage, `${path}.${key}`, a[key], b[key]))
    }
    return isDeepStrictEqual(was, now) ? [] : [`${path} was ${show(was)}, and is now ${show(now)}`]
  }
  const byId = (plugins: InstanceDescription[]) => new Map(plugins.map((one) => [one.id, one]))
  const changes = old.stages.flatMap(({ plugins }, stage) => {
    const [before, after] = [byId(plugins), byId(next.stages[stage]!.plugins)]
    return [...new Set([...before.keys(), ...after.keys()])].flatMap((id) => {
      const [a, b] = [before.get(id), after.get(id)]
      if (id === engine && a && b && a.plugin !== b.plugin)
        return compare(stage, id, comparable(a, b), comparable(b, a))
      if (!a || !b || a.plugin !== b.plugin) return compare(stage, id, a?.plugin, b?.plugin)
      return compare(stage, id, a.options, comparable(b, a))
    })
  })
  const edits = (old.digests ?? []).flatMap((digests, stage) =>
    editsBetween(digests, next.digests?.[stage] ?? {}, isFree),
  )
  return [...new Set([...changes, ...edits])]
}

/** Entries that share their code, as those written in one config do, are named together and allowed together. */
function editsBetween(old: Digests, next: Digests, isFree: (path: string) => boolean): string[] {
  const keys = Object.keys(old).filter((key) => key in next)
  return keys.flatMap((key) => {
    const files = changedFiles(old[key]!, next[key]!).join(', ')
    if (!files || isFree(key)) return []
    if (key.includes('.')) return `${key} has different contents: there are changes in ${files}`
    const sharing = keys.filter((other) => isDeepStrictEqual([old[other], next[other]], [old[key], next[key]]))
    if (sharing.some(isFree)) return []
    return `${sharing.join(' and ')} ${sharing.length > 1 ? 'have' : 'has'} different code: there are changes in ${files}`
  })
}
