// How much longer a step takes while another program keeps a core busy.
import { type ChildProcess, spawn } from 'node:child_process'
import { openModel } from '@rlvr/plugin-model-hf'
import { count, engineFlags, engineSettings, shapeFlags, type Values } from './harness/flags.js'
import { check, tightest } from './harness/limits.js'
import type { BenchResult } from './harness/main.js'
import { median, say } from './harness/measure.js'
import { randomPrompts, runWorkload } from './harness/workload.js'

export const flags = {
  repeats: count(3, 'timed steps of each kind, after one to warm up'),
  ...shapeFlags,
  ...engineFlags,
}

/** For one of two cores. A fair share would be 1.5. */
const LIMIT = 1.7
/** It ends with the benchmark, however that ends. */
const BUSY_LOOP = 'const { ppid } = process; while (process.ppid === ppid) for (let i = 0; i < 1e8; i++);'

export default async function busy(options: Values<typeof flags>): Promise<BenchResult> {
  const { model, precision, threads } = options
  const seconds = { quiet: [] as number[], busy: [] as number[] }
  let [rival, made]: [ChildProcess | undefined, number] = [undefined, 0]
  await runWorkload({
    model,
    engine: 'onnx',
    set: engineSettings(options),
    shape: options,
    prompts: randomPrompts((await openModel(model)).tokenizer, options, 1 + 2 * options.repeats),
    afterStep(step) {
      const kind = rival ? 'busy' : 'quiet'
      say(`${made === 0 ? 'warm-up' : kind}: ${step.seconds.toFixed(2)} s`)
      if (made++ > 0) seconds[kind].push(step.seconds)
      rival?.kill()
      rival = rival ? undefined : spawn(process.execPath, ['-e', BUSY_LOOP], { stdio: 'ignore' })
    },
  }).finally(() => rival?.kill())
  const slowdown = median(seconds.busy) / median(seconds.quiet)
  return { job: { model, precision, threads }, seconds, ...tightest({ slowdown: check(slowdown, LIMIT) }) }
}
