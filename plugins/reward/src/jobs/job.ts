// A job is one call of code that may fail. It is plain data, so it runs the same in this process and in a worker.
import { inspect } from 'node:util'
import { type Awaitable, messageOf, type Verdict, type Verifier, type VerifyRequest } from '@rlvr/core'
import type { NamedPart } from '../options.js'
import { format } from '../parts/format.js'
import type { GroupInput, Measure } from '../types.js'

export type VerifyJob = { verifier: string; request: VerifyRequest }
export type PartJob = { part: string; input: GroupInput; blocks?: readonly string[] | undefined }
export type Job = VerifyJob | PartJob
export type ResultOf<J extends Job> = J extends VerifyJob ? Verdict : (Measure | null)[]

export interface Fault {
  kind: 'error' | 'timeout' | 'crash' | 'infrastructure'
  message: string
}

export type Outcome<T = unknown> = { value: T; fault?: undefined } | { fault: Fault }

/** What jobs call, by instance id and by part name. */
export interface Targets {
  verifiers: Map<string, Verifier>
  parts: Map<string, NamedPart>
}

const MAX_MESSAGE = 500
const OUTAGE =
  /^(ECONN(REFUSED|RESET)|E(HOST|NET)UNREACH|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|E[MN]FILE|ENOSPC|EAGAIN|UND_ERR_.*)$/

/** Starts the job at once, so that a deadline around this call covers its synchronous part. Never rejects. */
export async function perform(job: Job, { verifiers, parts }: Targets): Promise<Outcome> {
  try {
    if ('verifier' in job) return { value: readVerdict(await verifiers.get(job.verifier)!.verify(job.request)) }
    return { value: readValues(await callPart(parts.get(job.part)!, job), job.input.episodes.length) }
  } catch (error) {
    return { fault: faultOf(error) }
  }
}

export function faultOf(error: unknown): Fault {
  const { code, cause } = (error ?? {}) as { code?: unknown; cause?: { code?: unknown } }
  const text = error instanceof Error || typeof error === 'string' ? messageOf(error) : show(error)
  const outage = [code, cause?.code].find((code) => typeof code === 'string' && OUTAGE.test(code)) as string | undefined
  const message = outage && !text.includes(outage) ? `${text} (${outage})` : text || 'an error with no message'
  return { kind: outage ? 'infrastructure' : 'error', message: message.slice(0, MAX_MESSAGE) }
}

export const timedOut = (seconds: number): Fault => ({ kind: 'timeout', message: `timed out after ${seconds} s` })

function callPart(part: NamedPart, { input, blocks }: PartJob): Awaitable<unknown> {
  if (part.scoreGroup) return part.scoreGroup(input)
  const { task, position, episodes } = input
  return Promise.all(
    episodes.map((episode) => {
      const { text, answer, verdict } = episode
      return part.score
        ? part.score({ task, text, answer, verdict, episode, position })
        : format(episode, part.rubric, blocks)
    }),
  )
}

export const show = (value: unknown): string => inspect(value, { depth: 1, breakLength: Infinity }).slice(0, 200)

const isShare = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value <= 1

const asJson = <T>(value: T): T => JSON.parse(JSON.stringify(value))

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

export function readValues(given: unknown, count: number): (Measure | null)[] {
  if (!Array.isArray(given) || given.length !== count) {
    throw new Error(`malformed values: ${show(given)}. Return a list with one value for each episode.`)
  }
  return Array.from(given, (item) => {
    if (item === null) return null
    const { value, confidence = 1, metadata } = typeof item === 'object' ? item : ({ value: item } as Partial<Measure>)
    if (!(Number.isFinite(value) || typeof value === 'boolean') || !isShare(confidence)) {
      throw new Error(`malformed value: ${show(item)}. Return a finite number, or null where the part does not apply.`)
    }
    return { value: Number(value), confidence, ...(metadata !== undefined && { metadata: asJson(metadata) }) }
  })
}
