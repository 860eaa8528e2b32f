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
  /** Everything that was sampled, including what was left out of training. */
  groups: Group<ScoredEpisode>[]
  /** What was trained on. */
  batch: Group<Sample>[]
  updates: Update[]
  /** Seconds by phase. */
  seconds: Metrics
  /** Seconds of this step's sampling that ran during the last step, and so are in none of its phases. */
  secondsAhead?: number
  /** Seconds by entry id since the last report, including the time between the two steps. */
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
  /** Which of the metrics come from a `Meter` service. */
  measures?: Record<string, 'share' | 'mean'>
  replies: EvaluatedReply[]
}

/** Each plugin's own state, by entry id. */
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
  /**
   * Before any stage is set up, so only a plugin that lasts the whole run can answer. It says where to resume from.
   * @example () => undefined
   */
  resume: decide<undefined, { position: Position; state: PluginState }>(),
  /**
   * On resume, with the state that each plugin saved in `checkpoint`.
   * @example (state) => (seen = Number(state[ctx.id] ?? 0))
   */
  restore: observe<PluginState>(),
  /**
   * Everything is set up. Evaluation and `rlvr check` never fire it, so side effects belong here.
   * @example ({ resumed }) => ctx.log.info(resumed ? 'Resumed' : 'New run')
   */
  runStart: observe<{ resumed: boolean }>(),
  /**
   * A stage's plugins are set up.
   * @example (_, { stage }) => ctx.log.info(`Stage ${stage + 1}`)
   */
  stageStart: observe<{ resumed: boolean }>(),
  /**
   * On resume, with the reason that had stopped the stage, if any. A plugin may withdraw its own reason, or give one.
   * @example ({ reason }) => (reason === 'Enough' ? {} : undefined)
   */
  reconsider: transform<{ reason?: string | undefined }>(),
  /**
   * The dataset shows a few held-out tasks before anything is sampled, unless the first stage is supervised.
   * @example (tasks) => ctx.log.info(`${tasks[0]?.prompt}`)
   */
  preview: observe<Task[]>(),
  /**
   * Supplies a round's tasks, instead of new ones from the dataset.
   * @example (_, { step }) => (step === 0 ? [{ id: 'a', prompt: '1 + 1?', reference: '2' }] : undefined)
   */
  draw: decide<undefined, Task[]>(),
  /**
   * A round's tasks have been drawn.
   * @example (tasks) => tasks.map((task) => ({ ...task, domain: task.domain ?? 'other' }))
   */
  tasks: transform<Task[]>(),
  /**
   * The groups have been sampled. An episode that a handler changes is graded again.
   * @example (groups) => groups.filter(({ episodes }) => episodes.length > 1)
   */
  rollout: transform<Group[]>(),
  /**
   * The groups have verdicts. `rlvr check` and rescoring fire it too, and evaluation does not.
   * @example (groups) => ctx.report({ verdicts: groups.length })
   */
  verification: transform<Group<GradedEpisode>[]>(),
  /**
   * The groups have rewards. It fires where `verification` does.
   * @example (groups) => mapEpisodes(groups, (one) => (one.stop === 'length' ? { ...one, reward: null } : one))
   */
  reward: transform<Group<ScoredEpisode>[]>(),
  /**
   * After each round of sampling, with the step's scorable groups so far.
   * @example (groups) => groups.slice(0, 4)
   */
  selectGroups: transform<Group<RewardedEpisode>[]>(),
  /**
   * True samples another round of tasks for this step.
   * @example ({ selected, rounds }) => (selected.length < 4 && rounds < 3) || undefined
   */
  refill: decide<{ selected: Group<RewardedEpisode>[]; rounds: number }, true>(),
  /**
   * The batch is ready for the loss.
   * @example (groups) => mapEpisodes(groups, (one) => ({ ...one, advantage: one.reward.total }))
   */
  advantages: transform<Group<Sample>[]>(),
  /**
   * After each optimizer step of the policy.
   * @example ({ batch }) => (seen += batch.length)
   */
  update: observe<{ batch: Sample[]; update: Update }>(),
  /**
   * The last moment at which `ctx.report` reaches this step's metrics.
   * @example () => ctx.report({ seen })
   */
  stepEnd: observe<StepReport>(),
  /**
   * The step's report is final. The store writes it, and validation runs.
   * @example ({ step, metrics }) => ctx.log.info(`${step}: ${metrics.seen}`)
   */
  report: observe<StepReport>(),
  /**
   * After a test or a validation, with every completion.
   * @example ({ split, strict }) => ctx.log.info(`${split}: ${strict}`)
   */
  evaluation: observe<Evaluation>(),
  /**
   * A reason ends the stage early.
   * @example () => (seen > 10_000 ? 'Enough' : undefined)
   */
  stop: decide<StepReport, string>(),
  /**
   * The step's state is consistent, so this is the moment to save. `last` says that the stage ends.
   * @example ({ last }) => last && ctx.log.info('Last step')
   */
  commit: observe<{ last: boolean }>(),
  /**
   * Each plugin writes its state, as JSON, under its id.
   * @example (state) => (state[ctx.id] = seen)
   */
  checkpoint: observe<PluginState>(),
  /**
   * With a reason, if the stage stopped early.
   * @example ({ reason }) => ctx.log.info(reason ?? 'Done')
   */
  stageEnd: observe<{ reason?: string }>(),
  /**
   * Also after a failure or Ctrl-C.
   * @example ({ status }) => ctx.log.info(status)
   */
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
