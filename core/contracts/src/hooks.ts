// The lifecycle hooks and what they carry.
import type { Update } from './engine.js'
import type {
  Awaitable,
  GradedEpisode,
  Group,
  Json,
  Metrics,
  Position,
  Sample,
  ScoredEpisode,
  Task,
} from './records.js'
import type { Measures, RewardedEpisode } from './services.js'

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
  /** The code of the error that ended it. */
  code?: string
  /** The run folder. The store fills it in, and `eval` too. */
  folder?: string
  /** The test before and after, and after each stage of several. */
  eval?: { before: TestScore; after: TestScore; stages?: TestScore[] }
}

type TestScore = Pick<Evaluation, 'n' | 'strict' | 'lenient' | 'metrics'>

/** Every handler runs, in preset order. */
export type Observe<Input> = { mode: 'observe'; input: Input; output: undefined }
/** Each handler gets the last one's result. Returning nothing keeps the value. */
export type Transform<Value> = { mode: 'transform'; input: Value; output: Value }
/** The first handler to return something decides. */
export type Decide<Input, Output> = { mode: 'decide'; input: Input; output: Output | undefined }

const observe = <Input>() => ({ mode: 'observe' }) as Observe<Input>
const transform = <Value>() => ({ mode: 'transform' }) as Transform<Value>
const decide = <Input, Output>() => ({ mode: 'decide' }) as Decide<Input, Output>

/** In the order of a run. */
export const loopHooks = {
  /** Asked before any stage is set up, so only plugins that last the whole run can answer. */
  resume: decide<undefined, { position: Position; state: PluginState }>(),
  restore: observe<PluginState>(),
  runStart: observe<{ resumed: boolean }>(),
  stageStart: observe<{ resumed: boolean }>(),
  /** On resume: the reason with which `stop` had ended the stage, if any. A plugin may withdraw its own, or give one. */
  reconsider: transform<{ reason?: string | undefined }>(),
  /** A few held-out tasks, which a data set may show before anything is sampled. */
  preview: observe<Task[]>(),
  /** Names a round's tasks, in place of new ones from the data set. */
  draw: decide<undefined, Task[]>(),
  tasks: transform<Task[]>(),
  rollout: transform<Group[]>(),
  verification: transform<Group<GradedEpisode>[]>(),
  reward: transform<Group<ScoredEpisode>[]>(),
  /** Gets the step's scorable groups so far, after each round of sampling. */
  selectGroups: transform<Group<RewardedEpisode>[]>(),
  /** True samples another round of tasks for this step. */
  refill: decide<{ selected: Group<RewardedEpisode>[]; rounds: number }, true>(),
  advantages: transform<Group<Sample>[]>(),
  update: observe<{ batch: Sample[]; update: Update }>(),
  stepEnd: observe<StepReport>(),
  /** The report is final: it has what `stepEnd` handlers gave to `ctx.report`. */
  report: observe<StepReport>(),
  evaluation: observe<Evaluation>(),
  /** A reason ends the stage early. */
  stop: decide<StepReport, string>(),
  /** The step is final and its state is consistent: the moment to save. `last` ends the stage. */
  commit: observe<{ last: boolean }>(),
  /** Each plugin writes its state under its instance id. `restore` hands it back. */
  checkpoint: observe<PluginState>(),
  stageEnd: observe<{ reason?: string }>(),
  /** Also after a failure or an interrupt. */
  runEnd: observe<RunResult>(),
}

/** Every hook. A plugin adds one by declaration merging and its manifest's `hooks`. */
export interface Hooks extends Readonly<typeof loopHooks> {}

export type HookName = keyof Hooks
export type HookMode = 'observe' | 'transform' | 'decide'

export type Handler<Name extends HookName> = (
  input: Hooks[Name]['input'],
  at: Readonly<Position>,
  // biome-ignore lint/suspicious/noConfusingVoidType: a handler may return nothing
) => Hooks[Name]['mode'] extends 'observe' ? unknown : Awaitable<Hooks[Name]['output'] | void>
