import type { Awaitable, GradedEpisode, Json, Position, Task, Verdict } from '@rlvr/core'

export interface PartInput {
  task: Task
  /** The whole reply, with any prefill. */
  text: string
  answer: string | null
  verdict: Verdict | null
  episode: GradedEpisode
  position: Position
}

export interface GroupInput {
  task: Task
  /** Those that are scorable and have passed the part's gate. */
  episodes: GradedEpisode[]
  position: Position
}

/** Null means that the part does not apply to this task. */
export type PartValue = number | boolean | null | { value: number; confidence?: number; metadata?: Json }

export type PartFunction = (input: PartInput) => Awaitable<PartValue>
/** Gives one value for each episode, in order. */
export type GroupFunction = (input: GroupInput) => Awaitable<PartValue[]>

/** Applied in this order. */
export interface Shaping {
  normalize?: 'zscore' | 'minmax' | 'rank'
  scale?: number
  offset?: number
  clip?: readonly [min: number, max: number]
}

export interface Rubric {
  tags?: readonly string[]
  outside?: 'none' | 'after' | 'any'
  allowEmpty?: boolean
  answer?: boolean
  pattern?: string
  partial?: boolean
}

export type PartType = 'verification' | 'format' | 'quality' | 'diversity' | 'efficiency' | 'reward'

export interface Part extends Shaping {
  type?: PartType
  score?: PartFunction
  scoreGroup?: GroupFunction
  /** The function cannot hang, so it runs in the main process. */
  bounded?: boolean
  weight?: number
  gate?: string | readonly string[] | Record<string, number>
  minConfidence?: number
  scaleByConfidence?: boolean
  verifier?: string
  binary?: boolean
  rubric?: Rubric
  checks?: readonly ('repetition' | 'language')[]
  scripts?: readonly string[]
  ngram?: number
  of?: 'text' | 'answer'
  budget?: number
  limit?: number
  onlyAccepted?: boolean
  reward?: string
}

export interface RewardOptions {
  parts: Record<string, Part | PartFunction>
  total?: Shaping
  cutOff: 'grade' | 'reject' | 'exclude'
  verifier?: string
  timeout: number
  concurrency: number
  workers: number
  workerMemory: number
  maxFailures: number
  patience: number
}

/** A part's value for one episode, before shaping. */
export interface Measure {
  value: number
  confidence: number
  metadata?: Json
}
