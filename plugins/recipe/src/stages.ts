// The entries of a recipe's stages, once their sizes are known.
import { type Choice, count, type Recipe } from './choices.js'
import { type Demonstrations, verifiedFrom } from './demonstrations.js'

export interface Subject {
  demonstrations: Pick<Demonstrations, 'sources' | 'share'>
  /** The model's hidden size. */
  width: number
}

export interface Sizes {
  /** Tasks of each test and of each validation. */
  tests: number
  validations: number
  /** Rows with a demonstration, and those of a warm-up step. */
  shown: number
  batch: number
  /** Steps of each stage. */
  warmUp: number
  rl: number
  /** `reason` is given where something other than the time sets the steps. */
  rlShape: { prompts: number; groupSize: number; validations: number; reason?: string | undefined }
}

/** Under this share of rows with a demonstration, most rows are new to RL. */
export const FEW = 0.5
export const MAX_ROUNDS = 2
export const MIN_RL_STEPS = 6
/**
 * KL per completion and step. A step follows the noise of its few groups as well as their signal. Rows that the warm-up
 * never saw have signal enough for long steps, and on rows that it has taught, long steps only undo it.
 */
const MAX_KL = { unseen: 0.05, taught: 0.005 }

const SOURCE_NAMES = {
  completion: 'a completion',
  calculation: 'arithmetic that leads to the answer',
  reference: 'the answer',
}

/** LoRA's best rate falls with the model's width. */
const rateFor = (width: number, atWidth576: number): number =>
  Number(((atWidth576 * 576) / Math.max(576, width)).toPrecision(2))

const warmupFor = (steps: number): number => Math.min(5, Math.ceil(steps / 6))

export function recipeOf(facts: Subject, sizes: Sizes): Recipe {
  const choices: Choice[] = [
    {
      id: 'eval',
      options: { tasks: sizes.tests, validationTasks: sizes.validations, keepBest: true },
      reason: 'Each stage ends with the weights that were best on validation, which may be its starting weights.',
    },
    { id: 'store', options: { klShare: 0 }, reason: 'Each RL step measures its own KL.' },
    { id: 'checkpoint', options: { every: 200 }, reason: 'Steps are short, so checkpoints are saved by time.' },
  ]
  const stages = [
    ...(sizes.warmUp > 0 ? [{ stage: 'warm-up', plugins: warmUpStage(facts, sizes) }] : []),
    ...(sizes.rl > 0 ? [{ stage: 'rl', plugins: rlStage(facts, sizes) }] : []),
  ]
  return { choices, stages }
}

const validating = (steps: number, times: number, more?: object): Choice => ({
  id: 'eval',
  options: { every: Math.ceil(steps / times), ...more },
  reason: `Validation runs at the start and up to ${times} more times.`,
})

function warmUpStage(
  { demonstrations: { sources }, width }: Subject,
  { shown, batch, warmUp: steps, rl }: Sizes,
): (string | Choice)[] {
  const passes = ((steps * batch) / shown).toFixed(1)
  const alone = rl > 0 ? '' : ' Supervised training on them is faster than RL, so it gets all of the time.'
  return [
    '@rlvr/plugin-sft',
    {
      ...verifiedFrom(sources),
      reason: `About ${count(shown, 'row')} show ${sources.map((source) => SOURCE_NAMES[source]).join(' or ')}, in a form that the verifier accepts.`,
    },
    { id: 'run', options: { steps, prompts: batch }, reason: `${passes} supervised passes over those rows.${alone}` },
    {
      id: 'optimizer',
      options: { learningRate: rateFor(width, 1.5e-3), warmup: warmupFor(steps), schedule: 'linear' },
      reason: 'The usual supervised LoRA learning rate for a model of this width, decaying to 0.',
    },
    validating(steps, 2),
  ]
}

/** With no warm-up, successes are rare, and both of these spend more on the tasks that have few. */
const COLD: Choice[] = [
  {
    id: 'sampling',
    use: '@rlvr/plugin-grpo#adaptiveSampling',
    options: { maxRounds: MAX_ROUNDS },
    reason: 'A task with no correct completion yet is sampled again.',
  },
  { id: 'advantage', options: { method: 'maxrl' }, reason: 'MaxRL learns most from the tasks that are seldom solved.' },
]
const WARM: Choice[] = [
  {
    id: 'advantage',
    options: { method: 'dr-grpo' },
    reason: 'It does not amplify noise in a group whose rewards are nearly equal.',
  },
]

function rlStage({ width, demonstrations }: Subject, { warmUp, rl: steps, rlShape }: Sizes): Choice[] {
  const { prompts, groupSize, validations, reason = 'As many steps as fit into the time that is left.' } = rlShape
  const maxKl = demonstrations.share < FEW ? MAX_KL.unseen : MAX_KL.taught
  return [
    { id: 'run', options: { steps, prompts, groupSize }, reason },
    ...(warmUp > 0 ? WARM : COLD),
    {
      id: 'loss',
      options: { method: 'dapo' },
      reason: "Every token counts the same, whatever its completion's length.",
    },
    {
      id: 'optimizer',
      options: { learningRate: rateFor(width, 5e-4), maxKl, warmup: warmupFor(steps), schedule: 'linear', floor: 0.2 },
      reason: 'Each update is scaled down to a fixed KL, so the learning rate needs no tuning.',
    },
    validating(steps, validations, { stop: { target: 1 } }),
  ]
}
