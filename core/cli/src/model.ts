import { type CommandContext, type Host, quietHost } from '@rlvr/core'
import { type LoadedModel, type LoadOptions, loadModel as load } from '@rlvr/inference'
import type { Overrides } from './overrides.js'
import { loadPlan } from './plan.js'
import { planRun } from './replay.js'

/** Loads a run, an adapter, an export or a model, with the prompt and the extractor of its training. */
export function loadModel(
  target: string,
  { set, ...options }: LoadOptions & Pick<Overrides, 'set'> = {},
  host?: Partial<Host>,
): Promise<LoadedModel> {
  const plan: CommandContext['plan'] = (config, extra) =>
    typeof config === 'object' && 'run' in config ? planRun(config, { set, extra }) : loadPlan({ config, set, extra })
  return load(target, options, { plan, host: { ...quietHost(), ...host } })
}
