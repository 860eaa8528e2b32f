// A model in use: from a question to streamed text and its answer.
import { randomInt } from 'node:crypto'
import {
  type Conversation,
  type Extractor,
  InputError,
  type StopReason,
  type Tokenizer,
  type TokenStream,
} from '@rlvr/core'
import { wholeReply } from '@rlvr/grading'
import type { Usage } from '@rlvr/run'
import { openConversation } from './opening.js'
import { conversationOf, type Input } from './prompt.js'
import { type Piece, piecesOf } from './text.js'

export interface GenerateOptions {
  /** The default is the cap of the run's evaluation, or else what the context has room for. */
  maxTokens?: number | undefined
  /** The default is 0, which is greedy. */
  temperature?: number | undefined
  topK?: number | undefined
  topP?: number | undefined
  /** The default is a new one each time. */
  seed?: number | undefined
  /** Strings that end the text, besides those of training. They are left out of it. */
  stop?: readonly string[] | undefined
  signal?: AbortSignal | undefined
}

export interface Generation {
  /** The completion, with any prefill. */
  text: string
  /** What the run's extractor finds in it, or null if it is not in the answer format. */
  answer: string | null
  /** `end`: a stop token. `stop`: a stop string. `length`: cut off at `maxTokens`. */
  stop: StopReason
  usage: { promptTokens: number; completionTokens: number }
}

/** `delta` is the new text. The last chunk is the whole generation too. */
export type Chunk = { delta: string } & Partial<Generation>

/** A reply that has been checked, and begins when its pieces are read. */
export interface Reply {
  promptIds: number[]
  /** The start of the reply, which the prompt supplied. It is in no piece. */
  prefill: string
  pieces: AsyncIterable<Piece>
}

export interface ModelParts {
  name: string
  tokenizer: Tokenizer
  contextLength: number
  usage: Usage
  tokens: TokenStream
  /** Null where the run had one that is not at hand. */
  extractor: Extractor | undefined | null
  close(): Promise<void>
}

const RANGES: [option: keyof GenerateOptions, test: (value: number) => boolean, range: string][] = [
  ['maxTokens', (value) => Number.isInteger(value) && value > 0, 'a whole number above 0'],
  ['temperature', (value) => value === 0 || (value >= 1e-6 && value <= 100), '0, or from 0.000001 to 100'],
  ['topK', (value) => Number.isInteger(value) && value >= 0, 'a whole number, or 0 for no limit'],
  ['topP', (value) => value >= 0 && value <= 1, 'from 0 to 1'],
  ['seed', Number.isInteger, 'a whole number'],
]

/** `spell` gives an option's name as the user wrote it. */
export function checkOptions(options: GenerateOptions, spell = (option: string): string => option): void {
  for (const [option, test, range] of RANGES) {
    const value = options[option]
    if (value !== undefined && !(typeof value === 'number' && test(value)))
      throw new InputError(`${spell(option)} must be ${range}, not ${String(value)}.`)
  }
  if (options.stop && !(Array.isArray(options.stop) && options.stop.every((one) => typeof one === 'string' && one)))
    throw new InputError('stop must be a list of strings that are not empty.')
}

export class LoadedModel {
  readonly name: string
  readonly tokenizer: Tokenizer
  /** The longest prompt plus completion. */
  readonly contextLength: number
  /** How training asked it, and read its answers. */
  readonly usage: Usage

  constructor(private readonly parts: ModelParts) {
    ;({ name: this.name, tokenizer: this.tokenizer, contextLength: this.contextLength, usage: this.usage } = parts)
  }

  /** Calls that overlap are batched. */
  async generate(input: Input, options?: GenerateOptions): Promise<Generation> {
    let last: Chunk | undefined
    for await (last of this.stream(input, options));
    const { delta: _, ...generation } = last!
    return generation as Generation
  }

  /** Leaving the loop ends the work. */
  async *stream(input: Input, options: GenerateOptions = {}): AsyncGenerator<Chunk> {
    const { maxTokens = this.usage.maxTokens } = options
    const conversation = conversationOf(input, this.usage.prompt)
    const { promptIds, prefill, pieces } = this.reply(conversation, { ...options, maxTokens })
    const usage = { promptTokens: promptIds.length, completionTokens: 0 }
    let text = ''
    for await (const piece of pieces) {
      const delta = (usage.completionTokens++ === 0 ? prefill : '') + piece.text
      const { stop } = piece
      text += delta
      if (stop) yield { delta, text, answer: this.answerIn(text, conversation, stop), stop, usage }
      else if (delta) yield { delta }
    }
  }

  /** The reply to a conversation as it stands, with no prompt of training added. */
  reply(conversation: Conversation, options: GenerateOptions & { topLogprobs?: number | undefined } = {}): Reply {
    checkOptions(options)
    const { tokenizer, contextLength } = this
    const { promptIds, prefill, stops } = openConversation(this, conversation, options.stop)
    const { maxTokens = contextLength, temperature = 0, seed = randomInt(2 ** 32), topK, topP, topLogprobs } = options
    const stop = [...stops.kept, ...stops.hidden]
    const request = { promptIds, maxTokens, temperature, seed, topK, topP, topLogprobs, stop }
    const pieces = piecesOf(this.parts.tokens(request, options.signal), tokenizer, stops)
    return { promptIds, prefill, pieces }
  }

  /** Frees the model's memory. A program may also end without it. */
  close(): Promise<void> {
    return this.parts.close()
  }

  private answerIn(text: string, { messages }: Conversation, stop: StopReason): string | null {
    const { extractor } = this.parts
    const { answerKind: kind } = this.usage
    if (extractor === null) return null
    if (!extractor || kind === 'outcome') return wholeReply(text).answer
    return extractor.extract({ text, task: { id: '', prompt: [...messages] }, kind, cutOff: stop === 'length' }).answer
  }
}
