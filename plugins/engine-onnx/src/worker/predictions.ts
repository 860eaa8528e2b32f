// Reduces the sampler's probabilities to the little that an update needs of them. Whole rows would outgrow the tape.
import type { Network } from './network.js'
import { type Floats, floats, rowOf } from './rows.js'
import type { Entry } from './tape.js'

/** Below this, fp32 holds a probability with too few digits to take its log. */
const TINY = 1e-30

export interface Drawn {
  entry: Entry
  entropy: number
  temperature: number
  tokens: number[]
}

/** Rows wait here until there are enough for a fast product with the head. */
export class Predictions {
  private waiting: Drawn[] = []
  private probs: Floats | undefined

  constructor(private readonly network: Network) {}

  async add(drawn: Drawn, probs: Float32Array): Promise<void> {
    const { logitRows, vocabulary } = this.network
    this.probs ??= floats(logitRows, vocabulary)
    rowOf(this.probs, this.waiting.length).set(probs)
    if (this.waiting.push(drawn) === logitRows) await this.flush()
  }

  async flush(): Promise<void> {
    const waiting = this.waiting.splice(0)
    if (waiting.length === 0) return
    const { vocabulary } = this.network
    const probs = {
      shape: [waiting.length, vocabulary],
      data: this.probs!.data.subarray(0, waiting.length * vocabulary),
    }
    const { logTotal, expected } = await this.network.run(this.network.rough.expect, { probs })
    for (const [at, { entry, entropy, temperature, tokens }] of waiting.entries()) {
      const [row, shift] = [rowOf(probs, at), logTotal!.data[at]!]
      // An earlier round may have drawn other tokens here.
      const logprobs = new Map(entry.prediction?.temperature === temperature ? entry.prediction.logprobs : [])
      for (const token of tokens) if (row[token]! > TINY) logprobs.set(token, Math.log(row[token]!) - shift)
      entry.prediction = {
        temperature,
        logprobs,
        entropy: shift + entropy / Math.exp(shift),
        expected: rowOf(expected!, at),
      }
    }
  }
}
