// Fixes that take more than one setting, written out whole so that they can be pasted.
import { formatFlags, recipeCommand } from '@rlvr/signal'
import { type Bench, providerWith, setting } from './bench.js'
import { shareOf } from './finding.js'
import { FORMATS } from './prompt.js'
import type { Draw } from './sample.js'

/** A sentence that offers the recipe, which `does` something. Empty where there is none to offer. */
export function orRecipe({ kernel }: Bench, does: string): string {
  const command = recipeCommand(kernel)
  return command ? ` With no config or preset, \`${command}\` ${does}.` : ''
}

/** The flags that switch to a format that the model writes. */
export function formatFix(bench: Bench, { groups, replies }: Draw): string {
  const extractor = providerWith(bench, 'extractor', 'format')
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
  return `Use a format that the model already writes, with ${formatFlags(bench.kernel, extractor.id, format)} added to the command.`
}
