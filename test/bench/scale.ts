// How time and memory grow with the batch and the reply length, and the memory that larger models take.
import { InputError, sum } from '@rlvr/core'
import { openModel } from '@rlvr/plugin-model-hf'
import { flopOf, type StepShape } from './harness/arithmetic.js'
import { choice, count, engineFlags, engineSettings, shapeFlags, type Values } from './harness/flags.js'
import { type Check, check, tightest } from './harness/limits.js'
import type { BenchResult } from './harness/main.js'
import { median, say } from './harness/measure.js'
import { inScratch } from './harness/scratch.js'
import { LORA, randomPrompts, runWorkload } from './harness/workload.js'
import { QWEN_0_5B, QWEN_1_5B, type Shape, writeRandomModel } from './scale/random-model.js'

export const flags = {
  part: choice(['all', 'batch', 'length', '0.5b', '1.5b'], 'what to measure'),
  repeats: count(3, 'timed steps at the small size, after one to warm up'),
  ...shapeFlags,
  prompts: count(1, 'prompts in the small step'),
  longReplies: count(4, "replies in a larger model's step"),
  longTokens: count(512, 'tokens in each of those'),
  ...engineFlags,
}

type Options = Values<typeof flags>

const FACTOR = 10
const GB = 1e9
const LARGER: Record<string, { shape: Shape; limit: number }> = {
  '0.5b': { shape: QWEN_0_5B, limit: 4 },
  '1.5b': { shape: QWEN_1_5B, limit: 6 },
}

interface Measured extends StepShape {
  seconds: number
  tflop: number
  peakGB: number
  /** The peak less the weights, which would flatter any growth. */
  workingGB: number
}

/** Each size has a fresh engine, so that the peak is its own. With more than one step, the first is a warm-up. */
async function measure(name: string, shape: StepShape, steps: number, options: Options): Promise<Measured> {
  const model = await openModel(name)
  const prompts = randomPrompts(model.tokenizer, shape, steps)
  const taken = await runWorkload({
    model: name,
    engine: 'onnx',
    set: engineSettings(options),
    shape,
    prompts,
  })
  const seconds = median(taken.slice(steps > 1 ? 1 : 0).map(({ seconds }) => seconds))
  const { forward, backward } = flopOf(model.config, shape, LORA.rank)
  const parameters = sum(Object.values(await model.weights()).map(({ shape }) => shape.reduce((a, b) => a * b, 1)))
  // In int8 the embedding is held in fp32 too.
  const weights =
    options.precision === 'fp32'
      ? 4 * parameters
      : parameters + 4 * model.tokenizer.size * Number(model.config.hidden_size)
  const peakGB = Math.max(...taken.map(({ peakBytes }) => peakBytes)) / GB
  say(
    `${shape.prompts} × ${shape.groupSize} replies of ${shape.replyTokens}: ${seconds.toFixed(1)} s, ${peakGB.toFixed(2)} GB`,
  )
  return { ...shape, seconds, tflop: (forward + backward) / 1e12, peakGB, workingGB: peakGB - weights / GB }
}

export default async function scale(options: Options): Promise<BenchResult> {
  const { part, prompts, promptTokens, groupSize, replyTokens } = options
  if (Math.min(groupSize, options.longReplies) < 2) {
    throw new InputError('--group-size and --long-replies must be 2 or more, or every group would be tied.')
  }
  const wanted = <T>(parts: Record<string, T>): [string, T][] =>
    Object.entries(parts).filter(([name]) => part === 'all' || part === name)
  const steps: Record<string, Measured> = {}
  const checks: Record<string, Check> = {}

  const base = { prompts, promptTokens, groupSize, replyTokens }
  const grown = {
    batch: { ...base, prompts: FACTOR * prompts },
    length: { ...base, replyTokens: FACTOR * replyTokens },
  }
  for (const [name, shape] of wanted(grown)) {
    steps.small ??= await measure(options.model, base, 1 + options.repeats, options)
    const [small, large] = [steps.small, await measure(options.model, shape, 2, options)]
    steps[name] = large
    checks[`${name}: growth of time`] = check(large.seconds / small.seconds, large.tflop / small.tflop)
    checks[`${name}: growth of memory`] = check(large.workingGB / small.workingGB, large.tflop / small.tflop)
  }

  const long = { prompts: 1, promptTokens, groupSize: options.longReplies, replyTokens: options.longTokens }
  for (const [name, { shape, limit }] of wanted(LARGER)) {
    const step = await inScratch((folder) => {
      say(`Writing a random model of Qwen2.5-${name.toUpperCase()}'s shape`)
      writeRandomModel(folder, shape)
      return measure(folder, long, 1, options)
    })
    steps[name] = step
    checks[`${name}: peak GB`] = check(step.peakGB, limit)
  }
  return { model: options.model, precision: options.precision, threads: options.threads, steps, ...tightest(checks) }
}
