// Loaded by the engine, in the process that holds the logits.
import type { DecodingStep, DrawSettings } from '@rlvr/core'

export interface AdaptiveOptions {
  temperature: number
  topK: number
  topP: number
  /** Thresholds, in bits. */
  sure: number
  highEntropy: number
  highVarentropy: number
}

/** The first rule that matches sets how the token is drawn. */
export default function adaptive({ temperature, topK, topP, sure, highEntropy, highVarentropy }: AdaptiveOptions) {
  return (step: Pick<DecodingStep, 'entropy' | 'varentropy'>): DrawSettings => {
    const [entropy, varentropy] = [step.entropy / Math.LN2, step.varentropy / Math.LN2 ** 2]
    if (entropy < sure && varentropy < highVarentropy) return { temperature: 0 }
    // A few strong candidates and a long tail: a fork that is worth exploring.
    if (entropy < highEntropy && varentropy >= highVarentropy)
      return { temperature: 1.2 * temperature, topK: 2 * topK, topP }
    // Lost: spread over the likelier tokens, and keep out of the tail.
    if (entropy >= highEntropy) return { temperature: 1.3 * temperature, topK, topP: 0.8 * topP }
    return { temperature, topK, topP }
  }
}
