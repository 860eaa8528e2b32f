// What to paste when a run has nothing to learn from.
import { existsSync, readdirSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { type Instance, type PluginContext, type ServiceKind, shellWord } from '@rlvr/core'

/** A kernel, or a plugin's context. */
type Setting = Pick<PluginContext, 'plan' | 'position'>

export type Cause = 'unavailable' | 'misfit' | 'cut-off' | 'format' | 'wrong'

/** The options of a data set that say which rows are read, and how. */
const READING = ['prompt', 'reference', 'context', 'completion', 'subset', 'split', 'splitBy', 'encoding', 'delimiter']

/** The formats of a short answer that are harder to write than an "Answer:" line. */
const MARKED_FORMATS = ['tags', 'boxed', 'hashes']

const instancesOf = ({ plan, position }: Setting): Instance[] => plan.stages[position.stage]!.instances

export const providersOf = (setting: Setting, kind: ServiceKind): Instance[] =>
  instancesOf(setting).filter(({ plugin }) => plugin.provides?.includes(kind))

export function fixFor(ctx: PluginContext, cause: Cause): string {
  if (cause === 'unavailable') return 'Install or start what the error names.'
  const recipe = recipeCommand(ctx)
  if (recipe) {
    const isOwn = providersOf(ctx, 'verifier').some(({ plugin }) => !plugin.name.startsWith('@rlvr/'))
    return (
      'Let rlvr choose the verifier, the prompt, the length cap and a supervised warm-up for this data:\n' +
      `  ${recipe}${isOwn ? '\nTo keep your own verifier, add --verifier with its file.' : ''}`
    )
  }
  if (providersOf(ctx, 'dataset')[0]?.plugin.name === '@rlvr/plugin-tasks') {
    return `Train on these word problems with a prompt and a format that a small model can follow:\n  rlvr train quickstart${modelFlag(ctx, ctx.plan.cwd)}`
  }
  const [extractor] = providersOf(ctx, 'extractor')
  const isMarked = extractor && MARKED_FORMATS.includes(String(extractor.options.format))
  return {
    misfit: `Give the entry "${ctx.providerOf('verifier')}" a verifier for such references.`,
    'cut-off': `Add this to the command:\n  --set run.maxTokens=${4 * ctx.settings.maxTokens}`,
    format: isMarked
      ? `Ask for a plain "Answer:" line, by adding this to the command:\n  ${formatFlags(ctx, extractor.id, 'line')}`
      : 'Show the format in environment.examples, or start with a supervised stage.',
    wrong: 'Give a stronger --model or easier tasks, or start with a supervised stage.',
  }[cause]
}

/** The command that trains a recipe on the same tasks. Undefined for a recipe, and unless the tasks come from one path. */
export function recipeCommand(setting: Setting): string | undefined {
  const [data, ...others] = providersOf(setting, 'dataset')
  const isRecipe = instancesOf(setting).some(({ origins }) => origins.includes('recipe'))
  if (isRecipe || others.length > 0 || typeof data?.options.path !== 'string') return undefined
  const { cwd } = setting.plan
  // Beside a config file, `--data` changes that config's tasks and makes no recipe.
  const hasConfig = readdirSync(cwd).some((name) => name.startsWith('rlvr.config.'))
  const from = hasConfig ? resolve(cwd, 'recipe') : cwd
  const words = [
    `${hasConfig ? 'mkdir -p recipe && cd recipe && ' : ''}rlvr train --data ${pathIn(data, 'path', from)}`,
    ...(typeof data.options.test === 'string' ? [`--test ${pathIn(data, 'test', from)}`] : []),
    ...READING.filter((name) => data.options[name] !== undefined).map(
      (name) => `--set ${shellWord(`data.${name}=${data.options[name]}`)}`,
    ),
    ...providersOf(setting, 'verifier')
      .filter(({ options }) => options.database !== undefined)
      .map((sql) => `--set verifier.database=${pathIn(sql, 'database', from)}`),
  ]
  return words.join(' ') + modelFlag(setting, from)
}

/** The option as a command in the folder `from` would give it. A Hub name stays as it is. */
function pathIn({ options, setBy }: Instance, option: string, from: string): string {
  const given = String(options[option])
  const path = resolve(setBy[option]?.base ?? from, given)
  const isLocal = existsSync(path) || given.includes('*')
  const near = relative(from, path) || '.'
  return shellWord(!isLocal ? given : near.startsWith('../..') ? path : near)
}

/** Only for a model that the user chose. */
function modelFlag(setting: Setting, from: string): string {
  const [model] = providersOf(setting, 'model')
  const origin = model?.setBy.name?.label
  return model && origin && !origin.startsWith('preset-') ? ` --model ${pathIn(model, 'name', from)}` : ''
}

/** The flags that switch the entry `extractor` to `format`, and clear all else that asks for the old one. */
export function formatFlags(setting: Setting, extractor: string, format: string): string {
  const settings = [
    `${extractor}.format=${format}`,
    `${extractor}.instruction=null`,
    ...providersOf(setting, 'environment').flatMap(({ id, options }) => (options.prefill ? `${id}.prefill=null` : [])),
    ...providersOf(setting, 'reward').flatMap(({ id, options }) =>
      Object.entries(options.parts ?? {}).flatMap(([name, { rubric }]) =>
        rubric ? `${id}.parts.${name}.rubric=null` : [],
      ),
    ),
  ]
  return settings.map((one) => `--set ${one}`).join(' ')
}
