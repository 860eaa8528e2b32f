// A stored run keeps the settings that it had, whatever a preset or a default would choose today.
import { join } from 'node:path'
import type { Instance, Plan, PlanSource, Plugin, RunSettings } from '@rlvr/core'
import { isObject, readRunFile } from '@rlvr/core/helpers'
import type { InstanceDescription, PlanDescription } from '@rlvr/run'
import { loadModule } from './modules.js'

export type StoredConfig = PlanDescription & { source?: PlanSource }

/** Whether an origin, by its label, still has a say. What the others choose is taken from the stored run. */
export type HasSay = (label: string) => boolean

export const isUser: HasSay = (label) => !/^(preset-|core$)/.test(label)
export const isFlag: HasSay = (label) => /^(--|the command line$)/.test(label)

/** Undefined unless `folder` holds a run. The store reports a config.json that it cannot read. */
export function storedConfig(folder: string): StoredConfig | undefined {
  try {
    const config = readRunFile<StoredConfig>(join(folder, 'config.json'))
    return Array.isArray(config?.stages) ? config : undefined
  } catch {
    return undefined
  }
}

const presetsIn = (instances: { origins: string[] }[]): string =>
  [...new Set(instances.flatMap(({ origins }) => origins.filter((label) => !isUser(label))))].sort().join()

/** `isPreset` says that the plan is one built-in preset, so that its stages too are not the user's choice. */
export async function asStored(plan: Plan, stored: PlanDescription, hasSay: HasSay, isPreset: boolean): Promise<Plan> {
  const names = ({ stages }: Plan | PlanDescription): string => stages.map(({ name }) => name).join()
  const today = plan.stages.flatMap(({ instances }) => instances)
  // Another preset or other stages are the user's change, which the store will name.
  if (presetsIn(today) !== presetsIn(stored.stages.flatMap(({ plugins }) => plugins))) return plan
  if (!isPreset && names(plan) !== names(stored)) return plan

  const stages = stored.stages.map(async ({ name, plugins }) => {
    const { instances } = plan.stages.find((stage) => stage.name === name) ?? plan.stages.at(-1)!
    const restored = await restoreAll(instances, plugins, hasSay, plan.cwd)
    return { name, instances: restored, settings: restored.find(({ id }) => id === 'run')!.options as RunSettings }
  })
  return { ...plan, stages: await Promise.all(stages) }
}

async function restoreAll(today: Instance[], stored: InstanceDescription[], hasSay: HasSay, cwd: string) {
  const isTheirs = ({ origins }: { origins: string[] }): boolean => origins.some(hasSay)
  // A run folder is data, so only a built-in plugin is loaded on its word.
  const canReturn = (old: InstanceDescription): boolean =>
    !isTheirs(old) && /^@rlvr\/plugin-[\w-]+(#\w+)?$/.test(old.plugin)
  const returned = async (old: InstanceDescription): Promise<Instance> => {
    const plugin = (await loadModule(old.plugin, cwd)) as Plugin
    return restore(
      { id: old.id, plugin, options: {}, origins: old.origins, setBy: {}, leavesSetBy: {} },
      old,
      hasSay,
      cwd,
    )
  }
  const instances: Instance[] = []
  for (const now of today) {
    const old = stored.find(({ id }) => id === now.id)
    if (old?.plugin === now.plugin.name) instances.push(restore(now, old, hasSay, cwd))
    else if (old && canReturn(old) && !isTheirs(now)) instances.push(await returned(old))
    else if (old || isTheirs(now) || now.plugin.mayChange === true) instances.push(now)
  }
  for (const old of stored.filter((old) => canReturn(old) && !today.some(({ id }) => id === old.id))) {
    const instance = await returned(old)
    if (instance.plugin.mayChange !== true) instances.push(instance)
  }
  return instances
}

function restore(now: Instance, old: InstanceDescription, hasSay: HasSay, cwd: string): Instance {
  const said = Object.keys(now.leavesSetBy).filter((path) => hasSay(now.leavesSetBy[path]!.label))
  const isSaidAt = (path: string): boolean => said.some((leaf) => `${leaf}.`.startsWith(`${path}.`))
  function choose(path: string, was: unknown, is: unknown): unknown {
    if (said.includes(path)) return is
    if (isObject(was) && isObject(is)) {
      const entries = Object.keys({ ...was, ...is }).map((key) => [key, choose(`${path}.${key}`, was[key], is[key])])
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
    }
    const isHidden = /\[secret\]|\[function /.test(JSON.stringify(was) ?? '')
    return isHidden || isSaidAt(path) ? is : was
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
