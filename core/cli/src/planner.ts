import type { CommandContext, Plan } from '@rlvr/core'
import type { Overrides } from './overrides.js'
import { loadPlan, type PlanRequest } from './plan.js'
import { planRun } from './replay.js'

/** A command's `plan`. `load` gets the requests that are not for a stored run. */
export const planner =
  (flags: Overrides, load: (request: PlanRequest) => Promise<Plan> = loadPlan): CommandContext['plan'] =>
  (target, extra) => {
    if (typeof target !== 'object') return load({ config: target, ...flags, extra })
    if ('run' in target) return planRun(target, { ...flags, extra })
    const { withoutFlags, ...config } = target
    return load({ config, ...(!withoutFlags && flags), extra })
  }
