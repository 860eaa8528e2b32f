// Finds how a model was asked in training: in its export, in its run, or else by starting the run's environment again.
import { dirname, isAbsolute } from 'node:path'
import { type Entry, type Host, InputError, messageOf, suggest } from '@rlvr/core'
import { openModelRepo } from '@rlvr/hub'
import { Run, type Usage } from '@rlvr/run'
import { isBuiltIn, type StoredRun } from '@rlvr/stored-config'
import { MANIFEST, readManifest } from './manifest.js'
import type { Origin } from './origin.js'
import { rebuildUsages } from './rebuild.js'
import { type Setting, warn } from './setting.js'

async function usagesInRun(origin: Origin, { folder, config }: StoredRun, setting: Setting): Promise<Usage[]> {
  const run = new Run(folder)
  const stage =
    config.stages.find(({ name }, at) => [name, at].includes(origin.stage!)) ??
    config.stages.findLast(({ name }) => run.usages(name)) ??
    config.stages.at(-1)!
  const usages =
    run.usages(stage.name) ??
    (await rebuildUsages(run, origin, stage, setting).catch((error: unknown) => {
      setting.host.signal.throwIfAborted()
      warn(setting.host, `${folder} has not stored its prompt, which cannot be rebuilt: ${messageOf(error)}`)
      return []
    }))
  // The model's figures were measured with evaluation's cap.
  const maxTokens = run.lastEvaluation()?.metrics.maxTokens
  return usages.map((usage) => ({ ...usage, ...(maxTokens && { maxTokens }) }))
}

/** None for a model that rlvr did not train. */
export async function usagesOf(origin: Origin, setting: Setting): Promise<Usage[]> {
  if (origin.run) return usagesInRun(origin, origin.run, setting)
  if (isAbsolute(origin.path)) return origin.manifest?.usages ?? []
  const file = await (await openModelRepo(origin.path, { signal: setting.host.signal }))?.findOptional(MANIFEST)
  return (file && readManifest(dirname(file))?.usages) || []
}

/** Says so where a trained model goes without its prompt, or without a domain's. */
export function chooseUsage(usages: Usage[], domain: string | undefined, host: Host): Usage {
  const domains = usages.flatMap((usage) => usage.domain ?? [])
  const usage = usages.find((usage) => usage.domain === domain)
  if (domain !== undefined && !usage) {
    const choices = domains.length > 0 ? `These domains have one: ${domains.join(', ')}.` : 'No domain has one.'
    throw new InputError(
      `The domain "${domain}" has no prompt of its own.${suggest(domain, domains)} ${choices} For the usual prompt, leave --domain out.`,
    )
  }
  if (domain === undefined && domains.length > 0 && usage)
    warn(host, `These domains were trained with a prompt of their own, which --domain chooses: ${domains.join(', ')}.`)
  if (usage && !usage.prompt)
    warn(
      host,
      'Training had no single prompt (an agent writes its own, for example), so messages are sent to the model unchanged.',
    )
  // An export for one domain holds only that one's usage.
  return usage ?? usages[0] ?? {}
}

/** A run folder and an export are data, so only a built-in extractor is loaded on their word. */
export const extractorOf = ({ extractor }: Usage): Entry | undefined =>
  extractor && isBuiltIn(extractor.plugin)
    ? { id: 'extractor', use: extractor.plugin, options: extractor.options }
    : undefined
