import { InputError } from '@rlvr/core'
import { choice, choices, count, engineFlags, shapeFlags, type Values } from '../harness/flags.js'
import { checkMicroBatch, GENERATIONS, trlFlags } from '../harness/trl.js'

export const flags = {
  repeats: count(3, 'timed steps, after one to warm up'),
  engine: choice(['onnx', 'torch', 'none'], "our engine, or none for TRL's side alone"),
  device: choice(['cpu', 'cuda'], 'where both sides compute'),
  dtype: choice(['float32', 'bfloat16'], "PyTorch's precision, on both sides"),
  ...engineFlags,
  shape: choice(['model', 'qwen2.5-0.5b', 'qwen2.5-1.5b', 'tiny'], 'random weights of this shape, in place of --model'),
  ...shapeFlags,
  lengths: choice(['equal', 'uneven'], 'whether all replies run to --reply-tokens, or may end before'),
  generation: choices([...GENERATIONS, 'none'], 'how TRL generates, or none for our side alone'),
  timeout: count(undefined, 'seconds that TRL may take to load or to make a step (default: 120 on cuda)'),
  ...trlFlags,
}

export type Options = Values<typeof flags>

export function checkOptions({ engine, device, dtype, generation, prompts, groupSize, microBatch }: Options): void {
  if (groupSize < 2) throw new InputError('--group-size must be 2 or more, or every group would be tied.')
  if (engine === 'onnx' && (device !== 'cpu' || dtype !== 'float32')) {
    throw new InputError('The onnx engine computes on the CPU, in its --precision. Add --engine torch.')
  }
  if (generation.includes('none') && (generation.length > 1 || engine === 'none')) {
    throw new InputError('--generation none runs our side alone, so give an engine and no other --generation.')
  }
  if (generation.includes('continuous-flash') && dtype !== 'bfloat16') {
    throw new InputError('--generation continuous-flash needs --dtype bfloat16.')
  }
  checkMicroBatch(microBatch ?? 1, prompts * groupSize)
}
