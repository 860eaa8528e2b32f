// What trainers and workers keep in Redis. All of it is data: nothing in it names code to load.
import { parseJson } from '@rlvr/answers'
import { unscorable, type Verdict, type VerifyRequest } from '@rlvr/core'

/** Part of a queue's name, so two versions never share jobs. */
export const PROTOCOL = 1

export interface JobData {
  /** Who waits for the verdict. */
  client: string
  request: VerifyRequest
  /** The workers on which the verifier was unavailable. */
  tried?: string[]
}

export interface Reply {
  id: string
  verdict: Verdict
}

/** How long replies, and a queue's own keys, outlast their last use. */
export const KEEP_SECONDS = 3600

export const keysOf = (prefix: string) => ({
  /** The set of workers that may be alive. */
  workers: `${prefix}:workers`,
  /** A worker's identity. It expires with the worker's lease. */
  worker: (id: string): string => `${prefix}:worker:${id}`,
  /** The list of replies to one trainer. */
  replies: (client: string): string => `${prefix}:replies:${client}`,
})

/** An object's fields, or none for anything else. */
export const parseRecord = <T>(text: string | null): Partial<T> => Object(parseJson(text ?? ''))

export function isJobData(data: unknown): data is JobData {
  const { client, request } = Object(data) as Partial<JobData>
  const isClient = typeof client === 'string' && /^[\w-]{1,64}$/.test(client)
  return isClient && typeof request?.answer === 'string' && request.task instanceof Object
}

const isShare = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value <= 1

export function isVerdict(given: unknown): given is Verdict {
  const { verdict, score, confidence, reason } = Object(given) as Partial<Verdict>
  const isScored = (verdict === 'accepted' || verdict === 'rejected') && isShare(score)
  return (isScored || (verdict === 'unscorable' && score === null)) && isShare(confidence) && typeof reason === 'string'
}

/** The verdict for whatever the queue of the entry `id` is to blame for. */
export const queueFault = (id: string, cause: string): Verdict =>
  unscorable(cause, { details: { failure: 'infrastructure', in: id } })
