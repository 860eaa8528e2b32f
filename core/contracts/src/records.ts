// The plain, serializable records that pass between services.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json }
export type Awaitable<T> = T | Promise<T>
export type Metrics = Record<string, number>

export interface Message {
  role: string
  content: string
}

export interface Task {
  /** Stays the same across runs, and when other rows are added. */
  id: string
  prompt: string | Message[]
  context?: string
  /** The expected answer, as typed. Anything richer, such as tests, goes in `fields`. */
  reference?: string
  domain?: string
  /** The row's other columns. */
  fields?: Record<string, Json>
}

/** `tokens[start..end)` were written by the policy at `version`. */
export interface Span {
  start: number
  end: number
  version: number
  /**
   * The sequence that it and the observation before it belong to, where an episode has several. Sequence 0, the default,
   * starts with the episode's prompt, and any other with its first observation. `sequencesOf` takes them apart.
   */
  sequence?: number
}

/** `end`: a stop token. `stop`: a stop string. `length`: truncated at a limit. */
export type StopReason = 'end' | 'stop' | 'length'

/** What the policy wrote in one turn, and what the environment said to it. */
export interface Turn {
  text: string
  /** The start of `text` that the environment supplied. */
  prefill?: string
  observation?: string
}

/** One attempt at a task. Per-token arrays, here and elsewhere, have an entry for each token inside `spans`. */
export interface Episode {
  taskId: string
  /** Its index in the group. */
  index: number
  promptIds: number[]
  /** Everything after the prompt, exactly as sampled or as the environment wrote it. */
  tokens: number[]
  spans: Span[]
  /**
   * The prefill and what the policy wrote, with special tokens, but without closing stop tokens. Each turn starts a
   * line. Observations are left out, so that no reward can take them for the policy's work.
   */
  text: string
  /** The start of `text` that the prompt supplied. */
  prefill?: string
  /** Absent unless the environment answered a turn. */
  turns?: Turn[]
  /** The final text, if the environment made one from the turns, as an agent does. This is what gets graded. */
  result?: string
  /** From the sampler. Empty for a demonstration. */
  logprobs: number[]
  entropies: number[]
  stop: StopReason
  /** What the environment last reported. */
  outcome?: Record<string, Json>
  /** The environment's own verdict, which replaces grading. */
  ruling?: Verdict
}

export interface Verdict {
  /** `unscorable` means that the row or the infrastructure failed. A failure that the completion caused is `rejected`. */
  verdict: 'accepted' | 'rejected' | 'unscorable'
  /** In 0..1, or null if unscorable. */
  score: number | null
  confidence: number
  reason: string
  details?: Record<string, Json>
}

export interface Grade {
  /** What the extractor found, or null. */
  answer: string | null
  /** Null in a run without a verifier. */
  verdict: Verdict | null
}

export interface Reward {
  total: number
  parts: Record<string, number>
  confidence: number
  metadata?: Record<string, Json>
}

export interface GradedEpisode extends Episode, Grade {}

export interface ScoredEpisode extends GradedEpisode {
  /** Null if unscorable. Such an episode is dropped before the baseline is computed. */
  reward: Reward | null
  /** Rewards for single tokens, such as a KL penalty, on top of `reward.total`. */
  tokenRewards?: number[]
}

/** An episode ready for the loss. */
export interface Sample extends ScoredEpisode {
  reward: Reward
  /** One value for the episode, or one per token. */
  advantage: number | number[]
  /** The learner's logprobs when the episode was fresh. Absent while the weights have not moved since. */
  oldLogprobs?: number[]
  referenceLogprobs?: number[]
  values?: number[]
  returns?: number[]
}

/** One task's episodes. */
export interface Group<E extends Episode = Episode> {
  task: Task
  episodes: E[]
}

/** How far a run has come. */
export interface Position {
  stage: number
  /** Steps finished, over all stages. */
  step: number
  /** Steps finished in this stage. */
  stageStep: number
  /** Optimizer steps made on the policy. */
  version: number
  /** Why a plugin ended this stage early. */
  stopped?: string | undefined
  /** The next step's tasks, if they were drawn early. A checkpoint keeps them, so that a resume skips none. */
  ahead?: Task[] | undefined
}
