// How the model was trained: the options that were chosen, and why.
import type { Json } from '@rlvr/core'
import type { InstanceDescription, RunConfig } from '@rlvr/run'
import { isBuiltIn, mapText } from '@rlvr/stored-config'
import { pathHider } from '../privacy.js'
import { markdownTable, plain } from './markdown.js'

/** These have no effect on the weights. */
const BOOKKEEPING = /^@rlvr\/plugin-(log|store|checkpoint|trackers|dashboard|audit|model-hf)\b/
/** Shown even where they have their defaults. */
const ESSENTIAL = /^(run\.(steps|prompts|groupSize|maxTokens|seed)|engine\.(rank|alpha)|optimizer\.learningRate)$/
const METHOD = ['verifier', 'advantage', 'loss']
/** Any other text may be a path, an address or a row of the data. */
const KEYWORD = /^[a-z][\w-]{0,23}$/i
const MAX_VALUE = 100

type Inputs = RunConfig['inputs'][number]

function settingsOf({ id, options, setBy }: InstanceDescription, inputs: Inputs): string[] {
  function shown(name: string, value: Json): string {
    const hide = (text: string, place: string): string => (KEYWORD.test(text) && !(place in inputs) ? text : '…')
    const safe = mapText(value, hide, `${id}.${name}`)
    const text = typeof safe === 'string' ? safe : JSON.stringify(safe)
    return text.length > MAX_VALUE ? '…' : text
  }
  return Object.entries(options)
    .filter(([name]) => name in setBy || ESSENTIAL.test(`${id}.${name}`))
    .map(([name, value]) => `${name} = ${shown(name, value)}`)
    .filter((setting) => !setting.endsWith(' = …'))
}

function rowsOf(instance: InstanceDescription, inputs: Inputs): string[][] {
  const { id, plugin, reasons = {} } = instance
  if (BOOKKEEPING.test(plugin)) return []
  const why = [...new Set(Object.values(reasons))].join(' ')
  // Nothing says which options of another's plugin are private.
  if (!isBuiltIn(plugin)) return why || METHOD.includes(id) ? [[id, 'custom', '', why]] : []
  const settings = settingsOf(instance, inputs).join(', ')
  return settings || why || METHOD.includes(id) ? [[id, plugin.replace(/^@rlvr\/(plugin-)?/, ''), settings, why]] : []
}

/** A table for each stage. A later one has only what changed. */
export function recipeOf(config: RunConfig): string[] {
  const hide = pathHider(config)
  const stages = config.stages.map(({ plugins }, at) =>
    plugins.flatMap((instance) => rowsOf(instance, config.inputs?.[at] ?? {})).map((row) => row.map(hide)),
  )
  return stages.flatMap((rows, at) => {
    const changed = rows.filter((row) => !stages[at - 1]?.some((earlier) => String(earlier) === String(row)))
    const title = stages.length > 1 ? [`### Stage ${at + 1}: ${plain(hide(config.stages[at]!.name))}`] : []
    return [...title, markdownTable([['Part', 'Plugin', 'Settings', 'Why'], ...changed])]
  })
}
