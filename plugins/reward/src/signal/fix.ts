// What to paste when a run has nothing to learn from.
import { existsSync, readdirSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import type { Instance, PluginContext, ServiceKind } from '@rlvr/core'

export type Cause = 'misfit' | 'cut-off' | 'format' | 'wrong'

/** The options of a data set that say which rows are read, and how. */
const READING = ['prompt', 'reference', 'context', 'completion', 'subset', 'split', 'splitBy', 'encoding', 'delimiter']

/** The formats of a short answer that are harder to write than an "Answer:" line. */
const MARKED_FORMATS = ['tags', 'boxed', 'hashes']

const quoted = (word: string): string => (/^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)

const providersOf = ({ plan, position }: PluginContext, kind: ServiceKind): Instance[] =>
  plan.stages[position.stage]!.instances.filter(({ plugin }) => plugin.provides?.includes(kind))

/** `tagParts` name the reward's parts that ask for tags. */
export function fixFor(ctx: PluginContext, cause: Cause, tagParts: string[]): string {
  const [data, ...others] = providersOf(ctx, 'dataset')
  // A run that is a recipe already would only be told to start again.
  const isRecipe = ctx.plan.stages[ctx.position.stage]!.instances.some(({ origins }) => origins.includes('recipe'))
  if (!isRecipe && data && others.length === 0 && typeof data.options.path === 'string') return recipeFix(ctx, data)
  const flags = {
    misfit: `Give the entry "${ctx.providerOf('verifier')}" a verifier for such references.`,
    'cut-off': `Add this to the command:\n  --set run.maxTokens=${4 * ctx.settings.maxTokens}`,
    format: formatFix(ctx, tagParts),
    wrong: 'Give a stronger --model or easier tasks, or start with a supervised stage.',
  }[cause]
  if (data?.plugin.name !== '@rlvr/plugin-tasks') return flags
  return `Train on these word problems with a prompt and a format that a small model can follow:\n  rlvr train quickstart${modelFlag(ctx, ctx.plan.cwd)}`
}

function recipeFix(ctx: PluginContext, data: Instance): string {
  const { cwd } = ctx.plan
  // Beside a config file, `--data` changes that config's tasks and makes no recipe.
  const hasConfig = readdirSync(cwd).some((name) => name.startsWith('rlvr.config.'))
  const from = hasConfig ? resolve(cwd, 'recipe') : cwd
  const words = [
    `${hasConfig ? 'mkdir -p recipe && cd recipe && ' : ''}rlvr train --data ${pathIn(data, 'path', from)}`,
    ...(typeof data.options.test === 'string' ? [`--test ${pathIn(data, 'test', from)}`] : []),
    ...READING.filter((name) => data.options[name] !== undefined).map(
      (name) => `--set ${quoted(`data.${name}=${data.options[name]}`)}`,
    ),
    ...providersOf(ctx, 'verifier')
      .filter(({ options }) => options.database !== undefined)
      .map((sql) => `--set verifier.database=${pathIn(sql, 'database', from)}`),
  ]
  const isOwn = providersOf(ctx, 'verifier').some(({ plugin }) => !plugin.name.startsWith('@rlvr/'))
  return (
    'Let rlvr choose the verifier, the prompt, the length cap and a warm-up for this data:\n' +
    `  ${words.join(' ')}${modelFlag(ctx, from)}${isOwn ? '\nTo keep your own verifier, add --verifier with its file.' : ''}`
  )
}

/** The option as a command in the folder `from` would give it. A Hub name stays as it is. */
function pathIn({ options, setBy }: Instance, option: string, from: string): string {
  const given = String(options[option])
  const path = resolve(setBy[option]?.base ?? from, given)
  const isLocal = existsSync(path) || given.includes('*')
  const near = relative(from, path) || '.'
  return quoted(!isLocal ? given : near.startsWith('../..') ? path : near)
}

/** Only for a model that the user chose. */
function modelFlag(ctx: PluginContext, from: string): string {
  const [model] = providersOf(ctx, 'model')
  const origin = model?.setBy.name?.label
  return model && origin && !origin.startsWith('preset-') ? ` --model ${pathIn(model, 'name', from)}` : ''
}

function formatFix(ctx: PluginContext, tagParts: string[]): string {
  const [extractor] = providersOf(ctx, 'extractor')
  if (!extractor || !MARKED_FORMATS.includes(String(extractor.options.format)))
    return 'Show the format in environment.examples, or start with a supervised stage.'
  const prefilled = providersOf(ctx, 'environment').filter(({ options }) => options.prefill)
  const settings = [
    `${extractor.id}.format=line`,
    `${extractor.id}.instruction=null`,
    ...prefilled.map(({ id }) => `${id}.prefill=null`),
    ...tagParts.map((name) => `${ctx.id}.parts.${name}.rubric=null`),
  ]
  return `Ask for a plain "Answer:" line, by adding this to the command:\n  ${settings.map((one) => `--set ${one}`).join(' ')}`
}
