// Shares out the time between evaluation, a supervised warm-up and RL. Pure arithmetic.
import { type Choice, clamp, count, type Recipe } from './choices.js'
import { type Demonstrations, verifiedFrom } from './demonstrations.js'

export interface Facts {
  /** What is left once the recipe is made. */
  seconds: number
  /** Seconds to train on one completion, and for the untrained model to answer one task. */
  secondsPerRow: number
  secondsPerTrial: number
  /** The completion's share of a row's tokens, less those that all prompts start with. */
  completionShare: number
  rows: Record<'train' | 'validation' | 'test', number>
  demonstrations: Pick<Demonstrations, 'sources' | 'share'>
  /** The model's hidden size. */
  width: number
}

export const BATCH = 8
const RL = { prompts: 12, groupSize: 6, maxRounds: 2, minSteps: 6, validations: 4 }
/**
 * KL per completion and step. A step follows the noise of its few groups as well as their signal. Rows that the warm-up
 * never saw have signal enough for long steps, and on rows that it has taught, long steps only undo it.
 */
const MAX_KL = { unseen: 0.05, taught: 0.005 }
/** Planned short of the limit, so that the clock seldom has to cut in and a run repeats exactly. */
const FILL = 0.93
/**
 * Against a trial's small batch, the cost of a task in an opening evaluation. Against training on a row, that of a
 * task in a later one, and of a sampled token in RL, where a group shares its prompt and much of its completions.
 */
const COST = { opening: 0.75, evaluation: 0.75, sampled: 0.55 }
/** Past this, passes over the same demonstrations teach less than RL does. */
const EPOCHS = 3
const MIN_WARM_UP_STEPS = 30
/** Where under `FEW` of the rows show a completion, the warm-up gets at most this share of the training time. */
const FEW = 0.5
const WARM_UP_SHARE = 0.4

const SOURCE_NAMES = {
  completion: 'a completion',
  calculation: 'arithmetic that leads to the answer',
  reference: 'the answer',
}

/** LoRA's best rate falls with the model's width. */
const rateFor = (width: number, atWidth576: number): number =>
  Number(((atWidth576 * 576) / Math.max(576, width)).toPrecision(2))

const warmupFor = (steps: number): number => Math.min(5, Math.ceil(steps / 6))

export function schedule(facts: Facts): Recipe {
  const { seconds, secondsPerRow, secondsPerTrial, completionShare, rows, demonstrations } = facts
  const secondsPerOpening = COST.opening * secondsPerTrial
  const perTask = COST.evaluation * secondsPerRow
  const affordable = (share: number, later: number): number =>
    Math.floor((share * seconds) / (secondsPerOpening + later * perTask))
  const tests = Math.min(
    rows.test,
    Math.max(clamp(affordable(0.2, 1), 20, 200), Math.min(affordable(0.1, 2), rows.test)),
  )
  const validations = Math.min(rows.validation, clamp(affordable(0.08, 2), 24, 200))
  const [test, validation] = [tests * perTask, validations * perTask]
  const training = FILL * seconds - (tests + validations) * secondsPerOpening - test

  const shown = Math.round(demonstrations.share * rows.train)
  const warmUpStep = BATCH * secondsPerRow
  const group = 1 - completionShare + COST.sampled * RL.groupSize * completionShare
  const rlStep = RL.prompts * group * secondsPerRow * (shown === 0 ? RL.maxRounds : 1)
  const rlStepsIn = (time: number): number => Math.floor((time - RL.validations * validation) / rlStep)
  const warmUpStepsIn = (time: number): number => Math.max(1, Math.floor((time - 2 * validation) / warmUpStep))
  if (shown === 0)
    return recipeOf(facts, { tests, validations, shown, warmUp: 0, rl: Math.max(1, rlStepsIn(training)) })

  const wanted = Math.min(Math.max(MIN_WARM_UP_STEPS, Math.ceil((EPOCHS * shown) / BATCH)), 2 * shown)
  const limited = Math.min(wanted, warmUpStepsIn(demonstrations.share < FEW ? WARM_UP_SHARE * training : training))
  // A second stage brings a test and a first validation of its own.
  const rl = rlStepsIn(training - limited * warmUpStep - 3 * validation - test)
  const steps =
    rl >= RL.minSteps ? { warmUp: limited, rl } : { warmUp: Math.min(2 * wanted, warmUpStepsIn(training)), rl: 0 }
  return recipeOf(facts, { tests, validations, shown, ...steps })
}

