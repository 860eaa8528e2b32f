// Turns a judge's rulings into a verdict.
import {
  type AnswerKind,
  accepted,
  definePlugin,
  InputError,
  mean,
  type Need,
  rejected,
  type Task,
  unscorable,
  type Verdict,
  type Verifier,
} from '@rlvr/core'
import { checkJudge } from './check.js'
import { type Failure, isFailure, type Judge, type Ruling } from './judge.js'
import { checkOptions, type JudgeOptions, schema } from './options.js'
import { type Mode, rubricPrompt, verdictPrompt } from './prompts.js'
import { READS, type Reading, textOf } from './reading.js'
import { MAX_CRITERIA, parseRubric, readRubric } from './rubric.js'

const KINDS: Record<Reading, AnswerKind> = { answer: 'text', 'last-line': 'reply', reply: 'reply', all: 'outcome' }
const REASONS: Record<Mode, [yes: string, no: string]> = {
  reference: ['match', 'mismatch'],
  rubric: ['criteria-met', 'criteria-unmet'],
  fallacies: ['sound', 'fallacy'],
  coherence: ['coherent', 'incoherent'],
}
const TOKENS_PER_CRITERION = 64
/** Takes a reply's place, to learn whether the judge fails without it too. */
const STAND_IN = 'I do not know.'

const isBlank = (text: string): boolean => !/[\p{L}\p{N}\p{S}]/u.test(text)

const judgeFailed = ({ problem }: Failure): Verdict =>
  unscorable(`judge-failed: ${problem}`, { details: { failure: 'unavailable' } })

function createVerifier(judge: Judge, writer: Judge, options: JudgeOptions): Verifier {
  const { mode, instruction, maxLength, read = READS[mode], maxCriteria = 5, pass = 1 } = options
  const isSoft = options.score === 'soft'

  async function rubricOf(task: Task): Promise<string[] | Verdict> {
    const own = task.fields?.rubric ?? ''
    if (own !== '') {
      const problem = `"rubric" must be a list of 1 to ${MAX_CRITERIA} short texts, or have one on each line`
      return readRubric(own) ?? unscorable('bad-rubric', { details: { problem } })
    }
    if (options.criteria) return options.criteria
    const maxTokens = TOKENS_PER_CRITERION * maxCriteria
    const written = await writer.write(rubricPrompt(task, maxCriteria), { maxTokens })
    if (isFailure(written)) return judgeFailed(written)
    const criteria = parseRubric(written, maxCriteria)
    const problem = `the model wrote no list, but ${JSON.stringify(written.text.slice(0, 60))}`
    return criteria.length > 0 ? criteria : unscorable('no-rubric', { details: { problem } })
  }

  /** A failure that comes back is the reply's own doing only if it is `unclear` or `refused`. */
  async function rule(task: Task, response: string, criterion: string | undefined): Promise<Ruling | Failure> {
    const ask = (response: string): Promise<Ruling | Failure> =>
      judge.ask(verdictPrompt({ mode, instruction, task, response, criterion }), { probability: isSoft })
    const result = await ask(response)
    if (!isFailure(result) || result.failure === 'unavailable') return result
    const without = await ask(STAND_IN)
    // A second try, so that a passing fault is not held against the reply.
    return isFailure(without) ? { ...without, failure: 'unavailable' } : ask(response)
  }

  function scoreOf(result: Ruling | Failure): number {
    if (isFailure(result)) return 0
    // However unsure the judge is, a NO must not score more than a YES.
    const sure = isSoft ? Math.max(0.5, result.probability!) : 1
    return result.yes ? sure : 1 - sure
  }

  return {
    answerKind: KINDS[read],
    bounded: true,
    ownDeadline: true,
    async verify({ answer, task }) {
      const reference = mode === 'reference' ? task.reference?.trim() : undefined
      if (mode === 'reference' && !reference) return unscorable('no-reference')
      const response = textOf(answer, read)
      // To cut it short would hide its end from the judge.
      if (response.length > maxLength) return rejected('too-long')
      // Judges often accept bare punctuation, so they are asked only where that is the reference too.
      if (response === '' || (isBlank(response) && !(reference && isBlank(reference)))) return rejected('empty')
      const criteria = mode === 'rubric' ? await rubricOf(task) : [undefined]
      if (!Array.isArray(criteria)) return criteria

      const results = await Promise.all(criteria.map((criterion) => rule(task, response, criterion)))
      const failures = results.filter(isFailure)
      const outage = failures.find(({ failure }) => failure === 'unavailable')
      if (outage) return judgeFailed(outage)

      const met = results.map((result) => !isFailure(result) && result.yes)
      const scores = results.map(scoreOf)
      const each = criteria.map((criterion = '', at) => ({ criterion, met: met[at]!, score: scores[at]! }))
      const [failure] = failures
      const details = { ...(mode === 'rubric' && { criteria: each }), ...(failure && { problem: failure.problem }) }
      const extras = {
        score: mean(scores),
        confidence: mean(results.map((result) => (isFailure(result) ? 1 : (result.probability ?? 1)))),
        ...(Object.keys(details).length > 0 && { details }),
      }
      if (mean(met.map(Number)) >= pass) return accepted(REASONS[mode][0], extras)
      return rejected(failure ? `judge-${failure.failure}` : REASONS[mode][1], extras)
    },
  }
}

export const verifier = definePlugin({
  name: '@rlvr/plugin-reward-judge',
  kernel: '^1.0.0',
  schema,
  check: checkOptions,
  mayChange: ['known'],
  storedDefaults: { known: false },
  provides: ['verifier'],
  requires: ({ judge, writer, known }): Need[] => [
    { kind: 'judge', id: judge, optional: true },
    ...(writer === undefined ? [] : [{ kind: 'judge', id: writer } as const]),
    ...(typeof known === 'string' ? [{ kind: 'reader', optional: true } as const] : []),
  ],
  setup(ctx, options) {
    const judge = ctx.find('judge', options.judge)
    if (!judge) {
      throw new InputError(
        'it needs a judge. Use a config that also lists "@rlvr/plugin-reward-judge#endpoint" or "@rlvr/plugin-reward-judge#local".',
      )
    }
    const verifier = createVerifier(judge, ctx.get('judge', options.writer ?? options.judge), options)
    ctx.provide('verifier', verifier)
    ctx.on('stageStart', async () => {
      if (options.known && ctx.position.stageStep === 0) await checkJudge(ctx, verifier, options)
    })
  },
})
