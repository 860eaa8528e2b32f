// What a config file holds.
import type { AnyPlugin, Options, Plugin } from './plugin.js'
import type { RunSettings } from './settings.js'
import type { AnyText, CheckedId, KnownId, OptionsOf, PresetNames } from './typed.js'

/** Adds an instance, or replaces the one with the same id in place. The same plugin again merges its options. */
export interface Use {
  /** A plugin, or the name of a package or file that exports one (`name#export` for a named export). */
  use: AnyPlugin | string
  id?: KnownId | AnyText
  options?: Options
  /** Keeps the options of a different plugin that this one replaces. */
  inherit?: boolean
  /** Removes the other entries that provide what this one does, unless an entry needs this one by its id. */
  sole?: boolean
  /** Entries that suit this plugin alone. They are left out if a later entry replaces or removes it. */
  brings?: readonly Entry[]
  /** Why these options were chosen. `rlvr config` shows it. */
  reason?: string
}

export interface Preset {
  preset: string
  plugins: readonly Entry[]
  /** The folder that its relative paths start from. */
  base?: string
}

/** Entries that hold for one stage only, on top of the run's. */
export interface Stage {
  stage: string
  plugins: readonly Entry[]
}

export type Entry =
  | keyof PresetNames
  | AnyText
  | AnyPlugin
  | Preset
  | Use
  | Stage
  | { id: KnownId | AnyText; options: Options; reason?: string }
  | { id: KnownId | AnyText; remove: true }
  | readonly Entry[]

export interface Config extends Partial<RunSettings> {
  plugins: readonly Entry[]
}

export const defineConfig = (config: Config): Config => config

export const definePreset = (name: string, plugins: readonly Entry[]): Preset => ({ preset: name, plugins })

export const use = <Given>(
  plugin: Plugin<Given>,
  entry: Pick<Use, 'id' | 'brings'> & { options?: NoInfer<Given> } = {},
): Use => ({ use: plugin, ...entry }) as Use

/** Changes options of an earlier entry, whichever plugin it holds. */
export const configure = <Id extends KnownId | AnyText>(id: CheckedId<Id>, options: OptionsOf<Id>): Entry => ({
  id,
  options: options as Options,
})

export const remove = <Id extends KnownId | AnyText>(id: CheckedId<Id>): Entry => ({ id, remove: true })

export const stage = (name: string, plugins: readonly Entry[]): Stage => ({ stage: name, plugins })
