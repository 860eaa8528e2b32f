// Sizes a run for a GPU, where the rows run out before the time does. Pure arithmetic.
import { clamp, type Recipe } from './choices.js'
import { BATCH, type Facts, FILL, WARM_UP_SHARE, wantedWarmUp } from './schedule.js'
import { FEW, MAX_ROUNDS, MIN_RL_STEPS, recipeOf } from './stages.js'

/** A batch of so many tasks, and its time. */
export interface Timed {
  size: number
  seconds: number
}

export interface GpuFacts extends Pick<Facts, 'seconds' | 'rows' | 'demonstrations' | 'width'> {
  /** Seconds that the engine took to open and to compile. */
  start: number
  evaluation: Timed
  warmUp: Timed
  rl: Timed
}

export const GROUP_SIZE = 8
export const LEAST_PROMPTS = 8
/** For both stages. The learning rates were measured on 8 to 12 tasks a step, and stay as they are. */
const MOST_PROMPTS = 32
/** A larger batch is nearly free, but it must leave this many steps. */
const STEPS = { warmUp: 200, rl: 60, rlPerPass: 16 }
/** Passes of RL over the rows. Past these, it learns the rows and not the task. */
const RL_PASSES = { unseen: 8, taught: 4 }
const RL_VALIDATIONS = 8
/** What a step costs beyond what was timed: measuring its KL, its hooks, and writing it down. */
const OVERHEAD = 1.25

export function batchFor(shown: number): number {
  const most = (wantedWarmUp(shown, BATCH) * BATCH) / STEPS.warmUp
  return clamp(2 ** Math.floor(Math.log2(most)), BATCH, MOST_PROMPTS)
}

/** Whether an RL step should have twice the tasks, even if that doubles its time. */
export const growsStep = ({ size, seconds }: Timed, rows: number, secondsLeft: number): boolean =>
  2 * size <= Math.min(MOST_PROMPTS, rows / STEPS.rlPerPass) && 2 * seconds * STEPS.rl <= secondsLeft

export function gpuSchedule(facts: GpuFacts): Recipe {
  const { start, evaluation, warmUp, rl, rows, demonstrations } = facts
  // A second start finds what the first one compiled, and should it not, the time limit ends the run early.
  const seconds = FILL * facts.seconds - Math.min(start, facts.seconds / 3)
  // An evaluation begins with a small batch of its own.
  const timeFor = (tasks: number): number => evaluation.seconds * (1 + tasks / evaluation.size)
  const tasksIn = (time: number): number => Math.floor(evaluation.size * (time / evaluation.seconds - 1))
  const tests = Math.min(rows.test, Math.max(evaluation.size, tasksIn((0.2 * seconds) / 3)))
  const validations = Math.min(
    rows.validation,
    Math.max(evaluation.size, tasksIn((0.15 * seconds) / (RL_VALIDATIONS + 4))),
  )
  const [test, validation] = [timeFor(tests), timeFor(validations)]
  const training = seconds - 2 * test

  const shown = Math.round(demonstrations.share * rows.train)
  const isTaught = demonstrations.share >= FEW
  const warmUpStep = OVERHEAD * warmUp.seconds
  const rlStep = OVERHEAD * rl.seconds * (shown === 0 ? MAX_ROUNDS : 1)
  const enough = Math.ceil((RL_PASSES[isTaught ? 'taught' : 'unseen'] * rows.train) / rl.size)
  const rlStepsIn = (time: number): number => Math.floor((time - (RL_VALIDATIONS + 1) * validation) / rlStep)
  const warmUpStepsIn = (time: number): number =>
    Math.min(wantedWarmUp(shown, warmUp.size), Math.max(1, Math.floor((time - 3 * validation) / warmUpStep)))

  const limited = warmUpStepsIn(isTaught ? training : WARM_UP_SHARE * training)
  const fitting = rlStepsIn(shown === 0 ? training : training - limited * warmUpStep - 3 * validation - test)
  const steps =
    shown === 0 || fitting >= MIN_RL_STEPS
      ? { warmUp: limited, rl: clamp(fitting, 1, enough) }
      : { warmUp: warmUpStepsIn(training), rl: 0 }
  const passes = ((enough * rl.size) / rows.train).toFixed(0)
  const reason = fitting < enough ? undefined : `${passes} passes over the rows. More would fit, but would overfit.`
  const rlShape = { prompts: rl.size, groupSize: GROUP_SIZE, validations: RL_VALIDATIONS, reason }
  return recipeOf(facts, { tests, validations, shown, ...steps, batch: warmUp.size, rlShape })
}
