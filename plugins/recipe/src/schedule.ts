// Shares out a CPU's time between evaluation, a supervised warm-up and RL. Pure arithmetic.
import { clamp, type Recipe } from './choices.js'
import { FEW, MAX_ROUNDS, MIN_RL_STEPS, recipeOf, type Subject } from './stages.js'

export interface Facts extends Subject {
  /** What is left once the recipe is made. */
  seconds: number
  /** Seconds to train on one completion, and for the untrained model to answer one task. */
  secondsPerRow: number
  secondsPerTrial: number
  /** The completion's share of a row's tokens, less those that all prompts start with. */
  completionShare: number
  rows: Record<'train' | 'validation' | 'test', number>
}

export const BATCH = 8
const RL = { prompts: 12, groupSize: 6, validations: 4 }
/** Planned short of the limit, so that the clock seldom has to cut in and a run repeats exactly. */
export const FILL = 0.93
/**
 * Against a trial's small batch, the cost of a task in an opening evaluation. Against training on a row, that of a
 * task in a later one, and of a sampled token in RL, where a group shares its prompt and much of its completions.
 */
const COST = { opening: 0.75, evaluation: 0.75, sampled: 0.55 }
/** Past this, passes over the same demonstrations teach less than RL does. */
const EPOCHS = 3
const MIN_WARM_UP_STEPS = 30
/** Where under `FEW` of the rows show a completion, the warm-up gets at most this share of the training time. */
export const WARM_UP_SHARE = 0.4

/** The steps that make `EPOCHS` passes over the demonstrations. */
export const wantedWarmUp = (shown: number, batch: number): number =>
  Math.min(Math.max(MIN_WARM_UP_STEPS, Math.ceil((EPOCHS * shown) / batch)), 2 * shown)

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
  const rlStep = RL.prompts * group * secondsPerRow * (shown === 0 ? MAX_ROUNDS : 1)
  const rlStepsIn = (time: number): number => Math.floor((time - RL.validations * validation) / rlStep)
  const warmUpStepsIn = (time: number): number => Math.max(1, Math.floor((time - 2 * validation) / warmUpStep))
  const sizes = { tests, validations, shown, batch: BATCH, rlShape: RL }
  if (shown === 0) return recipeOf(facts, { ...sizes, warmUp: 0, rl: Math.max(1, rlStepsIn(training)) })

  const wanted = wantedWarmUp(shown, BATCH)
  const limited = Math.min(wanted, warmUpStepsIn(demonstrations.share < FEW ? WARM_UP_SHARE * training : training))
  // A second stage brings a test and a first validation of its own.
  const rl = rlStepsIn(training - limited * warmUpStep - 3 * validation - test)
  const steps =
    rl >= MIN_RL_STEPS ? { warmUp: limited, rl } : { warmUp: Math.min(2 * wanted, warmUpStepsIn(training)), rl: 0 }
  return recipeOf(facts, { ...sizes, ...steps })
}
