// A run's config file may have been edited since, for the next experiment. The run must still be evaluated as it was.
import { isDeepStrictEqual } from 'node:util'
import type { Entry, Plan } from '@rlvr/core'
import { describePlan, type PlanDescription } from '@rlvr/run'

/** The part of a run's config.json that says what it used. */
export interface Recorded extends PlanDescription {
  inputs?: Record<string, { path: string }>[]
}

const isFlag = (origin: string | undefined): boolean => origin?.startsWith('--') ?? false

/** Entries that put the last stage's options back, and the plugins that differ, which no entry can mend. */
export function driftOf(recorded: Recorded, plan: Plan): { entries: Entry[]; swapped: string[] } {
  const [was, now] = [recorded.stages.at(-1)!, describePlan(plan).stages.at(-1)!]
  const entries: Entry[] = []
  const swapped = was.plugins.flatMap(({ id }) => (now.plugins.some((one) => one.id === id) ? [] : id))
  for (const [at, { id, plugin, options, origins, setBy }] of now.plugins.entries()) {
    const old = was.plugins.find((one) => one.id === id)
    if (old?.plugin !== plugin) {
      if (!origins.some(isFlag)) swapped.push(id)
      continue
    }
    const instance = plan.stages.at(-1)!.instances[at]!
    const { storedDefaults } = instance.plugin
    for (const option of Object.keys({ ...old.options, ...options })) {
      const value = old.options[option] ?? storedDefaults?.[option] ?? null
      const isHidden = /\[secret\]|\[function /.test(JSON.stringify(value))
      if (isHidden || isFlag(setBy[option]) || isDeepStrictEqual(value, options[option] ?? null)) continue
      const path = recorded.inputs?.at(-1)?.[`${id}.${option}`]?.path
      const base = instance.setBy[option]?.base ?? plan.cwd
      // Objects merge, so the option is cleared first.
      const edits = [null, path ?? value].map((one) => ({ id, options: { [option]: one } }))
      entries.push({ preset: "the run's config.json", base, plugins: edits })
    }
  }
  return { entries: entries.length > 0 ? [{ stage: now.name, plugins: entries }] : [], swapped }
}
