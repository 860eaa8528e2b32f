import { BadTask, parseJson } from '@rlvr/answers'
import { type AnswerKind, definePlugin, lastTurn, rejected, type Verdict, type Verifier } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { verifyChoice } from './choice.js'
import { choicesOf, labelsIn, withText } from './choices.js'
import { continued } from './continued.js'
import { verifyGuidelines } from './guidelines.js'
import { ownSchema, verifyJson } from './json.js'
import { listedIn, verifyExact, verifyF1 } from './match.js'
import { type Mode, modes, schema, type TextOptions } from './options.js'
import { field, type Row } from './row.js'
import { compile } from './schemas.js'
import { meaningOf, verifyYesNo } from './yes-no.js'

export type { Guidelines, Mode, TextOptions } from './options.js'
export type { Row } from './row.js'

const MAX_ANSWER = 200_000

const verifiers: Record<Mode, (answer: string, row: Row, options: TextOptions) => Verdict> = {
  choice: verifyChoice,
  'yes-no': verifyYesNo,
  exact: verifyExact,
  f1: verifyF1,
  json: verifyJson,
  guidelines: verifyGuidelines,
}

const KINDS: Partial<Record<Mode, AnswerKind>> = { json: 'json', guidelines: 'reply' }

/** The mode that applies to a row. */
export function modeOf(row: Row, options: TextOptions = {}): Mode {
  const stated = options.mode ?? modes.find((mode) => mode === field(row, 'mode'))
  if (stated) return stated
  const reference = row.reference?.trim() ?? ''
  if (field(row, 'guidelines') !== undefined) return 'guidelines'
  if (ownSchema(row) !== undefined) return 'json'
  if (field(row, 'options', 'choices') !== undefined) return 'choice'
  if (options.guidelines) return 'guidelines'
  if (options.schema) return 'json'
  if (options.choices) return 'choice'
  // Lettered lines in a prompt are options only if the reference names one.
  const choices = choicesOf(row, options)
  if (choices && (labelsIn(reference, choices) || withText(reference, choices).length > 0)) return 'choice'
  if (/^\(?[A-J]\)?$/.test(reference)) return 'choice'
  if (meaningOf(reference)) return 'yes-no'
  if (listedIn(row)) return 'exact'
  const json = parseJson(reference)
  return isObject(json) || Array.isArray(json) ? 'json' : 'exact'
}

/** Checks an answer against a row, or against a bare reference. It needs no kernel. */
export function verifyText(answer: string, against: string | Row, options: TextOptions = {}): Verdict {
  const row = typeof against === 'string' ? { reference: against } : against
  const mode = modeOf(row, options)
  try {
    // The row is read even for an answer that is refused unread, so that a bad row is never a reward of 0.
    const verdict = verifiers[mode](answer.length > MAX_ANSWER ? '' : answer, row, options)
    const refusal = answer.length > MAX_ANSWER ? 'too-long' : answer.trim() === '' && 'empty'
    return { ...(refusal ? rejected(refusal) : verdict), details: { mode, ...(!refusal && verdict.details) } }
  } catch (error) {
    if (!(error instanceof BadTask)) throw error
    return error.verdict({ mode })
  }
}

export const createTextVerifier = (options: TextOptions = {}): Verifier => ({
  bounded: true,
  answerKind: (task) => KINDS[modeOf(task, options)] ?? 'text',
  verify: ({ answer, task, episode }) =>
    verifyText(episode ? continued(answer, lastTurn(episode).text, task, options) : answer, task, options),
})

export default definePlugin({
  name: '@rlvr/plugin-verifier-text',
  kernel: '^1.0.0',
  schema,
  check(options) {
    const readers: Record<string, Mode[]> = {
      choices: ['choice'],
      referenceIs: ['choice'],
      caseSensitive: ['exact', 'f1'],
      threshold: ['f1'],
      schema: ['json'],
      ignoreReference: ['json'],
      guidelines: ['guidelines'],
      partial: ['guidelines', 'json'],
    }
    const { mode } = options
    const unread = mode && Object.keys(options).find((name) => readers[name] && !readers[name].includes(mode))
    if (unread) return `the mode "${mode}" does not read the option "${unread}". Remove one of them.`
    try {
      if (options.schema) compile(options.schema)
      return undefined
    } catch (error) {
      return `option "schema" is not a JSON Schema: ${(error as Error).message}`
    }
  },
  provides: ['verifier'],
  setup: (ctx, options) => ctx.provide('verifier', createTextVerifier(options)),
})
