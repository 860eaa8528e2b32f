// How a GPU is tried and timed. Its time goes by the calls and hardly by the rows, so whole steps are timed as they will run.
import type { Machine } from './audition.js'
import { batchFor, GROUP_SIZE, gpuSchedule, growsStep, LEAST_PROMPTS, type Timed } from './gpu-schedule.js'
import { type Trial, timeUpdate, tryPrompt } from './trials.js'
import { now } from './workshop.js'

const TRIAL_ROWS = 64

const secondsOf = ({ secondsPerTask, attempts }: Trial): number => secondsPerTask * attempts.length

export function onGpu(): Machine {
  /** What the run will spend again, on loading the model and on compiling. */
  let start = 0

  /** The first call of a shape also compiles it or captures a graph, so only the second gives the pace. */
  async function paceOf(size: number, time: () => Promise<number>): Promise<Timed> {
    const [first, seconds] = [await time(), await time()]
    start += Math.max(0, first - seconds)
    return { size, seconds }
  }

  return {
    explore: { tasks: 16, samples: GROUP_SIZE },

    async compare(kernel, { prompts, validation }, cap) {
      const started = now()
      const rows = validation.slice(0, TRIAL_ROWS)
      const trials = [await tryPrompt(kernel, prompts[0]!, rows, cap)]
      start += now() - started
      for (const prompt of prompts.slice(1)) trials.push(await tryPrompt(kernel, prompt, rows, cap))
      return trials
    },

    async size(kernel, { rows, model, training, validation, secondsLeft }, settled) {
      const {
        best: { prompt },
        demonstrations,
        sequences,
        maxTokens,
      } = settled
      const tried = validation.slice(0, TRIAL_ROWS)
      const evaluation = await paceOf(tried.length, async () =>
        secondsOf(await tryPrompt(kernel, prompt, tried, maxTokens)),
      )

      const length = batchFor(demonstrations.share * rows.train)
      const batch = Array.from({ length }, (_, at) => sequences[at % sequences.length]!)
      const warmUp = await paceOf(length, () => timeUpdate(kernel, batch))

      // It samples, grades and trains, so a slow verifier counts too.
      const rlStepOf = (tasks: number): Promise<Timed> =>
        paceOf(tasks, async () => {
          const trial = await tryPrompt(kernel, prompt, training.slice(0, tasks), maxTokens, GROUP_SIZE)
          return secondsOf(trial) + (await timeUpdate(kernel, trial.attempts))
        })
      let rl = await rlStepOf(LEAST_PROMPTS)
      while (growsStep(rl, rows.train, secondsLeft())) rl = await rlStepOf(2 * rl.size)

      const times = { seconds: secondsLeft(), start, evaluation, warmUp, rl }
      return gpuSchedule({ ...times, rows, demonstrations, width: model.width })
    },
  }
}
