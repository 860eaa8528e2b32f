// From a learner's sequences to what its network must compute, and from a loss's terms to their totals.
import { InputError, type LossTerm, type Metrics, type Sequence } from '@rlvr/contracts'

export interface ModelLimits {
  vocabulary: number
  contextLength: number
}

/** Tokens to run through the network. The first `promptLength` are the prompt's. */
export interface TokenRun {
  tokens: readonly number[]
  promptLength: number
}

export interface PreparedSequence extends TokenRun {
  /** Each policy token, and the position that predicts it. */
  targets: { token: number; position: number }[]
}

export type DerivativeKind = 'dLogprobs' | 'dEntropy' | 'dValues'

export function checkTokens(tokens: readonly number[], { vocabulary, contextLength }: ModelLimits): void {
  if (tokens.length > contextLength) {
    throw new InputError(
      `A sequence has ${tokens.length} tokens, but the model takes ${contextLength}. Shorten the prompt or the completion.`,
    )
  }
  const at = tokens.findIndex((token) => !(Number.isInteger(token) && token >= 0 && token < vocabulary))
  if (at >= 0) {
    throw new InputError(`The model has no token id ${tokens[at]}. Use the tokenizer that came with its weights.`)
  }
}

export function prepareSequence({ promptIds, tokens, spans }: Sequence, limits: ModelLimits): PreparedSequence {
  if (promptIds.length === 0) throw new Error('A sequence needs at least one prompt token.')
  // Nothing after the last policy token matters, and that token itself predicts nothing.
  const whole = promptIds.concat(tokens.slice(0, spans.at(-1)?.end ?? 0))
  checkTokens(whole, limits)
  const targets = spans.flatMap(({ start, end }) =>
    tokens.slice(start, end).map((token, at) => ({ token, position: promptIds.length + start + at - 1 })),
  )
  return { tokens: whole.slice(0, Math.max(1, whole.length - 1)), promptLength: promptIds.length, targets }
}

export function sharedLength(a: readonly number[], b: readonly number[]): number {
  let at = 0
  while (at < a.length && a[at] === b[at]) at++
  return at
}

/** An order for sorting, which puts shared prefixes side by side. */
export function byTokens({ tokens: a }: TokenRun, { tokens: b }: TokenRun): number {
  const at = sharedLength(a, b)
  return (a[at] ?? -1) - (b[at] ?? -1)
}

/** One kind of derivative for the targets of all `sequences`. It is 0 where a term has none, or is missing. */
export const joinDerivatives = (
  sequences: readonly PreparedSequence[],
  terms: readonly LossTerm[],
  kind: DerivativeKind,
): number[] =>
  sequences.flatMap(({ targets: { length } }, at) => {
    const values = terms[at]?.[kind] ?? new Array<number>(length).fill(0)
    if (values.length !== length) throw new Error(`The loss gave ${values.length} ${kind} for ${length} tokens.`)
    return values
  })

/** Give the terms in the batch's order, so that the totals do not depend on how it was split. */
export function sumTerms(terms: readonly LossTerm[]): { loss: number; metrics: Metrics } {
  const total = { loss: 0, metrics: {} as Metrics }
  for (const { value, metrics = {} } of terms) {
    total.loss += value
    for (const [name, part] of Object.entries(metrics)) total.metrics[name] = (total.metrics[name] ?? 0) + part
  }
  return total
}
