// What a run folder holds.
import type {
  AnswerKind,
  Conversation,
  Evaluation,
  Json,
  PlanSource,
  RunResult,
  ScoredEpisode,
  Task,
} from '@rlvr/contracts'
import type { PlanDescription } from './describe.js'

/** A file or folder that an option names. */
export interface Input {
  path: string
  /** Of a data set's file: a hash of its size and of both its ends. */
  digest?: string
}

/** By an id, for its code, or by an option that names files: the digest of each file. */
export type Digests = Record<string, Record<string, string>>

/** config.json: what made the run. */
export interface RunConfig extends PlanDescription {
  created: string
  /** The way from the run folder to its project. In every stored path, `<project>` stands for that folder. */
  project?: string
  cwd: string
  /** Without secrets, which must be given again. Absent for a config that exists only in memory. */
  source?: PlanSource
  /** For each stage, the files and folders that its options name, by option. */
  inputs: Record<string, Input>[]
  /** The ids and options that their plugins say may differ on resume. */
  mayChange?: string[]
  /** For each stage, once the model has loaded. */
  digests?: Digests[]
  /** The commit that a Hub model was at. */
  modelCommit?: string | undefined
  /** Signatures by the user's own key: of all the above, and of that with the run's place. */
  seal?: { config: string; place: string }
}

/** How training put a question to the model. `messages` are those that came before every question. */
export interface TrainedPrompt extends Conversation {
  /** The user's message. It holds `{prompt}`, and may hold `{context}`. */
  template: string
}

/** How a trained model is asked, and how its answer is read. */
export interface Usage {
  /** The domain that it is for. Absent for the usage of most tasks. */
  domain?: string
  /** Absent if the environment's prompts have no form in common, or do not hold the task's question. */
  prompt?: TrainedPrompt | undefined
  extractor?: { plugin: string; options: Record<string, Json> } | undefined
  answerKind?: AnswerKind | undefined
  maxTokens?: number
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
  /** The text of `promptIds`. Left out where the episode before it in the group has the same. */
  prompt?: string
  /** The text of each token. */
  pieces?: string[]
  values?: number[]
}

/** A paired gain in accuracy. `value` is the second minus the first, with its 95% interval. */
export interface Difference {
  first: number
  second: number
  value: number
  low: number
  high: number
  /** Tasks on which the second did better, and worse. */
  wins: number
  losses: number
  p: number
}

export type Scores = Pick<Evaluation, 'n' | 'strict' | 'lenient' | 'metrics' | 'constant' | 'favourite'>

declare module '@rlvr/contracts' {
  interface EvaluatedReply {
    lenientAnswer?: string | null
    /** The verifier's reason for the strict verdict. Absent without a verifier. */
    reason?: string
    /** Its details, unless it accepted the reply. */
    details?: Record<string, Json>
  }
  interface Evaluation {
    /** The answer that scores best when given to every task. */
    constant?: { answer: string; score: number }
    /** The model's commonest answer, if more than half of its completions give it. */
    favourite?: { answer: string; share: number }
    /** True if a decoding strategy chose each token's settings. */
    strategy?: boolean
    /** In a test at a stage's end: the change in strict accuracy since the stage began. */
    stageChange?: Difference
    /** In such a test, if the stage went back to earlier weights: their step and validation score, and the last ones'. */
    kept?: { step: number; score: number; lastScore: number | null; isStart: boolean }
    /** Present where tasks have domains. */
    domains?: Record<string, Scores>
  }
}

export interface StoredGroup {
  step: number
  group: number
  task: Task
  episodes: Rollout[]
}

export interface StoredEvaluation extends Evaluation {
  stage: string
}

export type StoredScore = Omit<StoredEvaluation, 'replies'>

/** An evaluation that did not take place has `n: 0`, and no other keys but the accuracies and `metrics`. */
export type Score = Scores & Partial<Omit<StoredScore, 'when' | 'split'>>

/** An entry of audit.json. plugins/audit/README.md defines each key. */
export interface Finding {
  kind: string
  severity: 'critical' | 'warning'
  message: string
  advice: string
  stage: string
  domain?: string
  steps: { from: number; to: number }
  foundAt: number
  evidence: Record<string, number>
  examples: { step: number; taskId: string; group: number; index: number; note: string; text: string }[]
}

/** audit.json. */
export interface StoredAudit {
  findings: Finding[]
  /** True until a stage has sampled enough groups for a trend to show. */
  tooEarly?: boolean
}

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
