// Reads what a verifier returned. docs/verifiers.md lists the codes.
import type { Verdict } from '@rlvr/core'
import { show } from '@rlvr/faults'

export const isShare = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value <= 1

export const asJson = <T>(value: T): T => JSON.parse(JSON.stringify(value))

/** Checks what a verifier returned, and fills in what it left out. */
export function readVerdict(given: unknown): Verdict {
  const fields = (given ?? {}) as Partial<Verdict>
  const { verdict, reason = verdict, score = Number(verdict === 'accepted'), confidence = 1, details } = fields
  const scored = (verdict === 'accepted' || verdict === 'rejected') && isShare(score) && isShare(confidence)
  if (!(scored || verdict === 'unscorable') || typeof reason !== 'string') {
    throw new Error(
      `malformed verdict: ${show(given)}. Return accepted(), rejected(reason) or unscorable(reason), with any score in 0..1.`,
    )
  }
  const head = scored ? { score, confidence } : { score: null, confidence: 0 }
  return { verdict: verdict!, ...head, reason, ...(details && { details: asJson(details) }) }
}

/** Something that the verifier needs is missing or down, so the row is not to blame. */
export const isUnavailable = (verdict: Verdict | null): boolean => verdict?.details?.failure === 'unavailable'

/** The verdict's reason for people to read, with any explanation. */
export const problemOf = ({ reason, details }: Verdict): string =>
  typeof details?.problem === 'string' ? `${reason}: ${details.problem}` : reason
