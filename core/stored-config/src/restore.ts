// A stored run keeps the settings that it had, whatever a preset or a default would choose today.
import { resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Entry, Instance, Plan, Plugin, RunSettings } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { describePlan, type InstanceDescription, type PlanDescription, Run, type RunConfig } from '@rlvr/run'

/** Whether an origin, by its label, still has a say. What the others choose is taken from the stored run. */
type HasSay = (label: string) => boolean

const isUser: HasSay = (label) => !/^(preset-|core$)/.test(label)
const isFlag: HasSay = (label) => /^(--|the command line$)/.test(label)

/** Whether a secret or a function was left out of a stored value, which therefore cannot be used again. */
const isRedacted = (value: unknown): boolean => /\[secret\]|\[function /.test(JSON.stringify(value) ?? '')

/** Undefined unless `folder` holds a run. The store reports a config.json that it cannot read. */
export const storedConfig = (folder: string): RunConfig | undefined => new Run(folder, { onDamage() {} }).config()

/** The folder that the plan's `out` names, if it names one. */
export function folderOf({ stages, cwd }: Plan): string | undefined {
  const { settings, instances } = stages[0]!
  const base = instances.find(({ id }) => id === 'run')?.setBy.out?.base ?? cwd
  return settings.out === undefined ? undefined : resolve(base, settings.out)
}

export interface Restoring {
  /** A run whose settings stand wherever no flag says otherwise. A resume also heeds the user's config. */
  settingsOf?: string | undefined
  /** The plan is one built-in preset, so that its stages too are not the user's choice. */
  isPreset: boolean
  load(plugin: string): Promise<unknown>
}

const presetsIn = (instances: { origins: string[] }[]): string =>
  [...new Set(instances.flatMap(({ origins }) => origins.filter((label) => !isUser(label))))].sort().join()

/** The plan with the settings of the run that it resumes, or else with those of `settingsOf`. */
export async function asStored(plan: Plan, { settingsOf, isPreset, load }: Restoring): Promise<Plan> {
  const resumed = plan.stages[0]!.settings.resume ? folderOf(plan) : undefined
  const stored = (resumed && storedConfig(resumed)) || (settingsOf && storedConfig(settingsOf))
  if (!stored) return plan
  const names = ({ stages }: Plan | PlanDescription): string => stages.map(({ name }) => name).join()
  const today = plan.stages.flatMap(({ instances }) => instances)
  // Another preset or other stages are the user's change, which the store will name.
  if (presetsIn(today) !== presetsIn(stored.stages.flatMap(({ plugins }) => plugins))) return plan
  if (!isPreset && names(plan) !== names(stored)) return plan

  const stages = stored.stages.map(async ({ name, plugins }) => {
    const { instances } = plan.stages.find((stage) => stage.name === name) ?? plan.stages.at(-1)!
    const restored = await restoreAll(instances, plugins, { hasSay: settingsOf ? isFlag : isUser, cwd: plan.cwd, load })
    return { name, instances: restored, settings: restored.find(({ id }) => id === 'run')!.options as RunSettings }
  })
  return { ...plan, stages: await Promise.all(stages) }
}

type Rules = Pick<Restoring, 'load'> & { hasSay: HasSay; cwd: string }

async function restoreAll(today: Instance[], stored: InstanceDescription[], rules: Rules): Promise<Instance[]> {
  const isTheirs = ({ origins }: { origins: string[] }): boolean => origins.some(rules.hasSay)
  // A run folder is data, so only a built-in plugin is loaded on its word.
  const canReturn = (old: InstanceDescription): boolean =>
    !isTheirs(old) && /^@rlvr\/plugin-[\w-]+(#\w+)?$/.test(old.plugin)
  const returned = async (old: InstanceDescription): Promise<Instance> => {
    const plugin = (await rules.load(old.plugin)) as Plugin
    return restore({ id: old.id, plugin, options: {}, origins: old.origins, setBy: {}, leavesSetBy: {} }, old, rules)
  }
  const instances: Instance[] = []
  for (const now of today) {
    const old = stored.find(({ id }) => id === now.id)
    if (old?.plugin === now.plugin.name) instances.push(restore(now, old, rules))
    else if (old && canReturn(old) && !isTheirs(now)) instances.push(await returned(old))
    else if (old || isTheirs(now) || now.plugin.mayChange === true) instances.push(now)
  }
  for (const old of stored.filter((old) => canReturn(old) && !today.some(({ id }) => id === old.id))) {
    const instance = await returned(old)
    if (instance.plugin.mayChange !== true) instances.push(instance)
  }
  return instances
}

function restore(now: Instance, old: InstanceDescription, { hasSay, cwd }: Rules): Instance {
  const said = Object.keys(now.leavesSetBy).filter((path) => hasSay(now.leavesSetBy[path]!.label))
  const isSaidAt = (path: string): boolean => said.some((leaf) => `${leaf}.`.startsWith(`${path}.`))
  function choose(path: string, was: unknown, is: unknown): unknown {
    if (said.includes(path)) return is
    if (isObject(was) && isObject(is)) {
      const entries = Object.keys({ ...was, ...is }).map((key) => [key, choose(`${path}.${key}`, was[key], is[key])])
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
    }
    return isRedacted(was) || isSaidAt(path) ? is : was
  }

  const { storedDefaults = {}, schema } = now.plugin
  const declared = (schema as { properties?: Record<string, { default?: unknown }> } | undefined)?.properties ?? {}
  const [options, setBy] = [{ ...now.options }, { ...now.setBy }]
  for (const name of Object.keys({ ...old.options, ...storedDefaults, ...now.options })) {
    const label = old.setBy[name]
    if (label !== undefined && hasSay(label) && !isSaidAt(name)) continue
    const was = old.options[name] ?? storedDefaults[name] ?? declared[name]?.default
    options[name] = choose(name, was, now.options[name])
    if (options[name] === undefined) delete options[name]
    if (isSaidAt(name)) continue
    if (label === undefined) delete setBy[name]
    else setBy[name] = { base: cwd, ...setBy[name], label, reason: old.reasons?.[name] }
  }
  return { ...now, options, setBy }
}

/**
 * For a command that replays a run's config, which may have been edited since: entries that put the last stage's
 * options back, and the ids that now have other plugins. As entries, they reach a process that rebuilds the plan.
 */
export function undoEdits(stored: RunConfig, plan: Plan): { entries: Entry[]; swapped: string[] } {
  const [was, now] = [stored.stages.at(-1)!, describePlan(plan).stages.at(-1)!]
  const entries: Entry[] = []
  const swapped = was.plugins.flatMap(({ id }) => (now.plugins.some((one) => one.id === id) ? [] : id))
  for (const [at, { id, plugin, options, origins, setBy }] of now.plugins.entries()) {
    const old = was.plugins.find((one) => one.id === id)
    if (old?.plugin !== plugin) {
      if (!origins.some(isFlag)) swapped.push(id)
      continue
    }
    const instance = plan.stages.at(-1)!.instances[at]!
    for (const option of Object.keys({ ...old.options, ...options })) {
      const value = old.options[option] ?? instance.plugin.storedDefaults?.[option] ?? null
      if (isRedacted(value) || isFlag(setBy[option] ?? '') || isDeepStrictEqual(value, options[option] ?? null))
        continue
      const path = stored.inputs?.at(-1)?.[`${id}.${option}`]?.path
      const base = instance.setBy[option]?.base ?? plan.cwd
      // Objects merge, so the option is cleared first.
      const edits = [null, path ?? value].map((one) => ({ id, options: { [option]: one } }))
      entries.push({ preset: "the run's config.json", base, plugins: edits })
    }
  }
  return { entries: entries.length > 0 ? [{ stage: now.name, plugins: entries }] : [], swapped }
}
