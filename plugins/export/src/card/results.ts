// The run's figures on its test rows, where they were measured on the very weights that are exported.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Model } from '@rlvr/core'
import type { Origin } from '@rlvr/inference'
import { ACCURACIES, figure, Run, type Score, type Scores, STYLES, sha256Of, weightsIn } from '@rlvr/run'
import { checkBase } from '@rlvr/stored-config'
import { markdownTable } from './markdown.js'

/** A checkpoint may hold the final adapter too, as the best one often does. */
async function isFinal({ path }: Origin, run: Run): Promise<boolean> {
  const final = weightsIn(run.folder).path
  const files = [path, final].map((folder) => join(folder, 'adapter_model.safetensors'))
  return path === final || (files.every(existsSync) && new Set(await Promise.all(files.map(sha256Of))).size === 1)
}

async function scoresOf(origin: Origin, model: Model): Promise<{ before: Score; after: Score } | undefined> {
  const run = origin.run && new Run(origin.run.folder)
  const scores = run?.summary()?.eval
  if (!run || !scores) return undefined
  let isSameBase = true
  if (origin.kind === 'adapter') await checkBase(run.folder, model, () => (isSameBase = false))
  const after = (await isFinal(origin, run)) ? scores.after : scores.stages?.find(({ stage }) => stage === origin.stage)
  return isSameBase && after?.n ? { before: scores.before, after } : undefined
}

/** `model` is the one that an adapter was put on. */
export async function resultsOf(origin: Origin, model: Model): Promise<string[]> {
  const { before, after } = (await scoresOf(origin, model)) ?? {}
  if (!after) return ['No results on test rows are available for these weights.']
  const figures = [
    ...(after.strict === null ? [] : ACCURACIES.map((name) => ({ name, label: `${name} accuracy`, ...STYLES.share }))),
    ...Object.entries(after.measures ?? {}).map(([name, kind]) => ({ name, label: name, ...STYLES[kind] })),
  ]
  const rowsOf = (rows: string, first: Scores | undefined, second: Scores): string[][] =>
    figures.map(({ name, label, show, gain }) => [
      first?.n && first.n !== second.n ? `${rows}: ${first.n} before, ${second.n} after` : `${rows}: ${second.n}`,
      label,
      figure(first, name, show),
      figure(second, name, show),
      figure(second, `${name}Gain`, gain),
    ])
  const domains = Object.entries(after.domains ?? {}).flatMap(([name, own]) =>
    rowsOf(name, before?.domains?.[name], own),
  )
  const { temperature, maxTokens } = after.metrics
  return [
    markdownTable([
      ['Test rows', 'Figure', 'Before training', 'These weights', 'Paired gain'],
      ...rowsOf('all', before, after),
      ...domains,
    ]),
    `Brackets hold 95% intervals. The run measured these before any export or rounding, at temperature ${Number(temperature ?? 0)} ` +
      `with up to ${Number(maxTokens)} tokens. Strict accuracy also requires the answer format.`,
  ]
}
