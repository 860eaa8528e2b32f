// The policy losses. Each is a surrogate per token and a weight per token: loss = Σ weight · surrogate.
import { type Loss, mean, policyLength, type Sample, sum } from '@rlvr/core'
import type { LossOptions } from './loss-options.js'

interface Token {
  logprob: number
  ratio: number
  advantage: number
}
interface Bounds {
  low: number
  high: number
  dual: number
}
/** `slope` is the derivative with respect to the log of the ratio. */
interface Term {
  value: number
  slope: number
  clipped: boolean
}
interface Sizes {
  length: number
  sequences: number
  tokens: number
  maxTokens: number
}
interface Method {
  surrogate(token: Token, bounds: Bounds): Term
  weight(sizes: Sizes): number
  clip: [low: number, high: number]
  /** One ratio for the whole sequence: the geometric mean of its tokens'. */
  bySequence?: boolean
}

function clipped({ ratio, advantage }: Token, { low, high, dual }: Bounds): Term {
  const bounded = advantage >= 0 ? Math.min(ratio, high) : Math.min(Math.max(ratio, low), dual)
  const value = -bounded * advantage
  return { value, slope: bounded === ratio ? value : 0, clipped: bounded !== ratio && advantage !== 0 }
}

/** CISPO clips the ratio as a constant weight, so a clipped token still has a gradient. */
function weightedLogprob({ logprob, ratio, advantage }: Token, { high }: Bounds): Term {
  const slope = -Math.min(ratio, high) * advantage
  return { value: slope * logprob, slope, clipped: ratio > high }
}

const perSequence = ({ sequences, length }: Sizes): number => 1 / (sequences * length)
const perToken = ({ tokens }: Sizes): number => 1 / tokens
const fixed = ({ sequences, maxTokens }: Sizes): number => 1 / (sequences * maxTokens)

const methods = {
  grpo: { surrogate: clipped, weight: perSequence, clip: [0.2, 0.2] },
  ppo: { surrogate: clipped, weight: perToken, clip: [0.2, 0.2] },
  dapo: { surrogate: clipped, weight: perToken, clip: [0.2, 0.28] },
  'dr-grpo': { surrogate: clipped, weight: fixed, clip: [0.2, 0.2] },
  gspo: { surrogate: clipped, weight: perSequence, clip: [3e-4, 4e-4], bySequence: true },
  cispo: { surrogate: weightedLogprob, weight: perToken, clip: [1, 4] },
} satisfies Record<string, Method>

/** Log-ratios are bounded, so that one stray token cannot overflow. */
const MAX_LOG_RATIO = 20
const MAX_KL = 10
const bound = (logRatio: number): number => Math.max(-MAX_LOG_RATIO, Math.min(MAX_LOG_RATIO, logRatio))

/** The k3 estimate of KL(policy ‖ reference) at one token, and its derivative by the policy's logprob. */
function k3(logprob: number, reference: number): Omit<Term, 'clipped'> {
  const d = bound(reference - logprob)
  const value = Math.expm1(d) - d
  return value > MAX_KL ? { value: MAX_KL, slope: 0 } : { value, slope: -Math.expm1(d) }
}

/** The factor makes the gradient that of KL(policy ‖ reference). */
function timesRatio({ value, slope }: Omit<Term, 'clipped'>, logRatio: number): Omit<Term, 'clipped'> {
  const ratio = Math.exp(bound(logRatio))
  return { value: value * ratio, slope: (slope + value) * ratio }
}

export function policyLoss(options: LossOptions): Required<Loss> {
  const { method = 'grpo', kl = 0, entropy: bonus = 0, importanceCap, dualClip = Infinity, maxTokens } = options
  const { surrogate, weight, clip, bySequence }: Method = methods[method]
  const bounds = { low: 1 - (options.clipLow ?? clip[0]), high: 1 + (options.clipHigh ?? clip[1]), dual: dualClip }
  const inert = ({ advantage }: Sample): boolean =>
    kl === 0 && bonus === 0 && [advantage].flat().every((value) => value === 0)

  const prepare: Loss['prepare'] = (batch) => {
    const sizes = { sequences: batch.length, tokens: sum(batch.map(policyLength)), maxTokens }
    const seen = sum(batch.filter((sample) => !inert(sample)).map(policyLength))
    return (sample, { logprobs, entropy }) => {
      const { advantage, oldLogprobs: old = logprobs, referenceLogprobs: reference } = sample
      const w = weight({ ...sizes, length: logprobs.length })
      const gaps = sample.logprobs.map((sampled, t) => old[t]! - sampled)
      const logRatios = logprobs.map((logprob, t) => logprob - old[t]!)
      const shared = bySequence ? mean(logRatios) : undefined
      const terms = logprobs.map((logprob, t) => {
        const ratio = Math.exp(bound(shared ?? logRatios[t]!))
        const correction = importanceCap ? Math.min(Math.exp(bound(gaps[t] ?? 0)), importanceCap) : 1
        const own = typeof advantage === 'number' ? advantage : advantage[t]!
        return surrogate({ logprob, ratio, advantage: correction * own }, bounds)
      })
      const sharedSlope = bySequence ? mean(terms.map(({ slope }) => slope)) : undefined
      const plain = kl > 0 ? logprobs.map((logprob, t) => k3(logprob, reference![t]!)) : []
      const drift = options.klCorrection ? plain.map((term, t) => timesRatio(term, logRatios[t]!)) : plain
      const divergence = sum(drift.map(({ value }) => value))
      return {
        value: w * (sum(terms.map(({ value }) => value)) + kl * divergence - bonus * sum(entropy)),
        dLogprobs: terms.map(({ slope }, t) => w * ((sharedSlope ?? slope) + kl * (drift[t]?.slope ?? 0))),
        ...(bonus > 0 && { dEntropy: entropy.map(() => -w * bonus) }),
        metrics: {
          ...(kl > 0 && { kl: divergence / seen }),
          clipShare: terms.filter((term) => term.clipped).length / seen,
          samplerGap: sum(gaps.map(Math.abs)) / seen,
        },
      }
    }
  }
  return { prepare, inert }
}
