// Digests of the user's own code in a plan, so that a resume can tell that it was edited.
import { createHash } from 'node:crypto'
import { relative, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Instance } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import type { Digests } from '@rlvr/run'
import { digestOfFile, isBuiltIn } from '@rlvr/stored-config'
import type { Loaded } from '../modules.js'
import { Reach, type Settings } from './reach.js'

const hash = (texts: Iterable<string>): string =>
  createHash('sha256')
    .update([...texts].sort().join('\n'))
    .digest('hex')

/** Each function in a plugin or in its options, after the keys that lead to it. */
function functionsIn(value: unknown, keys: string[] = []): [keys: string[], code: unknown][] {
  if (typeof value === 'function') return [[keys, value]]
  if (!Array.isArray(value) && (!isObject(value) || keys.length > 8)) return []
  return Object.entries(value).flatMap(([key, item]) => functionsIn(item, [...keys, key]))
}

async function digestsFrom(
  roots: Loaded[],
  role: 'entries' | 'code',
  settings: Settings,
  cwd: string,
): Promise<Digests[string]> {
  const reach = new Reach(settings)
  for (const { url, member } of roots) reach.addExport(url, member, role)
  const nameOf = (url: string): string => relative(cwd, fileURLToPath(url)).replaceAll(sep, '/')
  const digests = Object.fromEntries([...reach.code].map(([url, code]) => [nameOf(url), hash(code)]))
  for (const url of reach.files) digests[nameOf(url)] = await digestOfFile(fileURLToPath(url))
  for (const [name, version] of reach.packages) digests[`the package ${name}`] = hash([name, version])
  return digests
}

/** `loaded` holds the config file, and the user's plugins and presets that entries name. */
export async function digestCode(instances: Instance[], loaded: Loaded[], cwd: string): Promise<Digests> {
  const settings = {
    plainIds: new Set(instances.filter(({ options }) => functionsIn(options).length === 0).map(({ id }) => id)),
    functionKeys: new Set(instances.flatMap(({ options }) => functionsIn(options).flatMap(([keys]) => keys))),
  }
  const configs = loaded.filter(({ value }) => !('setup' in Object(value)))
  let inConfigs: Digests[string] | undefined

  const digests: Digests = {}
  for (const { id, plugin, options } of instances.filter(({ plugin }) => plugin.mayChange !== true)) {
    const file = loaded.find(({ value }) => value === plugin)
    const inline = functionsIn([options, file || isBuiltIn(plugin.name) ? {} : plugin])
    if (file) digests[id] = await digestsFrom([file], 'code', settings, cwd)
    if (inline.length === 0) continue
    inConfigs ??= await digestsFrom(configs, 'entries', settings, cwd)
    // A config that exists only in memory has no file to read, but its functions know their own text.
    const own = { 'its functions': hash(inline.map(([, code]) => String(code).replace(/\s+/g, ''))) }
    digests[id] = { ...digests[id], ...(Object.keys(inConfigs).length > 0 ? inConfigs : own) }
  }
  return digests
}
