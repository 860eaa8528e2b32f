// The lifecycle hooks and what they carry.
import type { Update } from './engine.js'
import type { GradedEpisode, Group, Json, Metrics, Position, Sample, ScoredEpisode, Task } from './records.js'
import type { Measures, RewardedEpisode } from './services.js'

/** Every handler runs, in preset order. */
export interface Observe<Input> {
  mode: 'observe'
  input: Input
  output: undefined
}
/** Each handler gets the last one's result. Returning nothing keeps the value. */
export interface Transform<Value> {
  mode: 'transform'
  input: Value
  output: Value
}
/** The first handler to return something decides. */
export interface Decide<Input, Output> {
  mode: 'decide'
  input: Input
  output: Output | undefined
}

export interface StepReport {
  /** Counts from 1, over all stages. */
  step: number
  stage: string
  /** All that was sampled, including what was left out of training. */
  groups: Group<ScoredEpisode>[]
  /** What was trained on. */
  batch: Group<Sample>[]
  updates: Update[]
  /** Seconds by phase. */
  seconds: Metrics
  /** Seconds of this step's sampling that ran during the last step, and so are in none of its phases. */
  secondsAhead?: number
  /** Seconds by instance id since the last report, so with what came between the two steps. */
  secondsByPlugin: Metrics
  /** What plugins reported during the step. */
  metrics: Metrics
}

export interface EvaluatedReply {
  task: Task
  text: string
  tokens: number
  cutOff: boolean
  answer: string | null
  /** Null if it could not be scored. */
  strict: boolean | null
  lenient: boolean | null
  measures?: Measures
}

export interface Evaluation {
  when: 'before' | 'during' | 'after'
  split: 'validation' | 'test'
  step: number
  /** Tasks scored. */
  n: number
  /** Accuracies in 0..1, or null without a verifier. */
  strict: number | null
  lenient: number | null
  metrics: Metrics
  /** Which of the metrics come from a meter. */
  measures?: Record<string, 'share' | 'mean'>
  replies: EvaluatedReply[]
}

/** Each plugin's own state, by instance id. */
export type PluginState = Record<string, Json>

export interface RunResult {
  status: 'finished' | 'interrupted' | 'failed'
  steps: number
  /** Why it ended early. */
  reason?: string
  /** The run folder. The store fills it in, and `eval` too. */
  folder?: string
  /** The test before and after, and after each stage of several. */
  eval?: { before: TestScore; after: TestScore; stages?: TestScore[] }
}

type TestScore = Pick<Evaluation, 'n' | 'strict' | 'lenient' | 'metrics'>

export interface LogMessage {
  level: 'debug' | 'info' | 'warn'
  /** The instance id. */
  from: string
  text: string
}

export interface Progress {
  label: string
  done: number
  total: number
  unit?: 'bytes'
}

/** Every hook, in the order of a run. A plugin adds one by declaration merging and its manifest's `hooks`. */
export interface Hooks {
  /** Asked before any stage is set up, so only plugins that last the whole run can answer. */
  resume: Decide<undefined, { position: Position; state: PluginState }>
  restore: Observe<PluginState>
  runStart: Observe<{ resumed: boolean }>
  stageStart: Observe<{ resumed: boolean }>
  /** On resume: the reason with which `stop` had ended the stage, if any. A plugin may withdraw its own, or give one. */
  reconsider: Transform<{ reason?: string | undefined }>
  /** Names a round's tasks, in place of new ones from the data set. */
  draw: Decide<undefined, Task[]>
  tasks: Transform<Task[]>
  rollout: Transform<Group[]>
  verification: Transform<Group<GradedEpisode>[]>
  reward: Transform<Group<ScoredEpisode>[]>
  /** Gets the step's scorable groups so far, after each round of sampling. */
  selectGroups: Transform<Group<RewardedEpisode>[]>
  /** True samples another round of tasks for this step. */
  refill: Decide<{ selected: Group<RewardedEpisode>[]; rounds: number }, true>
  advantages: Transform<Group<Sample>[]>
  update: Observe<{ batch: Sample[]; update: Update }>
  stepEnd: Observe<StepReport>
  evaluation: Observe<Evaluation>
  /** A reason ends the stage early. */
  stop: Decide<StepReport, string>
  /** The step is final and its state is consistent: the moment to save. `last` ends the stage. */
  commit: Observe<{ last: boolean }>
  /** Each plugin writes its state under its instance id. `restore` hands it back. */
  checkpoint: Observe<PluginState>
  stageEnd: Observe<{ reason?: string }>
  /** Also after a failure or an interrupt. */
  runEnd: Observe<RunResult>
}

export type HookName = keyof Hooks

export const hookModes = {
  resume: 'decide',
  restore: 'observe',
  runStart: 'observe',
  stageStart: 'observe',
  reconsider: 'transform',
  draw: 'decide',
  tasks: 'transform',
  rollout: 'transform',
  verification: 'transform',
  reward: 'transform',
  selectGroups: 'transform',
  refill: 'decide',
  advantages: 'transform',
  update: 'observe',
  stepEnd: 'observe',
  evaluation: 'observe',
  stop: 'decide',
  commit: 'observe',
  checkpoint: 'observe',
  stageEnd: 'observe',
  runEnd: 'observe',
} as const satisfies { [Name in HookName]?: Hooks[Name]['mode'] }
