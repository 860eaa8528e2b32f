// How many steps fit into the time that is left. Pure arithmetic, in seconds.

export interface Situation {
  /** Until the run's time limit. */
  left: number
  /** Until a limit of the stage's own. */
  stageLeft: number
  /** Since the stage's first step began. */
  stageSpent: number
  /** One step, with its share of validation. */
  step: number
  /** The evaluations that end a stage. */
  closing: number
  /** The steps that are configured and not yet made: of this stage, and of each later one. */
  stepsToCome: number[]
}

export interface Forecast {
  /** The steps that this stage can still make. */
  steps: number
  /** True if the run's limit, and nothing else, leaves no room for another step. */
  isSpent: boolean
  /** True once half of the stage's time has passed, when the pace can be trusted. */
  isLate: boolean
  /** Until the run ends. */
  seconds: number
}

/** A stage's pace says little of the next one's, so each later stage is simply left this share of the time. */
const LATER_SHARE = 0.25

export function forecast({ left, stageLeft, stageSpent, step, closing, stepsToCome }: Situation): Forecast {
  const [own = 0, ...later] = stepsToCome
  const training = left - closing * stepsToCome.length
  const available = (training + stageSpent) * (1 - LATER_SHARE) ** later.length - stageSpent
  const affordable = Math.max(0, Math.floor(available / step))
  // A stage's own limit ends it at the first step past that time.
  const steps = Math.min(own, affordable, Math.max(0, Math.ceil(stageLeft / step)))
  const wanted = later.reduce((total, count) => total + count * step + closing, steps * step + closing)
  return {
    steps,
    isSpent: own > 0 && affordable === 0,
    isLate: stageSpent >= Math.min(available, stageLeft),
    seconds: Math.max(0, Math.min(wanted, left)),
  }
}
