// Every plugin and preset that the built packages export.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Entry, Plugin } from '@rlvr/core'
import { flatten } from '../../core/kernel/src/plan/entries.js'
import { runSettings } from '../../core/kernel/src/plan/resolve.js'
import { schemaOf as checkedSchemaOf } from '../../core/kernel/src/plan/validate.js'
import { packageFolders, readManifest, root } from '../workspace.js'
import type { Schema } from './schemas.js'

/** What a config can name. */
export interface BuiltIn {
  /** The package, with `#export` unless it is the default export. */
  specifier: string
  package: string
  /** Absent for a preset. */
  plugin?: Plugin
  /** The names of the plugins that it puts at each id. Stages may put several at one. */
  ids: Map<string, string[]>
}

export interface Catalog {
  builtIns: BuiltIn[]
  /** By name. The first holds the loop's settings. */
  plugins: Map<string, Plugin>
}

export const settings = runSettings as Plugin

export const schemaOf = checkedSchemaOf as (plugin: Plugin) => Schema

const has = (value: unknown, key: string): boolean => typeof value === 'object' && value !== null && key in value

async function editsOf(entry: Entry) {
  const load = (name: string) => Promise.reject(new Error(`A built-in preset names "${name}". Import it instead.`))
  return flatten(entry, { label: 'a built-in', base: root }, load)
}

async function idsOf(entry: Entry): Promise<BuiltIn['ids']> {
  const ids: BuiltIn['ids'] = new Map()
  for (const { id, plugin, remove, stage } of await editsOf(entry)) {
    const kept = stage === undefined ? [] : (ids.get(id) ?? [])
    if (plugin) ids.set(id, [...new Set([...kept, plugin.name])])
    else if (remove && stage === undefined) ids.delete(id)
  }
  return ids
}

export async function readCatalog(): Promise<Catalog> {
  const catalog: Catalog = { builtIns: [], plugins: new Map([[settings.name, settings]]) }
  for (const folder of packageFolders().filter((one) => !one.startsWith('core'))) {
    const { name } = readManifest(join(root, folder))
    const { default: main, ...named } = await import(pathToFileURL(join(root, folder, 'dist/index.js')).href)
    for (const [member, value] of Object.entries({ default: main, ...named })) {
      if (!has(value, 'setup') && !has(value, 'preset')) continue
      const specifier = member === 'default' ? name : `${name}#${member}`
      const plugin = has(value, 'setup') ? (value as Plugin) : undefined
      catalog.builtIns.push({ specifier, package: name, plugin, ids: await idsOf(value as Entry) })
      // A preset may hold a plugin that nothing exports.
      for (const edit of await editsOf(value as Entry)) {
        if (edit.plugin) catalog.plugins.set(edit.plugin.name, edit.plugin)
      }
    }
  }
  return catalog
}
