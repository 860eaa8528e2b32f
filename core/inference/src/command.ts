// What the commands that load a trained model have in common.
import type { CommandContext } from '@rlvr/core'
import { type LoadOptions, loadModel } from './load.js'
import type { LoadedModel } from './model.js'

export const modelFlags = {
  '--checkpoint <which>': "best, a step or a stage, instead of the run's final weights",
  '--domain <name>': "whose prompt to use, if the run's domains had their own",
  '--model <name|dir>': 'the base model, if it is not where the adapter says',
  '--engine <name|package>': 'onnx, torch or your own',
}

/** Loads the command's first argument by `modelFlags`, and shows the progress of any download. */
export function loadFromFlags(ctx: CommandContext, options: LoadOptions = {}): Promise<LoadedModel> {
  const { checkpoint, domain, model, engine } = ctx.flags as Record<string, string | undefined>
  return loadModel(ctx.args[0]!, { checkpoint, domain, model, engine, ...options }, ctx, ['@rlvr/plugin-log'])
}
