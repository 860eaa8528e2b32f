// Models with random weights, which test/python/shaped_model.py writes.
import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { root } from '../../../scripts/workspace.js'
import { pythonEnvironment } from '../harness/trl.js'
import { QWEN_0_5B, QWEN_1_5B, type Shape } from '../scale/random-model.js'
import type { Options } from './options.js'

const SHAPES: Record<Exclude<Options['shape'], 'model'>, Shape> = {
  'qwen2.5-0.5b': QWEN_0_5B,
  'qwen2.5-1.5b': QWEN_1_5B,
  tiny: {
    hidden_size: 64,
    intermediate_size: 128,
    num_hidden_layers: 2,
    num_attention_heads: 4,
    num_key_value_heads: 2,
    vocab_size: 2048,
  },
}

/** The chance at each token for which the mean length is half the cap. 1.594 solves 1 - exp(-x) = x / 2. */
export const chanceOfEnding = (cap: number): number => 1 - Math.exp(-1.594 / cap)

/** Gives the name or folder of the model to use. */
export async function modelFor(python: string, options: Options, folder: string): Promise<string> {
  const { shape, replyTokens, device, threads } = options
  if (shape === 'model') return options.model
  const args = [folder, JSON.stringify(SHAPES[shape]), String(chanceOfEnding(replyTokens)), device]
  await promisify(execFile)(python, [join(root, 'test/python/shaped_model.py'), ...args], {
    env: pythonEnvironment(threads),
  })
  return folder
}
