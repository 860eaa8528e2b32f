// How a call of a plugin's code can fail, and whether an outage is behind it.
import { inspect } from 'node:util'
import { messageOf, rejected, unscorable, type Verdict } from '@rlvr/contracts'

export interface Fault {
  /** It becomes the verdict's `details.failure`. */
  kind: 'error' | 'timeout' | 'crash' | 'infrastructure'
  message: string
  /** The failure came from outside the process, so it may pass. */
  external?: boolean
}

export type Outcome<T = unknown> = { value: T; fault?: undefined } | { fault: Fault }

/** What Node, fetch and the common HTTP clients put on an error. */
interface Details {
  name?: unknown
  code?: unknown
  status?: unknown
  statusCode?: unknown
  response?: { status?: unknown }
  hostname?: string
  address?: string
  cause?: unknown
}

const MAX_MESSAGE = 500
const OUTAGE_CODE =
  /^(ECONN(REFUSED|RESET)|E(HOST|NET)UNREACH|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|E[MN]FILE|ENO(SPC|MEM)|EAGAIN|UND_ERR_.*)$/
/** 500 is not among them: a server also gives it for an input that it cannot handle. */
const OUTAGE_STATUS = /^(429|50[234]|529)$/
const STATUS_IN_TEXT =
  /(?:^|\b(?:http(?:\/[\d.]+)?|status|code|error|failed|returned|answered|responded)(?: with)?\W+)([45]\d\d)\b/i
const OUTAGE_IN_TEXT = /too many requests|rate.limit|service unavailable|bad gateway|gateway time/i

export const show = (value: unknown): string => inspect(value, { depth: 1, breakLength: Infinity }).slice(0, 200)

export const timedOut = (seconds: number): Fault => ({ kind: 'timeout', message: `timed out after ${seconds} s` })

/** `target` is what failed. With `isRows`, the row or the infrastructure is to blame, and otherwise the completion. */
export const verdictFor = (target: string, { kind, message }: Fault, isRows: boolean): Verdict =>
  (isRows ? unscorable : rejected)(message, { details: { failure: kind, in: target } })

/**
 * `input` is what the call was given. An outage excuses the completion, so a status, a phrase or a host that the
 * input holds does not count as one: the policy may have written it.
 */
export function faultOf(error: unknown, input: unknown = ''): Fault {
  const text = error instanceof Error || typeof error === 'string' ? messageOf(error) : show(error)
  const outer: Details = Object(error)
  const chain: Details[] = [outer, Object(outer.cause), Object(Object(outer.cause).cause)]
  const given = JSON.stringify(input, (_, value) => (typeof value === 'number' ? undefined : value))?.toLowerCase()
  const isEcho = (word?: string): boolean => !!word && !!given?.includes(word.toLowerCase())
  const found = (pattern: RegExp): string | undefined => [pattern.exec(text)?.at(-1)].find((word) => !isEcho(word))

  const code = chain.find((one) => OUTAGE_CODE.test(String(one.code)) && !isEcho(one.hostname ?? one.address))?.code
  const status =
    chain.map((one) => one.status ?? one.statusCode ?? one.response?.status).find(Boolean) ?? found(STATUS_IN_TEXT)
  const isOutage = !!code || OUTAGE_STATUS.test(String(status)) || !!found(OUTAGE_IN_TEXT)
  const external = isOutage || Number(status) >= 500 || outer.name === 'TimeoutError'
  const message = code && !text.includes(String(code)) ? `${text} (${code})` : text || 'an error with no message'
  return { kind: isOutage ? 'infrastructure' : 'error', message: message.slice(0, MAX_MESSAGE), external }
}
