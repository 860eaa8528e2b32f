// How a plugin reaches the folder and the clock of the run that it is part of.
import type { Evaluation, Observe } from '@rlvr/contracts'
import type { RunSummary, StepMetrics, StoredEvaluation } from './records.js'

export interface Store {
  /** The run folder, absolute. It is locked while the run lasts, and a plugin may keep files of its own in it. */
  readonly folder: string
  /** The evaluations so far, oldest first, with those from before a resume. */
  evaluations(split: Evaluation['split']): Promise<StoredEvaluation[]>
}

/** The run's time: how much is left, and how many steps fit. Evaluation tells it what it needs. */
export interface Budget {
  /** The steps that the current stage will make: as configured, or fewer once time is running short. */
  steps(): number
  /** Until the run ends, by the pace so far. Undefined before the first step. */
  secondsLeft(): number | undefined
  /** The longest that an evaluation may take now. Infinite without a time limit. */
  allowance(moment: 'opening' | 'closing'): number
  /** Declares the current stage's evaluations, in episodes, and any time limit that the stage has of its own. */
  expect(work: { perStep: number; closing: number; secondsLeft(): number }): void
  /** Reports an evaluation, whose pace then stands for those to come. */
  evaluated(episodes: number, seconds: number): void
}

declare module '@rlvr/contracts' {
  interface Services {
    store: Store
    budget: Budget
  }
  interface Hooks {
    /**
     * The store has written a step's metrics.
     * @example ({ accuracy }) => ctx.log.info(`${accuracy}`)
     */
    metrics: Observe<StepMetrics>
    /**
     * The run has ended, and its folder is complete.
     * @example ({ folder }) => ctx.log.info(folder)
     */
    summary: Observe<RunSummary>
  }
}
