// The six primitives (dataset, environment, extractor, verifier, reward, algorithm) and what supports them.
import type { Decoding, Learner, LossTerm, OptimizerSettings, Sampler, TokenScores } from './engine.js'
import type { Exporter } from './export.js'
import type { Reporter } from './host.js'
import type { Model } from './model.js'
import type {
  Awaitable,
  Episode,
  Grade,
  GradedEpisode,
  Group,
  Json,
  Message,
  Position,
  Reward,
  Sample,
  ScoredEpisode,
  StopReason,
  Task,
  Verdict,
} from './records.js'

export interface Dataset {
  /** How many training tasks there are, unless they are generated without end. */
  readonly size?: number
  /** The next training tasks. It never runs out, and saves its position through the checkpoint hooks. */
  take(count: number): Awaitable<Task[]>
  /** Up to `limit` tasks that `take` never gives. The same call always gives the same tasks. */
  heldOut(split: 'validation' | 'test', limit: number): Awaitable<Task[]>
}

/** Reads a file's rows as tasks, with no splits and no validation. */
export interface Reader {
  /**
   * Every row, in order. A missing prompt is `''`, and columns that the layout does not use are in `task.fields`.
   * The path `-` is JSON Lines on stdin, and each row is given as soon as it has arrived.
   */
  read(path: string): AsyncIterable<{ line: number; task: Task }>
}

/** One turn of the policy. */
export interface Action {
  text: string
  tokens: number[]
  stop: StopReason
  /** The tokens' logprobs, if they were sampled. */
  logprobs?: number[]
}

/** What ends a turn, besides the model's stop tokens and the episode's limit. */
export interface TurnLimits {
  stop?: string[] | undefined
  maxTokens?: number | undefined
}

export interface Observation {
  /** Appended as they are, and never trained on. */
  ids: number[]
  /** For people to read. */
  text: string
  /** The end of it that counts as the start of the next turn. */
  prefill?: string
  /**
   * The sequence that the next turn continues, by default the last turn's. They count from 0, and the first unused
   * number starts a new one, with `ids` as its prompt.
   */
  sequence?: number
  /** For the next turn, in place of the attempt's. */
  limits?: TurnLimits
}

/** The length cap can end an episode at any turn. So give the `outcome` at each, and any `ruling` for that case. */
export type Transition =
  | { done: false; observation: Observation; outcome?: Record<string, Json>; ruling?: Verdict }
  /**
   * A `result` is graded in place of the last turn. A `ruling` replaces grading: `unscorable` if the
   * environment failed, `rejected` for a forfeit.
   */
  | { done: true; outcome?: Record<string, Json>; result?: string; ruling?: Verdict }

export interface DialogueOptions {
  /** Use the model's chat template, or plain lines. By default the template, if there is one. */
  chat?: boolean | undefined
  /** For the chat template, such as `tools`. */
  variables?: Record<string, Json> | undefined
  /** What starts each side's plain lines. The defaults are `User:` and `Assistant:`. */
  labels?: { user: string; assistant: string }
  /** Strings that end a turn. Plain lines also end at the user's label. */
  stop?: readonly string[]
}

/** A prompt before it became tokens. */
export interface Conversation extends DialogueOptions {
  messages: readonly Message[]
  prefill: string
}

/** One episode in progress. */
export interface Attempt extends TurnLimits {
  promptIds: number[]
  /** What `promptIds` were made from. If it is set, the prompt is saved with the trained model. */
  conversation?: Conversation
  /** The end of the prompt that counts as the start of the completion. */
  prefill?: string
  /** Set if `promptIds` are only an estimate of the prompt, as they may be in a `peek`. */
  isEstimate?: boolean | undefined
  /** Ends the episode before its first turn. */
  ruling?: Verdict | undefined
  /** The tokens that an expert would play now. Only a supervised stage plays them. */
  expert?(): number[]
  /** Tokens that training plays instead of sampling. A supervised stage adds it. */
  demonstrate?(): number[]
  /** True if `step` enforces time limits of its own, so that `run.environmentTimeout` does not apply to it. */
  ownDeadline?: boolean
  step(action: Action): Awaitable<Transition>
  /** Called exactly once, however the episode ends, and before it is graded. */
  close?(): unknown
}

export interface ResetOptions {
  seed: number
  /** Set if the attempt will only be read, and then closed. Where a start is costly, an estimate of the prompt will do. */
  peek?: boolean
}

export interface Environment {
  /** The most episodes that may be open at once, as where each needs a process. */
  readonly maxOpen?: number
  /** True if `reset` and `step` enforce time limits of their own, so that `run.environmentTimeout` does not apply. */
  readonly ownDeadline?: boolean
  /** True if it gives every episode a `ruling`, so that the verifier need not suit its tasks. */
  readonly ownVerdicts?: boolean
  reset(task: Task, options: ResetOptions): Awaitable<Attempt>
}

/**
 * What kind of answer to look for in a completion that marks none. `reply` is the whole completion, and so is `json` unless
 * the completion marks a JSON value. With `outcome`, the verifier judges what the episode did: nothing is extracted, and the
 * answer is all that the policy wrote.
 */
