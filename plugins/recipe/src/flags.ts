// Writes the user's flags into a recipe, so that it shows what will run and can stand alone as a config.
import type { Plan } from '@rlvr/core'
import { describePlan, type InstanceDescription } from '@rlvr/run'
import type { Choice, Recipe } from './choices.js'

/** They belong to one command, not to the recipe. */
const PASSING = ['--out', '--resume', '--ui']

/** `--steps` also unsets `epochs`, which needs no saying. */
const isOtherLength = (id: string, name: string, options: InstanceDescription['options']): boolean =>
  id === 'run' && name === 'epochs' && options.epochs === undefined

/** What flags have set on this instance, if anything. Secrets are left out. */
function flagsOn({ id, plugin, options, setBy, origins }: InstanceDescription): Choice[] {
  const given = Object.entries(setBy)
    .filter(([, origin]) => origin.startsWith('--') && !PASSING.includes(origin))
    .filter(([name]) => !isOtherLength(id, name, options))
    .map(([name]) => [name, options[name] ?? null])
    .filter(([, value]) => !JSON.stringify(value).includes('[secret]'))
  const swapped = origins.includes('--engine') && { use: plugin }
  if (given.length === 0 && !swapped) return []
  return [{ id, ...swapped, options: Object.fromEntries(given), reason: 'From the command line.' }]
}

export function withFlags({ choices, stages }: Recipe, plan: Plan): Recipe {
  const flagged = describePlan(plan).stages.at(-1)!.plugins.flatMap(flagsOn)
  const given = (id: string): [string, unknown][] => Object.entries(flagged.find((one) => one.id === id)?.options ?? {})
  const changed = (choice: Choice, options: [string, unknown][]): Choice => ({
    ...choice,
    options: { ...choice.options, ...Object.fromEntries(options) },
  })
  // A stage's own options would win over the run's, so they are replaced too.
  function inStage(entry: string | Choice): string | Choice {
    if (typeof entry === 'string') return entry
    const { steps: _, ...rest } = entry.options ?? {}
    const epochs = Object.fromEntries(given(entry.id)).epochs
    const own = entry.id === 'run' && epochs ? { ...entry, options: { epochs, ...rest } } : entry
    return changed(
      own,
      given(entry.id).filter(([name]) => name in (own.options ?? {})),
    )
  }
  return {
    choices: [
      ...flagged.filter(({ id }) => !choices.some((choice) => choice.id === id)),
      ...choices.map((choice) => changed(choice, given(choice.id))),
    ],
    stages: stages.map(({ stage, plugins }) => ({ stage, plugins: plugins.map(inStage) })),
  }
}
