import type { Verdict } from './records.js'

type Extras = Partial<Pick<Verdict, 'confidence' | 'details'>> & { score?: number }

export const accepted = (reason = 'match', extras: Extras = {}): Verdict => ({
  verdict: 'accepted',
  score: 1,
  confidence: 1,
  reason,
  ...extras,
})

/** An incorrect answer, or any failure that the completion caused. `score` gives partial credit. */
export const rejected = (reason: string, extras: Extras = {}): Verdict => ({
  verdict: 'rejected',
  score: 0,
  confidence: 1,
  reason,
  ...extras,
})

/** The row or the infrastructure failed. This never becomes a reward of 0. */
export const unscorable = (reason: string, extras: Pick<Extras, 'details'> = {}): Verdict => ({
  verdict: 'unscorable',
  score: null,
  confidence: 0,
  reason,
  ...extras,
})
