// One export, from the weights to a folder that has been checked.
import { readdir, stat, writeFile } from 'node:fs/promises'
import { isAbsolute, join, resolve } from 'node:path'
import {
  type Config,
  type Host,
  type Instance,
  Kernel,
  type Model,
  type Plan,
  resolvePlan,
  withKernel,
} from '@rlvr/core'
import { chooseUsage, type ExportManifest, findOrigin, type ModelName, usagesOf, writeManifest } from '@rlvr/inference'
import type { Usage } from '@rlvr/run'
import { cardOf } from './card/card.js'
import { carryLicence } from './card/terms.js'
import { type Conversion, writeConverted } from './converted.js'
import { createFolder } from './destination.js'
import { writeExact } from './exact.js'
import type { ExactCheck, Format, Job, Opener } from './job.js'
import { shareable } from './privacy.js'

const CARD = 'README.md'

/** With a domain, the export knows only that one's prompt, and so needs no `--domain` itself. */
export function usagesFor(all: Usage[], domain: string | undefined, host: Host): Pick<Job, 'usage' | 'usages'> {
  const usages = shareable(all, host)
  const usage = chooseUsage(usages, domain, host)
  return { usage, usages: domain === undefined ? usages : [usage] }
}

/** The model that training began from. One that rlvr did not train is its own. */
function baseOf({ origin: { kind, base, run, manifest } }: Job, { name }: Model): ModelName | undefined {
  if (kind === 'adapter') return base?.name === name ? base : { name }
  return run || manifest ? base : { name }
}

async function filesIn(folder: string): Promise<{ path: string; bytes: number }[]> {
  const files = []
  for (const path of (await readdir(folder, { recursive: true })).sort()) {
    const stats = await stat(join(folder, path))
    if (stats.isFile()) files.push({ path: path.replaceAll('\\', '/'), bytes: stats.size })
  }
  return files
}

/** `out` appears only once its check has passed. */
export function writeExport(job: Job, format: Format, out: string, conversion?: Conversion) {
  const { origin, usages, host } = job
  return createFolder(out, async (draft, spare) => {
    const written = await (conversion
      ? writeConverted(job, conversion, draft, spare)
      : writeExact(job, draft, format === 'merged'))
    const start = baseOf(job, written.model)
    const base = start && !isAbsolute(start.name) ? start : undefined
    // A merged export has its base model's terms with it.
    const licence = await carryLicence(origin.manifest?.kind === 'merged' ? job.weights : start, draft, host)
    const files = await filesIn(draft)
    await writeFile(join(draft, CARD), await cardOf({ ...written, job, format, base, licence, files }))
    const paths = [...files.map(({ path }) => path), CARD]
    const manifest: ExportManifest = { kind: format, base, date: origin.date, usages, files: paths }
    await writeManifest(draft, manifest)
    host.signal.throwIfAborted()
    return { manifest, model: written.model.name, check: written.check }
  })
}

export interface ExportRequest {
  /** A PEFT folder. */
  adapter: string
  /** A new or empty folder. */
  out: string
  /** Write a whole model instead of the adapter. */
  merged?: boolean
  /** Sees the base model before anything is written, and may throw. */
  onModel?: (model: Model) => Promise<void>
}

export interface ExportResult extends Required<Omit<ExportRequest, 'onModel'>>, Required<ExactCheck> {
  /** The base model. */
  model: string
}

function withOptions(plan: Plan, change: (instance: Instance) => Instance['options'] | false): Plan {
  const edit = (instance: Instance) => ({ ...instance, options: { ...instance.options, ...change(instance) } })
  return { ...plan, stages: plan.stages.map((stage) => ({ ...stage, instances: stage.instances.map(edit) })) }
}

/** Exports an adapter of the plan's model. `out` appears only once the plan's engine has loaded it and it agrees. */
export async function exportModel(
  plan: Plan,
  request: ExportRequest,
  given: Partial<Host> = {},
): Promise<ExportResult> {
  const [adapter, out, merged] = [resolve(request.adapter), resolve(request.out), request.merged ?? false]
  const { host } = new Kernel(plan, given)
  const weights = { name: "the plan's model" }
  const open: Opener = (model, work) => {
    // A starting adapter would be added on top of the merged weights, and int8 would round those in another way.
    const edited = withOptions(plan, ({ id, options }) =>
      id === 'engine'
        ? { adapter: undefined, ...(options.precision !== undefined && { precision: 'fp32' }) }
        : id === 'model' && model !== weights && { ...model, revision: undefined },
    )
    return withKernel(edited, host, work)
  }
  const origin = { ...findOrigin(adapter), kind: 'adapter' as const }
  const usages = await usagesOf(origin, { host, plan: (config) => resolvePlan(config as Config) })
  const opening = { weights, withModel: open, withEngine: open, onModel: request.onModel }
  const job = { origin, host, ...opening, ...usagesFor(usages, undefined, host) }
  const { model, check } = await writeExport(job, merged ? 'merged' : 'peft', out)
  return { adapter, out, merged, model, ...(check as Required<ExactCheck>) }
}
