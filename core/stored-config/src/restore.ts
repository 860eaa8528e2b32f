// A stored run keeps the settings that it had, whatever a preset or a default would choose today.
import { resolve } from 'node:path'
import { InputError, type Instance, type Plan, type Plugin, type RunSettings } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import type { Input, InstanceDescription, PlanDescription } from '@rlvr/run'
import { storedConfig } from './folders.js'
import { locatedIn } from './inputs.js'
import { openStored, type StoredRun } from './open.js'
import { mapText, textsIn } from './portable.js'
import { HOW_TO_NAME_A_CONFIG, isHarmless, refusedOption } from './strangers.js'

/** Whether an origin, by its label, still has a say. What the others choose is taken from the stored run. */
type HasSay = (label: string) => boolean

const isUser: HasSay = (label) => !/^(preset-|core$)/.test(label)
const isFlag: HasSay = (label) => /^(--|the command line$)/.test(label)

/** Whether a secret or a function was left out of a stored value, which therefore cannot be used again. */
export const isRedacted = (value: unknown): boolean => /\[secret\]|\[function /.test(JSON.stringify(value) ?? '')

/** A run folder is data, so only a built-in plugin is loaded on its word. */
export const isBuiltIn = (plugin: string): boolean => /^@rlvr\/(core|plugin-[\w-]+(#\w+)?)$/.test(plugin)

/** The folder that the plan's `out` names, if it names one. */
export function folderOf({ stages, cwd }: Plan): string | undefined {
  const { settings, instances } = stages[0]!
  const base = instances.find(({ id }) => id === 'run')?.setBy.out?.base ?? cwd
  return settings.out === undefined ? undefined : resolve(base, settings.out)
}

export interface Restoring {
  /** A run whose settings stand wherever no flag says otherwise. A resume also heeds the user's config. */
  settingsOf?: string | undefined
  load(plugin: string): Promise<unknown>
}

interface Rules extends Pick<Restoring, 'load'> {
  run: StoredRun
  hasSay: HasSay
  cwd: string
  /** Those of the stored stage. */
  inputs: Record<string, Input>
}

const presetsIn = (instances: { origins: string[] }[]): string =>
  [...new Set(instances.flatMap(({ origins }) => origins.filter((label) => !isUser(label))))].sort().join()

/** The plan with the settings of the run that it resumes, or else with those of `settingsOf`. */
export async function asStored(plan: Plan, { settingsOf, load }: Restoring): Promise<Plan> {
  const { cwd } = plan
  const resumed = plan.stages[0]!.settings.resume ? folderOf(plan) : undefined
  const folder = resumed && storedConfig(resumed) ? resumed : settingsOf
  if (folder === undefined) return plan
  const run = openStored(folder, cwd)
  const stored = run.config
  if (settingsOf === undefined) {
    const names = ({ stages }: Plan | PlanDescription): string => stages.map(({ name }) => name).join()
    const today = plan.stages.flatMap(({ instances }) => instances)
    // Another preset or other stages are the user's change, which the store will name.
    if (presetsIn(today) !== presetsIn(stored.stages.flatMap(({ plugins }) => plugins))) return plan
    if (names(plan) !== names(stored) && plan.stages.some(({ origins }) => origins?.some(isUser))) return plan
  }

  const hasSay = settingsOf === undefined ? isUser : isFlag
  const stages = stored.stages.map(async ({ name, plugins }, at) => {
    const { instances } = plan.stages.find((stage) => stage.name === name) ?? plan.stages.at(-1)!
    const restored = await restoreAll(instances, plugins, { run, hasSay, cwd, load, inputs: stored.inputs?.[at] ?? {} })
    return { name, instances: restored, settings: restored.find(({ id }) => id === 'run')!.options as RunSettings }
  })
  return { ...plan, stages: await Promise.all(stages) }
}

async function restoreAll(today: Instance[], stored: InstanceDescription[], rules: Rules): Promise<Instance[]> {
  const { run, hasSay } = rules
  // `--set` changes options, and chooses no plugin.
  const isTheirs = ({ origins }: { origins: string[] }) => origins.some((label) => label !== '--set' && hasSay(label))
  async function returned(old: InstanceDescription): Promise<Instance> {
    if (!isBuiltIn(old.plugin) || !/^[\w@/-]+$/.test(old.id)) {
      throw new InputError(
        `${run.folder} was trained with the plugin "${old.plugin}" as "${old.id}", and its config no longer has that. ` +
          `Put it back. ${HOW_TO_NAME_A_CONFIG}`,
      )
    }
    const plugin = (await rules.load(old.plugin)) as Plugin
    return restore({ id: old.id, plugin, options: {}, origins: old.origins, setBy: {}, leavesSetBy: {} }, old, rules)
  }

  const instances: Instance[] = []
  for (const now of today) {
    const old = stored.find(({ id }) => id === now.id)
    if (old?.plugin === now.plugin.name) instances.push(restore(now, old, rules))
    else if (old && !isTheirs(old) && !isTheirs(now)) instances.push(await returned(old))
    else if (old || isTheirs(now) || now.plugin.mayChange === true) instances.push(now)
  }
  const hasNewData = today.some(({ origins }) => origins.includes('--data'))
  for (const [at, old] of stored.entries()) {
    if (isTheirs(old) || today.some(({ id }) => id === old.id) || run.config.mayChange?.includes(old.id)) continue
    const instance = await returned(old)
    const { mayChange, provides } = instance.plugin
    if (mayChange === true || (hasNewData && provides?.includes('dataset'))) continue
    // Hooks run in the order of the entries.
    instances.splice(instances.findIndex(({ id }) => id === stored[at - 1]?.id) + 1, 0, instance)
  }
  return instances
}

function restore(now: Instance, old: InstanceDescription, { run, hasSay, cwd, inputs }: Rules): Instance {
  const said = Object.keys(now.leavesSetBy).filter((path) => hasSay(now.leavesSetBy[path]!.label))
  const isSaidAt = (path: string): boolean => said.some((leaf) => `${leaf}.`.startsWith(`${path}.`))
  function choose(path: string, was: unknown, is: unknown): unknown {
    if (said.includes(path)) return is
    if (isObject(was) && isObject(is)) {
      const entries = Object.keys({ ...was, ...is }).map((key) => [key, choose(`${path}.${key}`, was[key], is[key])])
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
    }
    if (isRedacted(was) || isSaidAt(path)) return is
    // A relative path started from its entry's folder, and today's entry may be another.
    const base = now.setBy[path.split('.')[0]!]?.base ?? cwd
    const located = (text: string, place: string): string => {
      const file = locatedIn(inputs, `${now.id}.${place}`)
      return file === undefined || file === resolve(base, text) ? text : file
    }
    return mapText(was, located, path)
  }

  const { storedDefaults = {}, schema, mayChange = [] } = now.plugin
  const declared = (schema as { properties?: Record<string, { default?: unknown }> } | undefined)?.properties ?? {}
  const [options, setBy] = [{ ...now.options }, { ...now.setBy }]
  const known = new Map(textsIn(now.options))
  for (const name of Object.keys({ ...old.options, ...storedDefaults, ...now.options })) {
    const label = old.setBy[name]
    if (label !== undefined && hasSay(label) && !isSaidAt(name)) continue
    const value = choose(name, old.options[name] ?? storedDefaults[name] ?? declared[name]?.default, now.options[name])
    const isTrusted = ([path, text]: [string, string]): boolean =>
      run.isOwn || known.get(path) === text || isHarmless(now.plugin, path, text)
    const [path, text] = textsIn(value, name).find((one) => !isTrusted(one)) ?? []
    if (text !== undefined && (mayChange === true || mayChange.includes(name))) continue
    if (text !== undefined) throw refusedOption(run, `${now.id}.${path}`, text)
    options[name] = value
    if (value === undefined) delete options[name]
    if (isSaidAt(name)) continue
    if (label === undefined) delete setBy[name]
    else setBy[name] = { base: cwd, ...setBy[name], label, reason: old.reasons?.[name] }
  }
  const kept = (origin: { label: string }) => ({ base: cwd, ...origin })
  const leavesSetBy = { ...now.leavesSetBy }
  for (const [path, label] of Object.entries(old.nestedSetBy ?? {}))
    if (!hasSay(label) && !said.includes(path)) leavesSetBy[path] = kept({ label })
  return { ...now, options, setBy, leavesSetBy, chosenBy: old.chosenBy ? kept(old.chosenBy) : now.chosenBy }
}
