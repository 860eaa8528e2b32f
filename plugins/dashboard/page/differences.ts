// Where the configs of several runs differ.
import type { Setting, Setup } from '../src/protocol.js'

/** Every run has a folder and a dashboard of its own, so these tell nothing. */
const ALWAYS_DIFFERENT = /^(run\.(out|resume)$|dashboard(\.|$))/

/** A value that differs by stage has a line for each. */
function valuesOf(settings: Setting[]): Map<string, string> {
  const byName = new Map<string, Setting[]>()
  for (const setting of settings) byName.set(setting.name, [...(byName.get(setting.name) ?? []), setting])
  return new Map(
    [...byName].map(([name, all]) => {
      const isSame = all.length > 1 && all.every(({ value }) => value === all[0]!.value)
      const lines = all.map(({ stage, value }) => (stage === undefined ? value : `${stage}: ${value}`))
      return [name, isSame ? all[0]!.value : lines.join('\n')]
    }),
  )
}

export type Difference = [name: string, values: (string | undefined)[]]

function differing(lists: Setting[][]): Difference[] {
  const configs = lists.map(valuesOf)
  return [...new Set(configs.flatMap((config) => [...config.keys()]))]
    .map((name): Difference => [name, configs.map((config) => config.get(name))])
    .filter(([name, values]) => !ALWAYS_DIFFERENT.test(name) && new Set(values).size > 1)
}

export function differencesOf(runs: Setup[]): Difference[] {
  const stages = differing(runs.map(({ stages }) => [{ name: 'stages', value: stages.join(', ') }]))
  const settings = differing(runs.map(({ settings }) => settings))
  const chosen = new Set(runs.flatMap(({ settings }) => settings.flatMap(({ name, origin }) => (origin ? name : []))))
  const otherPlugins = new Set(settings.map(([name]) => name).filter((name) => !name.includes('.')))
  // Another plugin has other options, and its defaults say no more than its name does.
  const telling = settings.filter(
    ([name]) => chosen.has(name) || !otherPlugins.has(name.split('.')[0]!) || otherPlugins.has(name),
  )
  // A run that recorded no digest cannot be said to differ.
  const contents = differing(runs.map(({ contents }) => contents)).filter(
    ([, values]) => new Set(values.filter(Boolean)).size > 1,
  )
  return [...stages, ...telling, ...contents.map(([name, values]): Difference => [`${name} (contents)`, values])]
}
