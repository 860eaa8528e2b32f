import { type Host, quietHost } from '@rlvr/core'
import { type LoadedModel, type LoadOptions, loadModel as load } from '@rlvr/inference'
import type { Overrides } from './overrides.js'
import { planner } from './planner.js'

/** Loads a run, an adapter, an export or a model, with the prompt and the extractor of its training. */
export function loadModel(
  target: string,
  { set, ...options }: LoadOptions & Pick<Overrides, 'set'> = {},
  host?: Partial<Host>,
): Promise<LoadedModel> {
  return load(target, options, { plan: planner({ set }), host: { ...quietHost(), ...host } })
}