type Sizes = Record<'tests' | 'validations' | 'shown' | 'warmUp' | 'rl', number>

function recipeOf(facts: Facts, sizes: Sizes): Recipe {
  const choices: Choice[] = [
    {
      id: 'eval',
      options: { tasks: sizes.tests, validationTasks: sizes.validations, keepBest: true },
      reason: 'Each stage hands over its best weights by validation, its starting ones included.',
    },
    { id: 'store', options: { klShare: 0 }, reason: 'Each RL step measures its own KL.' },
    { id: 'checkpoint', options: { every: 200 }, reason: 'Steps are short, so checkpoints go by the clock.' },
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
  reason: `Validation comes at the start and up to ${times} more times.`,
})

function warmUpStage(
  { demonstrations: { sources }, width }: Facts,
  { shown, warmUp: steps, rl }: Sizes,
): (string | Choice)[] {
  const passes = ((steps * BATCH) / shown).toFixed(1)
  const alone = rl > 0 ? '' : ' They teach faster than RL, so they get all of the time.'
  return [
    '@rlvr/plugin-sft',
    {
      ...verifiedFrom(sources),
      reason: `About ${count(shown, 'row')} show ${sources.map((source) => SOURCE_NAMES[source]).join(' or ')}, in a form that the verifier accepts.`,
    },
    { id: 'run', options: { steps, prompts: BATCH }, reason: `${passes} supervised passes over those rows.${alone}` },
    {
      id: 'optimizer',
      options: { learningRate: rateFor(width, 1.5e-3), warmup: warmupFor(steps), schedule: 'linear' },
      reason: "LoRA's usual supervised rate for a model of this width, falling to 0.",
    },
    validating(steps, 2),
  ]
}

/** With no warm-up, successes are rare, and both of these spend more on the tasks that have few. */
const COLD: Choice[] = [
  {
    id: 'sampling',
    use: '@rlvr/plugin-grpo#adaptiveSampling',
    options: { maxRounds: RL.maxRounds },
    reason: 'A task with no correct completion yet gets more samples.',
  },
  { id: 'advantage', options: { method: 'maxrl' }, reason: 'MaxRL learns most from the tasks that are seldom solved.' },
]
const WARM: Choice[] = [
  {
    id: 'advantage',
    options: { method: 'dr-grpo' },
    reason: 'It does not inflate the noise of a group that nearly ties.',
  },
]

function rlStage({ width, demonstrations }: Facts, { warmUp, rl: steps }: Sizes): Choice[] {
  const { prompts, groupSize } = RL
  const maxKl = demonstrations.share < FEW ? MAX_KL.unseen : MAX_KL.taught
  return [
    { id: 'run', options: { steps, prompts, groupSize }, reason: 'As many steps as fit into the time that is left.' },
    ...(warmUp > 0 ? WARM : COLD),
    {
      id: 'loss',
      options: { method: 'dapo' },
      reason: "Every token counts the same, whatever its completion's length.",
    },
    {
      id: 'optimizer',
      options: { learningRate: rateFor(width, 5e-4), maxKl, warmup: warmupFor(steps), schedule: 'linear', floor: 0.2 },
      reason: 'Each step is shortened to a set KL, so the rate needs no tuning.',
    },
    validating(steps, RL.validations, { stop: { target: 1 } }),
  ]
}
