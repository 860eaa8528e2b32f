// How an agent's end becomes a reply to grade, or a verdict.
import { accepted, rejected, unscorable, type Verdict } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { show, verdictFor } from '@rlvr/faults'
import { parse } from '@rlvr/tool-calls'

export interface Ending {
  result?: string
  ruling?: Verdict
}

/** The agent failed in a way that the policy cannot have caused. */
export const broken = (message: string): Ending => ({
  ruling: verdictFor('environment', { kind: 'error', message }, true),
})

export const asReply = (output: unknown): Ending => ({
  result: typeof output === 'string' ? output : (JSON.stringify(output) ?? ''),
})

/** A command prints its score as JSON, on its last line. */
export function asScore(output: unknown): Ending {
  const parsed = typeof output === 'string' ? parse(output.trim().split('\n').at(-1)!) : { value: output }
  const value = 'value' in parsed ? parsed.value : output
  const { score, reply } = isObject(value) ? value : { score: value, reply: undefined }
  const result = reply === undefined ? {} : asReply(reply)
  if (score === null) return { ...result, ruling: unscorable('no-score') }
  if ((typeof score !== 'number' && typeof score !== 'boolean') || !(Number(score) >= 0 && Number(score) <= 1))
    return broken(`the agent must return a score from 0 to 1, or { score, reply }, not ${show(output)}`)
  return { ...result, ruling: Number(score) === 1 ? accepted('scored') : rejected('scored', { score: Number(score) }) }
}
