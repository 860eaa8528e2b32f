// What a run folder holds.
import type { Evaluation, PlanSource, RunResult, ScoredEpisode, Task } from '@rlvr/contracts'
import type { PlanDescription } from './describe.js'

/** A file or folder that an option names. */
export interface Input {
  path: string
  /** Of a data set's file: a hash of its size and of both its ends. */
  digest?: string
}

/** config.json: what made the run. */
export interface RunConfig extends PlanDescription {
  created: string
  cwd: string
  /** Without secrets, which must be given again. Absent for a config that exists only in memory. */
  source?: PlanSource
  /** For each stage, the files and folders that its options name, by option. */
  inputs: Record<string, Input>[]
  /** The ids and options that their plugins say may differ on resume. */
  mayChange?: string[]
}

type Figure =
  | ('accuracy' | 'reward' | 'usefulGroups' | 'mixedGroups' | 'unscorable' | 'cutOff')
  | ('episodes' | 'tokens' | 'length' | 'lengthMax' | 'entropy' | 'tokensPerSecond')
  | ('loss' | 'gradNorm' | 'kl' | 'clipShare' | 'samplerGap' | 'updates' | 'seconds')

/** A line of metrics.jsonl. Null stands for a figure that the step does not have. */
export type StepMetrics = { step: number; stage: string } & Record<Figure, number | null> &
  Record<string, number | string | null>

/** A line of a step's rollout file. */
export interface Rollout extends ScoredEpisode {
  step: number
  group: number
  task: Task
  /** Null for an episode that was left out of training. */
  advantage: number | number[] | null
  /** The text of each token. */
  pieces?: string[]
  values?: number[]
}

export interface StoredEvaluation extends Evaluation {
  stage: string
}

export type StoredScore = Omit<StoredEvaluation, 'replies'>

/** An evaluation that did not take place has `n: 0`, and only these four keys. */
export type Score = Pick<Evaluation, 'n' | 'strict' | 'lenient' | 'metrics'> &
  Partial<Omit<StoredScore, 'when' | 'split'>>

/** summary.json: how the run ended. */
export interface Summary extends Omit<RunResult, 'folder' | 'eval'> {
  seconds: number
  /** `stages` has the figure after each stage, in a run of several. */
  eval: { before: Score; after: Score; stages?: Score[] }
}

/** What the `summary` hook carries. */
export interface RunSummary {
  folder: string
  summary: Summary
  before?: StoredEvaluation
  after?: StoredEvaluation
}
