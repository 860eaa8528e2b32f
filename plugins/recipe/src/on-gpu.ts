// How a GPU is tried and timed. Its time goes by the calls and hardly by the rows, so whole steps are timed as they will run.
// The first call of a shape also compiles it or captures a graph, so only a second call gives the pace.
import type { Kernel } from '@rlvr/core'
import type { Brief, Machine, Settled } from './audition.js'
import { batchFor, GROUP_SIZE, gpuSchedule, growsStep, LEAST_PROMPTS } from './gpu-schedule.js'
import { type Trial, timeUpdate, tryPrompt } from './trials.js'
import { now } from './workshop.js'

const TRIAL_ROWS = 64

async function secondOf(time: () => Promise<number>): Promise<number> {
  await time()
  return time()
}

const secondsOf = ({ secondsPerTask, attempts }: Trial): number => secondsPerTask * attempts.length

export function onGpu(): Machine {
  /** What the run will spend again: loading the model, and compiling its sampling and its update. */
  let start = 0
  return {
    explore: { tasks: 16, samples: GROUP_SIZE },

    async compare(kernel, { prompts, validation }, cap) {
      const started = now()
      const rows = validation.slice(0, TRIAL_ROWS)
      const trials = [await tryPrompt(kernel, prompts[0]!, rows, cap)]
      await timeUpdate(kernel, trials[0]!.attempts.slice(0, GROUP_SIZE))
      start = now() - started
      for (const prompt of prompts.slice(1)) trials.push(await tryPrompt(kernel, prompt, rows, cap))
      return trials
    },

    async size(kernel, brief, settled) {
      const { rows, model, validation, secondsLeft } = brief
      const { best, demonstrations, sequences, maxTokens } = settled
      const tried = validation.slice(0, TRIAL_ROWS)
      const evaluation = await secondOf(async () => secondsOf(await tryPrompt(kernel, best.prompt, tried, maxTokens)))
      const size = batchFor(demonstrations.share * rows.train)
      const batch = Array.from({ length: size }, (_, at) => sequences[at % sequences.length]!)
      const warmUp = { size, seconds: await secondOf(() => timeUpdate(kernel, batch)) }
      const rl = await timeRl(kernel, brief, settled)
      return gpuSchedule({
        seconds: secondsLeft(),
        start,
        evaluation: { size: tried.length, seconds: evaluation },
        warmUp,
        rl,
        rows,
        demonstrations,
        width: model.width,
      })
    },
  }
}

/** Samples, grades and trains, so a slow verifier counts too. */
async function timeRl(kernel: Kernel, { training, rows, secondsLeft }: Brief, { best, maxTokens }: Settled) {
  for (let size = LEAST_PROMPTS; ; size *= 2) {
    const seconds = await secondOf(async () => {
      const trial = await tryPrompt(kernel, best.prompt, training.slice(0, size), maxTokens, GROUP_SIZE)
      return secondsOf(trial) + (await timeUpdate(kernel, trial.attempts))
    })
    if (!growsStep({ size, seconds }, rows.train, secondsLeft())) return { size, seconds }
  }
}
