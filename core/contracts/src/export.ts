// How a trained model leaves rlvr for another runtime.
import type { Model } from './model.js'

/**
 * The training prompt as text, for a runtime's own template language. A conversation is `start`, then
 * `question + toReply + reply + toQuestion` for each earlier exchange, and last `question + end`.
 */
export interface PromptFrame {
  /** It includes any start token, the system message and the examples. */
  start: string
  /** What training put around the user's words, to make a `question`. */
  around: [before: string, after: string]
  /** Whether the model's template trims a `question` and a `reply`. */
  trims: boolean
  /** Whether it keeps only the part of an earlier `reply` that follows `</think>` and its line breaks. */
  dropsThinking: boolean
  toReply: string
  toQuestion: string
  /** It includes the prefill. */
  end: string
  /** In place of `end`, where no completion is asked for. */
  close: string
}

export interface ExportSource {
  /** The merged fp32 model in transformers' format. Its chat template and `generation_config.json` carry the prompt. */
  folder: string
  /** Opened from that folder. Its tokenizer renders the base model's own template. */
  model: Model
  /** What to call the model. It is not a path. */
  name: string
  frame?: PromptFrame | undefined
  /** The strings that ended a completion in training, besides the tokenizer's stop tokens. */
  stop: string[]
  /** The stop strings that are not part of the completion, such as the label of the user's next line. */
  hiddenStop?: string[] | undefined
  /** The start of every completion, which the prompt supplies. */
  prefill?: string | undefined
  maxTokens?: number | undefined
}

/** A set of weights in an export. */
export interface ExportedFile {
  /** Relative to the export's folder. */
  path: string
  precision: string
  /** It includes any files that it refers to. */
  bytes: number
}

/** A program that runs an exported file, as the user's app will. */
export interface Runtime {
  /** Such as "llama.cpp". */
  readonly name: string
  /** The ids that it makes of a bare user message. Absent if it has no tokenizer or template of its own. */
  promptOf?(question: string): Promise<number[]>
  /** Greedy. The tokens include the one that stopped it. */
  complete(promptIds: number[], maxTokens: number): Promise<{ tokens: number[]; logprobs: number[] }>
  close(): Promise<void>
}

/** One format of `rlvr export`. */
export interface Exporter {
  /** Refuses a model or a precision that the format cannot hold, before any work. Gives the precisions to write. */
  accept(model: Model, precision?: string): string[]
  write(source: ExportSource, out: string, precisions: string[]): Promise<ExportedFile[]>
  /** Reads a file back as an fp32 model in transformers' format, with its rounding. The default is the most exact. */
  restore(folder: string, into: string, file?: ExportedFile): Promise<void>
  /** Undefined if no runtime is available. */
  run(folder: string, file: ExportedFile): Promise<Runtime | undefined>
  /** Markdown for the model card: how to run these files, which are at `name`, on `question`. */
  usage(source: ExportSource, files: ExportedFile[], question: string): string
}
