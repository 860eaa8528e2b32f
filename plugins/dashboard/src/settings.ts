// A run's config.json, as the lines that the page lists and compares.
import { createHash } from 'node:crypto'
import type { Json } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import type { InstanceDescription, RunConfig } from '@rlvr/run'
import type { Setting, Setup } from './protocol.js'

const leavesOf = (path: string, value: Json): [path: string, value: Json][] =>
  isObject(value) && Object.keys(value).length > 0
    ? Object.entries(value).flatMap(([key, inner]) => leavesOf(`${path}.${key}`, inner))
    : [[path, value]]

function settingsOf(instance: InstanceDescription): Setting[] {
  const { id, plugin, options, origins = [], chosenBy, setBy = {}, nestedSetBy = {}, reasons = {} } = instance
  // An older run says only which entries touched the instance.
  const anyOrigin = origins.join(' or ') || undefined
  const own = Object.entries(options).flatMap(([option, whole]) =>
    leavesOf(option, whole).map(([path, value]) => {
      const last = setBy[option]
      const origin = path === option ? last : chosenBy ? nestedSetBy[path] : last && anyOrigin
      const reason = path === option || origin === last ? reasons[option] : undefined
      return { name: `${id}.${path}`, value: JSON.stringify(value), origin, reason }
    }),
  )
  return [{ name: id, value: String(plugin), origin: chosenBy?.label ?? anyOrigin, reason: chosenBy?.reason }, ...own]
}

/** What all stages share stands once. Each entry's lines stay together. */
function merged(stages: { name: string; settings: Setting[] }[]): Setting[] {
  const byName = new Map<string, Setting[]>()
  for (const { name: stage, settings } of stages)
    for (const setting of settings)
      byName.set(setting.name, [...(byName.get(setting.name) ?? []), { ...setting, stage }])
  const lines = [...byName.values()].flatMap((all) => {
    const { stage: _, ...first } = all[0]!
    const isShared =
      all.filter(({ value, origin }) => value === first.value && origin === first.origin).length === stages.length
    return isShared ? [first] : all
  })
  const idOf = ({ name }: Setting): string => name.split('.')[0]!
  const ids = [...new Set(lines.map(idOf))]
  return lines.sort((a, b) => ids.indexOf(idOf(a)) - ids.indexOf(idOf(b)))
}

/** A file's name is left out, so that a copy under another counts as the same. */
const contentsOf = (digests: Record<string, Record<string, string>> = {}): Setting[] =>
  Object.entries(digests).map(([name, files]) => ({
    name,
    value: createHash('sha256').update(Object.values(files).sort().join()).digest('hex').slice(0, 8),
  }))

/** `reward` keeps its weights in `parts`, and NOVER in `weights`. */
function weightsOf(plugins: InstanceDescription[]): Record<string, number> {
  const weights = plugins.flatMap(({ options: { parts, weights } }) => [
    ...Object.entries(isObject(weights) ? weights : {}),
    ...Object.entries(isObject(parts) ? parts : {}).map(([name, part]) => [name, Object(part).weight]),
  ])
  return Object.fromEntries(weights.filter(([, weight]) => typeof weight === 'number'))
}

export const NO_SETUP: Setup = { stages: [], settings: [], contents: [], weights: {} }

export const setupOf = ({ stages, digests }: RunConfig): Setup => ({
  stages: stages.map(({ name }) => name),
  settings: merged(stages.map(({ name, plugins }) => ({ name, settings: plugins.flatMap(settingsOf) }))),
  contents: merged(stages.map(({ name }, at) => ({ name, settings: contentsOf(digests?.[at]) }))),
  weights: Object.fromEntries(stages.map(({ name, plugins }) => [name, weightsOf(plugins)])),
})
