import { type Host, type RunResult, runPlan } from '@rlvr/core'
import { loadPlan, type PlanRequest } from './plan.js'
import { planTraining, type TrainRequest } from './training.js'

export * from '@rlvr/core'
export * from '@rlvr/core/helpers'
export type { Chunk, GenerateOptions, Generation, Input, LoadedModel, LoadOptions } from '@rlvr/inference'
export type * from './built-ins.js'
export { loadModel } from './model.js'
export { loadPlan, type PlanRequest, type TrainRequest }

/** What `rlvr train` does. */
export const train = async (request: TrainRequest, host?: Partial<Host>): Promise<RunResult> =>
  runPlan(await planTraining(request, host, true), host)
