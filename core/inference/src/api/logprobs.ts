// Holds each token's logprob until the text that it starts in is sent, since text lags behind its tokens.
import type { DrawnToken, Tokenizer } from '@rlvr/core'
import type { Logprob, TokenLogprob } from '@rlvr/server'

/** JSON has no infinity, and this is what OpenAI sends in its place. */
const LEAST = -9999

export class Logprobs {
  private readonly decoder = new TextDecoder('utf-8', { ignoreBOM: true })
  private readonly waiting: { start: number; entry: Logprob }[] = []
  private taken = 0

  /** `written` characters come before the first token. */
  constructor(
    private readonly tokenizer: Tokenizer,
    private written: number,
  ) {}

  add(token: DrawnToken): void {
    if (token.stop === 'end') return
    const entry = { ...this.describe(token), top_logprobs: token.top?.map((one) => this.describe(one)) ?? [] }
    this.waiting.push({ start: this.written, entry })
    this.written += this.decoder.decode(Uint8Array.from(entry.bytes), { stream: true }).length
  }

  /** Those of the tokens that start in the next `length` characters. */
  take(length: number): Logprob[] {
    this.taken += length
    const count = this.waiting.findLastIndex(({ start }) => start < this.taken) + 1
    return this.waiting.splice(0, count).map(({ entry }) => entry)
  }

  private describe({ id, logprob }: DrawnToken): TokenLogprob {
    const bytes = Buffer.from(this.tokenizer.bytesOf?.(id) ?? Buffer.from(this.tokenizer.decode([id])))
    return { token: bytes.toString(), logprob: Math.max(LEAST, logprob), bytes: [...bytes] }
  }
}
