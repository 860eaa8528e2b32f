// How a CPU is tried and timed. Its time goes by the rows, so small batches give the pace.
import { mean, type Sequence } from '@rlvr/core'
import type { Machine } from './audition.js'
import { BATCH, schedule } from './schedule.js'
import { timeTraining, tryPrompt } from './trials.js'

/** Validation rows for each prompt. The first few give the pace, and all trials together get this share of the time. */
const TRIAL = { first: 8, most: 32, share: 0.06 }

export const onCpu = (): Machine => ({
  explore: { tasks: 8, samples: 4 },

  async compare(kernel, { prompts, validation, secondsLeft }, cap) {
    const pilot = await tryPrompt(kernel, prompts[0]!, validation.slice(0, TRIAL.first), cap)
    // A larger batch runs about twice as fast for each row.
    const affordable = Math.floor((2 * TRIAL.share * secondsLeft()) / prompts.length / pilot.secondsPerTask)
    const rows = validation.slice(0, affordable < 2 * TRIAL.first ? TRIAL.first : Math.min(affordable, TRIAL.most))
    const trials = rows.length <= TRIAL.first ? [pilot] : []
    for (const prompt of prompts.slice(trials.length)) trials.push(await tryPrompt(kernel, prompt, rows, cap))
    return trials
  },

  async size(kernel, { rows, model, secondsLeft }, { best, demonstrations, sequences }) {
    const secondsPerRow = await timeTraining(kernel, sequences, BATCH, 0.01 * secondsLeft())
    return schedule({
      seconds: secondsLeft(),
      secondsPerRow,
      secondsPerTrial: best.secondsPerTask,
      completionShare: completionShareOf(sequences),
      rows,
      demonstrations,
      width: model.width,
    })
  },
})

function completionShareOf(sequences: Sequence[]): number {
  const first = sequences[0]!.promptIds
  const shared = first.findIndex((id, at) => sequences.some(({ promptIds }) => promptIds[at] !== id))
  const completion = mean(sequences.map(({ tokens }) => tokens.length))
  return completion / (completion + mean(sequences.map(({ promptIds }) => promptIds.length)) - Math.max(0, shared))
}
