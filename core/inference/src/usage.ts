// Finds how a model was asked in training: in its export, in its run, or else by starting the run's environment again.
import { dirname, isAbsolute } from 'node:path'
import {
  type CommandContext,
  type Entry,
  type Host,
  InputError,
  messageOf,
  suggest,
  type Task,
  withKernel,
} from '@rlvr/core'
import { openModelRepo } from '@rlvr/hub'
import { type InstanceDescription, Run, type Usage } from '@rlvr/run'
import { isBuiltIn, type StoredRun } from '@rlvr/stored-config'
import { describeUsages } from './describe.js'
import { MANIFEST, readManifest } from './manifest.js'
import type { Origin } from './origin.js'

/** What a command has, and the API stands in for. */
export type Setting = Pick<CommandContext, 'plan' | 'host'>

export const warn = ({ reporter }: Host, text: string): void => reporter.message({ level: 'warn', from: 'model', text })

/** The built-in plugins that shape a prompt. They only read their options, so a stranger's run may set those. */
const PROMPTING =
  /^@rlvr\/plugin-(env-prompt(#route)?|extract|verifier-code#extractor|reward-nover#(environment|template)|verifier-(math|text|logic))$/

/** Tasks that the run has kept, so its data is not needed. */
export async function tasksOf(run: Run): Promise<Task[]> {
  const [file, step] = [run.evaluationFiles().at(-1), run.rolloutSteps().at(-1)]
  const tasks =
    file === undefined
      ? []
      : run
          .evaluations()
          .at(-1)!
          .replies.map(({ task }) => task)
  if (tasks.length === 0 && step !== undefined) for await (const { task } of run.rollouts(step)) tasks.push(task)
  return tasks
}

/** For a run that has stored no prompt. */
async function rebuild(
  run: Run,
  origin: Origin,
  plugins: InstanceDescription[],
  { plan, host }: Setting,
): Promise<Usage[]> {
  const name = origin.kind === 'adapter' ? origin.base : { name: origin.path }
  const entries = plugins
    .filter(({ plugin }) => PROMPTING.test(plugin))
    .map(({ id, plugin, options }): Entry => ({ id, use: plugin, options }))
  const foreign = plugins.find(({ id, plugin }) => ['environment', 'extractor'].includes(id) && !PROMPTING.test(plugin))
  if (foreign) throw new InputError(`it was written by ${foreign.plugin}`)
  const model = { id: 'model', use: '@rlvr/plugin-model-hf', options: { ...name, date: origin.date } }
  return withKernel(await plan({ plugins: [model, entries] }), host, async (kernel) => {
    const [environment, { tokenizer }] = [await kernel.get('environment'), await kernel.get('model')]
    const { answerKind: kind } = plugins.some(({ id, plugin }) => id === 'verifier' && PROMPTING.test(plugin))
      ? await kernel.get('verifier', 'verifier')
      : {}
    const answerKind = (task: Task) => (typeof kind === 'function' ? kind(task) : (kind ?? 'math'))
    const kept = await tasksOf(run)
    const tasks = kept.length > 0 ? kept : [{ id: 'probe', prompt: 'A question?', reference: '0' }]
    const usages = await describeUsages(tasks, { environment, tokenizer, answerKind, context: kernel })
    const extractor = plugins.find(({ id }) => id === 'extractor')
    const maxTokens = Number(plugins.find(({ id }) => id === 'run')?.options.maxTokens)
    return usages.map((usage) => ({
      ...usage,
      maxTokens,
      extractor: extractor && { plugin: extractor.plugin, options: extractor.options },
    }))
  })
}

async function usagesInRun(origin: Origin, { folder, config }: StoredRun, setting: Setting): Promise<Usage[]> {
  const run = new Run(folder)
  const { name, plugins } =
    config.stages.find(({ name }, at) => [name, at].includes(origin.stage!)) ??
    config.stages.findLast(({ name }) => run.usages(name)) ??
    config.stages.at(-1)!
  const usages =
    run.usages(name) ??
    (await rebuild(run, origin, plugins, setting).catch((error: unknown) => {
      setting.host.signal.throwIfAborted()
      warn(setting.host, `${folder} has not stored its prompt, which cannot be rebuilt: ${messageOf(error)}`)
      return []
    }))
  // The model's figures were measured with evaluation's cap.
  const maxTokens = run.scores().at(-1)?.metrics.maxTokens
  return usages.map((usage) => ({ ...usage, ...(maxTokens && { maxTokens }) }))
}

/** None for a model that rlvr did not train. */
export async function usagesOf(origin: Origin, setting: Setting): Promise<Usage[]> {
  if (origin.run) return usagesInRun(origin, origin.run, setting)
  if (isAbsolute(origin.path)) return origin.manifest?.usages ?? []
  const file = await (await openModelRepo(origin.path, { signal: setting.host.signal }))?.findOptional(MANIFEST)
  return (file && readManifest(dirname(file))?.usages) || []
}

/** Says so where a trained model goes without its prompt. */
export function chooseUsage(usages: Usage[], domain: string | undefined, host: Host): Usage {
  const domains = usages.flatMap((usage) => usage.domains ?? [])
  if (domains.length > 0 && domain === undefined) {
    warn(
      host,
      `Each domain was trained with its own prompt, so none is used. Choose with --domain: ${domains.join(', ')}.`,
    )
    const { extractor, maxTokens } = usages[0]!
    return { extractor, maxTokens }
  }
  const usage = usages.find((usage) => usage.domains?.includes(domain!) ?? true)
  if (usages.length > 0 && !usage)
    throw new InputError(
      `The model has no domain "${domain}".${suggest(domain!, domains)} It has: ${domains.join(', ')}.`,
    )
  if (usage && !usage.prompt)
    warn(host, "The environment's prompts had no form in common, so messages reach the model as they are.")
  return usage ?? {}
}

/** A run folder and an export are data, so only a built-in extractor is loaded on their word. */
export const extractorOf = ({ extractor }: Usage): Entry | undefined =>
  extractor && isBuiltIn(extractor.plugin)
    ? { id: 'extractor', use: extractor.plugin, options: extractor.options }
    : undefined
