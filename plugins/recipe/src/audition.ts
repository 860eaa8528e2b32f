// Tries the model under several prompts, and settles the prompt, the length cap and what there is to teach.
import { InputError, type Kernel, mean, type Sequence } from '@rlvr/core'
import type { Style } from './answers.js'
import { type Choice, clamp, count, percent } from './choices.js'
import type { Demonstrations } from './demonstrations.js'
import { bestTrial, examplesFrom, withExamples } from './prompts.js'
import { BATCH } from './schedule.js'
import type { Survey } from './survey.js'
import { correctIn, type Prompt, sequencesOf, type Trial, timeTraining, tryPrompt } from './trials.js'
import { planOf, tryOut, type Workshop } from './workshop.js'

interface Brief extends Survey {
  /** What is already chosen. */
  choices: Choice[]
  prompts: Prompt[]
  /** Given where a prompt may be added to these. */
  style?: Style | undefined
  secondsLeft(): number
}

interface Outcome {
  trials: Trial[]
  best: Trial
  demonstrations: Demonstrations
  maxTokens: number
  secondsPerRow: number
  completionShare: number
}

/** The cap where no row shows how long a completion should be. */
export const OPEN_CAP = 256
/** Validation rows for each prompt. The first few give the pace, and all trials together get this share of the time. */
const TRIAL = { first: 8, most: 32, share: 0.06 }
/** Training tasks, and samples of each, on which a model with nothing to imitate looks for its first successes. */
const EXPLORE = { tasks: 8, samples: 4 }

export async function audition(workshop: Workshop, brief: Brief): Promise<Outcome> {
  /** Each prompt is a stage, so that the model loads once. */
  async function withPrompts<T>(prompts: Prompt[], work: (kernel: Kernel) => Promise<T>): Promise<T> {
    const stages = prompts.map(({ name, options }) => ({ stage: name, plugins: [{ id: 'environment', options }] }))
    return tryOut(workshop, await planOf(workshop, { choices: brief.choices, stages }), work)
  }
  const { demonstrations, lastResort, model, prompts, training, validation, style } = brief
  if (demonstrations.found.length > 0) {
    const cap = capFor(lengthsOf(brief, demonstrations), 1.25)
    return withPrompts(prompts, async (kernel) =>
      settle(kernel, brief, await compare(kernel, brief, cap), demonstrations, cap),
    )
  }

  const [trials, explored] = await withPrompts(prompts, async (kernel) => {
    const trials = await compare(kernel, brief, OPEN_CAP)
    const tasks = training.slice(0, EXPLORE.tasks)
    return [trials, await tryPrompt(kernel, bestTrial(trials, false).prompt, tasks, OPEN_CAP, EXPLORE.samples)] as const
  })
  const isStuck = [...trials, explored].every(({ score }) => score === 0)
  if (isStuck && lastResort.found.length === 0) throw outOfReach([...trials, explored], model.name)
  // The model's own correct completions on training tasks can show it the way.
  const own = examplesFrom(correctIn([explored]), 1)
  const more = style && own.length > 0 ? [withExamples(style, own, "of the model's own")] : []
  const lengths = isStuck
    ? lengthsOf(brief, lastResort)
    : correctIn([...trials, explored]).map(({ tokens }) => tokens.length)
  const cap = Math.min(OPEN_CAP, lengths.length > 0 ? capFor(lengths, 2) : OPEN_CAP)
  return withPrompts([...prompts, ...more], async (kernel) => {
    const rows = validation.slice(0, trials[0]!.tasks)
    for (const prompt of more) trials.push(await tryPrompt(kernel, prompt, rows, cap))
    return settle(kernel, brief, trials, isStuck ? lastResort : demonstrations, cap)
  })
}

/** The same validation rows under each prompt. */
async function compare(kernel: Kernel, { prompts, validation, secondsLeft }: Brief, cap: number): Promise<Trial[]> {
  const pilot = await tryPrompt(kernel, prompts[0]!, validation.slice(0, TRIAL.first), cap)
  // A larger batch runs about twice as fast for each row.
  const affordable = Math.floor((2 * TRIAL.share * secondsLeft()) / prompts.length / pilot.secondsPerTask)
  const rows = validation.slice(0, affordable < 2 * TRIAL.first ? TRIAL.first : Math.min(affordable, TRIAL.most))
  const trials = rows.length <= TRIAL.first ? [pilot] : []
  for (const prompt of prompts.slice(trials.length)) trials.push(await tryPrompt(kernel, prompt, rows, cap))
  return trials
}

async function settle(
  kernel: Kernel,
  brief: Brief,
  trials: Trial[],
  demonstrations: Demonstrations,
  maxTokens: number,
): Promise<Outcome> {
  const { found } = demonstrations
  const best = bestTrial(trials, found.length > 0)
  const sampled = best.attempts.map(({ promptIds, tokens }) => ({ promptIds, tokens: tokens.slice(0, maxTokens) }))
  const sequences = (found.length > 0 ? await sequencesOf(kernel, best.prompt, found) : sampled).map(
    (one): Sequence => ({ ...one, spans: [{ start: 0, end: one.tokens.length, version: 0 }] }),
  )
  const secondsPerRow = await timeTraining(kernel, sequences, BATCH, 0.01 * brief.secondsLeft())
  return { trials, best, demonstrations, maxTokens, secondsPerRow, completionShare: completionShareOf(sequences) }
}

function completionShareOf(sequences: Sequence[]): number {
  const first = sequences[0]!.promptIds
  const shared = first.findIndex((id, at) => sequences.some(({ promptIds }) => promptIds[at] !== id))
  const completion = mean(sequences.map(({ tokens }) => tokens.length))
  return completion / (completion + mean(sequences.map(({ promptIds }) => promptIds.length)) - Math.max(0, shared))
}

const lengthsOf = ({ model }: Survey, { found }: Demonstrations): number[] =>
  found.map(({ text }) => model.lengthOf(text))

/** Room for all but the very longest. */
function capFor(lengths: number[], slack: number): number {
  const long = lengths.toSorted((a, b) => a - b)[Math.floor(0.99 * lengths.length)]!
  return clamp(8 * Math.ceil((slack * long + 4) / 8), 16, 2048)
}

function outOfReach(trials: Trial[], model: string): InputError {
  const attempts = trials.flatMap((trial) => trial.attempts)
  const prompts = new Set(trials.map(({ prompt }) => prompt)).size
  const cutOff = attempts.filter(({ stop }) => stop === 'length').length / attempts.length
  const { text, verdict } = attempts[0]!
  return new InputError(
    `${model} got none of ${count(attempts.length, 'attempt')} correct under ${count(prompts, 'prompt')} ` +
      `(${percent(cutOff)} were cut off), and no row shows a completion that the verifier accepts, so there is nothing to learn from. ` +
      `The first attempt, ${JSON.stringify(text.slice(0, 200))}, was rejected as "${verdict?.reason}".\n` +
      'Give 20 or more rows a correct answer in a column "completion", or choose a larger model with --model.',
  )
}