export type AnswerKind = 'math' | 'text' | 'json' | 'reply' | 'outcome'

export interface ExtractRequest {
  text: string
  task: Task
  /** Take the final answer however it is written, instead of requiring the format. */
  lenient?: boolean
  kind?: AnswerKind
  /** The completion was truncated. */
  cutOff?: boolean
}

export type Extraction = { answer: string } | { answer: null; reason: string }

/** An answer format: how to ask for it, write it and read it, defined together so that they agree. */
export interface Extractor {
  readonly instruction?: string
  /** How a completion in this format starts. An environment may write it for the model. */
  readonly prefill?: string
  /** The tagged blocks that a completion in this format has, in order. A format rubric with no `tags` checks these. */
  readonly blocks?: readonly string[]
  /** True if its work is bounded whatever the completion, so that the grader need not watch it. */
  readonly bounded?: boolean
  /** A minimal completion that gives `answer` in this format. */
  write?(answer: string): string
  extract(request: ExtractRequest): Extraction
}

export interface VerifyRequest {
  answer: string
  task: Task
  episode?: Episode
}

export interface Verifier {
  /** Defaults to `math`. */
  readonly answerKind?: AnswerKind | ((task: Task) => AnswerKind)
  /** True if its work is bounded whatever the completion, so that it needs no worker that can be killed. */
  readonly bounded?: boolean
  /** True if it is `bounded` by limits of its own, and may queue its calls, so that the grader sets no deadline. */
  readonly ownDeadline?: boolean
  /** What the model must know to write an answer, such as a database's tables. It fills `{schema}` in a prompt. */
  schemaOf?(task: Task): Awaitable<string | undefined>
  /** False where the task's reference is not itself a valid answer, such as the expected rows of a SQL query. */
  showsAnswer?(task: Task): boolean
  verify(request: VerifyRequest): Awaitable<Verdict>
}

/** Runs the extractor and the verifier, and turns their failures into verdicts. */
export interface Grader {
  /** What its verifier takes as the task's answer. */
  answerKind?(task: Task): AnswerKind
  grade(task: Task, episode: Episode, options?: { lenient?: boolean }): Promise<Grade>
}

export interface RewardService {
  /** True if it rewards the reasoning alone, so that a correct and an incorrect answer may score the same. */
  readonly ignoresAnswer?: boolean
  /** One reward per episode, or null for an unscorable one. It sees the whole group, so it can rank. */
  score(group: Group<GradedEpisode>, at: Position): Awaitable<(Reward | null)[]>
}

/** One held-out completion's figures, by name. A boolean is reported as a share, and a number as a mean. */
export type Measures = Record<string, number | boolean>

/** Gives evaluation figures that need no verifier. */
export interface Meter {
  /** One record per episode, in order over all the groups. It changes no state. */
  measure(groups: readonly Group[]): Promise<Measures[]>
}

export type RewardedEpisode = ScoredEpisode & { reward: Reward }

export interface AdvantageEstimator {
  estimate(groups: Group<RewardedEpisode>[], at: Position): Awaitable<Group<Sample>[]>
}

export interface Loss {
  /** Fixes the normalizers over one optimizer step's samples, and gives each sample's term. */
  prepare(batch: readonly Sample[]): (sample: Sample, scores: TokenScores) => LossTerm
  /** True if the sample's derivatives are 0 whatever the weights, so that the engine need not see it. */
  inert?(sample: Sample): boolean
}

/** Decides what each optimizer step of a rollout trains on. Without one, a rollout makes one step. */
export interface ExperienceBuffer {
  /** True if it would drop episodes that are a step old, so that the loop must not sample ahead. */
  readonly needsFresh?: boolean
  /** `at` is live, so a lazy iterable sees the version rise between its batches. */
  batches(groups: Group<Sample>[], at: Position): AsyncIterable<Sample[]>
}

export interface Optimizer {
  settings(at: Position): OptimizerSettings
}

export interface SandboxRequest {
  language: 'python' | 'javascript' | 'typescript'
  code: string
  stdin?: string
}

export interface SandboxResult {
  /** `timeout`, `memory` and `output` name the limit that ended the program. */
  status: 'ok' | 'error' | 'timeout' | 'memory' | 'output'
  stdout: string
  stderr: string
}

/** Runs an untrusted program. A failure of the program is returned as a result; a failure of the sandbox throws. */
export interface Sandbox {
  run(request: SandboxRequest): Promise<SandboxResult>
}

/** Every kind of service. A plugin adds a kind by declaration merging. */
export interface Services {
  model: Model
  sampler: Sampler
  learner: Learner
  decoding: Decoding
  dataset: Dataset
  reader: Reader
  environment: Environment
  extractor: Extractor
  verifier: Verifier
  sandbox: Sandbox
  grader: Grader
  reward: RewardService
  meter: Meter
  advantage: AdvantageEstimator
  loss: Loss
  buffer: ExperienceBuffer
  optimizer: Optimizer
  exporter: Exporter
  /** Its provider takes over `host.reporter`. A command asks for it first, to show what follows as training would. */
  reporter: Reporter
}

export type ServiceKind = keyof Services
