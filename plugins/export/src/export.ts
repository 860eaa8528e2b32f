import { cp } from 'node:fs/promises'
import { resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { type Host, InputError, type Instance, type Model, type Plan, withKernel } from '@rlvr/core'
import { createFolder } from './destination.js'
import { largestGap, logprobsOf, probes } from './probe.js'

/** In nats. Merging changes the order of fp32 sums, so the two sides cannot agree exactly. */
const TOLERANCE = 2e-3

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

export interface ExportResult extends Required<Omit<ExportRequest, 'onModel'>> {
  /** The base model. */
  model: string
  /** How many logprobs were compared. */
  tokens: number
  /** The largest difference between the export, loaded again, and the base model with the adapter. */
  error: number
  /** The largest difference that the adapter makes to the base model. */
  effect: number
}

function withOptions(plan: Plan, change: (instance: Instance) => Instance['options'] | false): Plan {
  const edit = (instance: Instance) => ({ ...instance, options: { ...instance.options, ...change(instance) } })
  return { ...plan, stages: plan.stages.map((stage) => ({ ...stage, instances: stage.instances.map(edit) })) }
}

/** Exports an adapter of the plan's model. `out` appears only once the plan's engine has loaded it and it agrees. */
export async function exportModel(plan: Plan, request: ExportRequest, host: Partial<Host> = {}): Promise<ExportResult> {
  const [adapter, out, merged] = [resolve(request.adapter), resolve(request.out), request.merged ?? false]
  // A starting adapter would be added on top of the merged weights.
  const basePlan = withOptions(plan, ({ id }) => id === 'engine' && { adapter: undefined })

  return createFolder(out, async (draft) => {
    const original = await withKernel(basePlan, host, async (kernel) => {
      const model = await kernel.get('model')
      const weights = await model.readAdapter(adapter)
      const learner = await kernel.get('learner')
      await request.onModel?.(model)
      const sequences = probes(model.tokenizer)
      const base = await logprobsOf(learner, sequences)
      await learner.setAdapter(weights)
      const logprobs = await logprobsOf(learner, sequences)
      if (!logprobs.every(Number.isFinite)) {
        throw new InputError(`${model.name} gives NaN or infinity with ${adapter}. Export an earlier checkpoint.`)
      }
      await (merged ? model.writeMerged(draft, weights) : model.writeAdapter(draft, weights))
      return { model: model.name, sequences, logprobs, effect: largestGap(base, logprobs) }
    })

    const reloadPlan = withOptions(
      basePlan,
      ({ id }) => merged && id === 'model' && { name: draft, revision: undefined },
    )
    const error = await withKernel(reloadPlan, host, async (kernel) => {
      const model = await kernel.get('model')
      if (!isDeepStrictEqual(probes(model.tokenizer), original.sequences)) {
        throw new Error('Loaded again, the export gives other token ids, so it was not kept.')
      }
      const learner = await kernel.get('learner')
      if (!merged) await learner.setAdapter(await model.readAdapter(draft))
      return largestGap(original.logprobs, await logprobsOf(learner, original.sequences))
    })
    if (!(error <= TOLERANCE)) {
      throw new Error(`Loaded again, the export's logprobs differ by ${error}, over ${TOLERANCE}, so it was not kept.`)
    }
    host.signal?.throwIfAborted()
    const { model, logprobs, effect } = original
    if (effect <= TOLERANCE) {
      const text = `The adapter hardly changes ${model}, so the export acts like the base model. Did the run learn?`
      host.reporter?.message({ level: 'warn', from: 'export', text })
    }
    return { adapter, out, merged, model, tokens: logprobs.length, error, effect }
  })
}

/** A run that trained all weights holds a whole model already. `out` appears once the engine has loaded the copy. */
export async function copyModel(plan: Plan, model: string, to: string, host: Partial<Host>) {
  const out = resolve(to)
  return createFolder(out, async (draft) => {
    await cp(model, draft, { recursive: true })
    const copyPlan = withOptions(plan, ({ id }) => id === 'model' && { name: draft })
    const logprobs = await withKernel(copyPlan, host, async (kernel) =>
      logprobsOf(await kernel.get('learner'), probes((await kernel.get('model')).tokenizer)),
    )
    if (logprobs.every(Number.isFinite)) return { model, out, merged: true, tokens: logprobs.length }
    throw new InputError(`${model} gives NaN or infinity. Export an earlier checkpoint.`)
  })
}
