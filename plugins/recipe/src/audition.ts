// Tries the model under several prompts, and settles the prompt, the length cap and what there is to teach.
import { InputError, type Kernel, type Sequence, sequenceOf } from '@rlvr/core'
import type { Style } from './answers.js'
import { type Choice, clamp, count, percent, type Recipe } from './choices.js'
import type { Demonstrations } from './demonstrations.js'
import { bestTrial, examplesFrom, promptChoice, withExamples } from './prompts.js'
import type { Survey } from './survey.js'
import { correctIn, NO_RECIPE, type Prompt, sequencesOf, type Trial, tryPrompt } from './trials.js'
import { planOf, tryOut, type Workshop } from './workshop.js'

export interface Brief extends Survey {
  /** What is already chosen. */
  choices: Choice[]
  prompts: Prompt[]
  /** Given where a prompt may be added to these. */
  style?: Style | undefined
  secondsLeft(): number
}

export interface Settled {
  best: Trial
  demonstrations: Demonstrations
  maxTokens: number
  /** Like those that the first stage will train on. */
  sequences: Sequence[]
}

/** What differs between a CPU and a GPU. */
export interface Machine {
  /** Training tasks, and samples of each, on which a model with nothing to imitate looks for its first successes. */
  explore: { tasks: number; samples: number }
  /** The same validation rows under each prompt. */
  compare(kernel: Kernel, brief: Brief, cap: number): Promise<Trial[]>
  /** Measures the pace, and gives the stages. */
  size(kernel: Kernel, brief: Brief, settled: Settled): Promise<Recipe>
}

/** The cap where no row shows how long a completion should be. */
const OPEN_CAP = 256

/** Completes the brief's choices to a whole recipe. */
export async function audition(workshop: Workshop, brief: Brief, machine: Machine): Promise<Recipe> {
  const { choices, lastResort, model, prompts, training, validation, style } = brief
  /** Each prompt is a stage, so that the model loads once. */
  const planFor = (prompts: Prompt[]) =>
    planOf(workshop, {
      choices,
      stages: prompts.map(({ name, options }) => ({ stage: name, plugins: [{ id: 'environment', options }] })),
    })

  return tryOut(workshop, await planFor(prompts), async (kernel) => {
    if (brief.demonstrations.found.length > 0) {
      const cap = capFor(lengthsOf(brief, brief.demonstrations), 1.25)
      return settle(kernel, await machine.compare(kernel, brief, cap), brief.demonstrations, cap)
    }
    const trials = await machine.compare(kernel, brief, OPEN_CAP)
    const { tasks, samples } = machine.explore
    const explored = await tryPrompt(
      kernel,
      bestTrial(trials, false).prompt,
      training.slice(0, tasks),
      OPEN_CAP,
      samples,
    )
    const isStuck = [...trials, explored].every(({ score }) => score === 0)
    if (isStuck && lastResort.found.length === 0) throw outOfReach([...trials, explored], model.name)
    const lengths = isStuck
      ? lengthsOf(brief, lastResort)
      : correctIn([...trials, explored]).map(({ tokens }) => tokens.length)
    const cap = Math.min(OPEN_CAP, lengths.length > 0 ? capFor(lengths, 2) : OPEN_CAP)
    // The model's own correct completions on training tasks can show it the way.
    const own = examplesFrom(correctIn([explored]), 1)
    if (style && own.length > 0) {
      const prompt = withExamples(style, own, "of the model's own")
      kernel.plan.stages.push(...(await planFor([prompt])).stages)
      trials.push(await tryPrompt(kernel, prompt, validation.slice(0, trials[0]!.tasks), cap))
    }
    return settle(kernel, trials, isStuck ? lastResort : brief.demonstrations, cap)
  })

  async function settle(
    kernel: Kernel,
    trials: Trial[],
    demonstrations: Demonstrations,
    maxTokens: number,
  ): Promise<Recipe> {
    const { found } = demonstrations
    const best = bestTrial(trials, found.length > 0)
    const sampled = best.attempts.map(({ promptIds, tokens }) => sequenceOf(promptIds, tokens.slice(0, maxTokens)))
    const sequences = found.length > 0 ? await sequencesOf(kernel, best.prompt, found) : sampled
    const sized = await machine.size(kernel, brief, { best, demonstrations, maxTokens, sequences })
    const reason =
      maxTokens === OPEN_CAP ? 'This leaves room for a long completion.' : 'Correct completions fit well within this.'
    const cap = { id: 'run', options: { maxTokens }, reason }
    return { ...sized, choices: [...choices, promptChoice(best, trials), cap, ...sized.choices] }
  }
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
      `(${percent(cutOff)} were truncated), and no row shows a completion that the verifier accepts, so there is nothing to learn from. ` +
      `The first attempt, ${JSON.stringify(text.slice(0, 200))}, was rejected as "${verdict?.reason}".\n` +
      'Give 20 or more rows a correct answer in a column "completion", or choose a larger model with --model.',
    { code: NO_RECIPE },
  )
}
