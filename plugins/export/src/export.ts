// One export, from the weights to a folder that has been checked.
import { isAbsolute, resolve } from 'node:path'
import { type Host, type Instance, Kernel, type Model, type Plan, resolvePlan, withKernel } from '@rlvr/core'
import { chooseUsage, type ExportManifest, findOrigin, usagesOf, writeManifest } from '@rlvr/inference'
import { type Conversion, writeConverted } from './converted.js'
import { createFolder } from './destination.js'
import { type ExactCheck, writeExact } from './exact.js'
import type { Job, Opener } from './job.js'

export type Format = ExportManifest['kind']

/** `out` appears only once its check has passed. */
export function writeExport(job: Job, format: Format, out: string, conversion?: Conversion) {
  const { origin, usages } = job
  return createFolder(out, async (draft, spare) => {
    const { model, check } = await (conversion
      ? writeConverted(job, conversion, draft, spare)
      : writeExact(job, draft, format === 'merged'))
    const base = origin.base && !isAbsolute(origin.base.name) ? origin.base : undefined
    await writeManifest(draft, { kind: format, base, date: origin.date, usages })
    job.host.signal.throwIfAborted()
    return { model: model.name, check }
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
    // A starting adapter would be added on top of the merged weights.
    const edited = withOptions(plan, ({ id }) =>
      id === 'engine'
        ? { adapter: undefined }
        : id === 'model' && model !== weights && { ...model, revision: undefined },
    )
    return withKernel(edited, host, work)
  }
  const origin = { ...findOrigin(adapter), kind: 'adapter' as const }
  const usages = await usagesOf(origin, { host, plan: (config) => resolvePlan(config as { plugins: [] }) })
  const usage = chooseUsage(usages, undefined, host)
  const job = { origin, weights, usages, usage, withModel: open, withEngine: open, onModel: request.onModel, host }
  const { model, check } = await writeExport(job, merged ? 'merged' : 'peft', out)
  return { adapter, out, merged, model, ...(check as Required<ExactCheck>) }
}
