// Fixes that take more than one setting, written out whole so that they can be pasted.
import { relative, resolve } from 'node:path'
import type { Instance, ServiceKind } from '@rlvr/core'
import { type Bench, idOf, setting } from './bench.js'
import { shareOf } from './finding.js'
import { FORMATS } from './prompt.js'
import type { Draw } from './sample.js'

const instanceOf = (bench: Bench, kind: ServiceKind, option: string): Instance | undefined =>
  bench.kernel.stage.instances.find(({ id }) => id === idOf(bench, kind, option))

/** A sentence that offers the recipe, which `does` something. Empty for a recipe, and where the tasks are not from one file. */
export function orRecipe(bench: Bench, does: string): string {
  const data = instanceOf(bench, 'dataset', 'path')
  const given = data?.options.path
  const isRecipe = bench.kernel.stage.instances.some(({ origins }) => origins.includes('recipe'))
  if (isRecipe || typeof given !== 'string') return ''
  const { cwd } = bench.kernel.plan
  const base = data?.setBy.path?.base ?? cwd
  const path = base === cwd ? given : relative(cwd, resolve(base, given))
  return ` With no config or preset, \`rlvr train --data ${/\s|\*/.test(path) ? `"${path}"` : path}\` ${does}.`
}

/** The flags that switch to a format that the model writes, with all else that asks for the old one. */
export function formatFix(bench: Bench, { groups, replies }: Draw): string {
  const extractor = instanceOf(bench, 'extractor', 'format')
  const schema = extractor?.plugin.schema as { properties?: { format?: { enum?: string[] } } } | undefined
  const finished = replies.filter(({ stop }) => stop !== 'length')
  const isMath = groups.every(({ task }) => bench.grader?.answerKind?.(task) === 'math')
  const format = [
    ...FORMATS.filter(({ writes }) => shareOf(finished, ({ text }) => writes.test(text)) >= 0.5).map(
      ({ option }) => option,
    ),
    isMath ? 'number' : 'whole',
  ].find((name) => schema?.properties?.format?.enum?.includes(name) && name !== extractor?.options.format)
  if (!extractor || !format) return `Show the format in ${setting(bench, 'environment', 'examples')}.`

  const environment = instanceOf(bench, 'environment', 'prefill')
  const reward = instanceOf(bench, 'reward', 'parts')
  const parts = Object.entries((reward?.options.parts ?? {}) as Record<string, { rubric?: object }>)
  const settings = [
    `${extractor.id}.format=${format}`,
    ...(extractor.options.instruction === undefined ? [] : [`${extractor.id}.instruction=null`]),
    ...(environment?.options.prefill ? [`${environment.id}.prefill=null`] : []),
    ...parts.filter(([, { rubric }]) => rubric).map(([name]) => `${reward!.id}.parts.${name}.rubric=null`),
  ]
  return `Use a format that the model already writes, with ${settings.map((one) => `--set ${one}`).join(' ')} added to the command.`
}
