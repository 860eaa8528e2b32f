// How far a rounded model agrees with the trained one, and whether it has lost the training.

/** In nats. Merging changes the order of fp32 sums, so no two sides agree exactly. */
export const TOLERANCE = 2e-3

/** A greedy completion, with the logprobs that its own model gave. */
export interface Path {
  tokens: number[]
  logprobs: number[]
}

/** One question: a candidate's completion, what the other two models make of its tokens, and the trained model's own. */
export interface Trial {
  path: Path
  trained: number[]
  /** Absent if there is no base model to ask. */
  base: number[] | undefined
  own: Path
}

export interface Agreement {
  questions: number
  /** Greedy completions that equal the trained model's. */
  equal: number
  /** Those that first depart from it at a token which is no near tie. */
  changed: number
  /** The mean distance of its logprobs from the trained model's, in nats. */
  gap: number
  /** The same distance for the base model, on the same tokens. */
  change?: number
  /** The share of training's change that it keeps: 1 − gap / change. Absent where rounding hides that change. */
  kept?: number
}

/** A departure is no near tie if the trained model finds its own token this many nats likelier, so 4.5 times. */
const CLEAR_MARGIN = 1.5
/** The largest gap that rounding explains, by the bits that a precision keeps at least. */
const GAP_LIMITS = [
  [16, 0.05],
  [8, 0.3],
  [0, 1],
] as const
/** Standard deviations by which a count must exceed a fair coin's. Chance gets there once in 30,000 times. */
const SIGNIFICANT = 4

const mean = (values: number[]): number => values.reduce((a, b) => a + b, 0) / values.length
const distances = (a: number[], b: number[]): number[] => a.map((value, at) => Math.abs(value - b[at]!))

/** Only the first departure counts. After it the two completions have different pasts, however near the tie was. */
function isChanged({ path, trained, own }: Trial): boolean {
  const at = path.tokens.findIndex((id, place) => id !== own.tokens[place])
  return at >= 0 && at < own.tokens.length && own.logprobs[at]! - trained[at]! > CLEAR_MARGIN
}

/** For each token, the distances between the three models. */
function sidesOf(trials: Trial[]) {
  const [path, trained] = [trials.flatMap(({ path }) => path.logprobs), trials.flatMap(({ trained }) => trained)]
  const base = trials.every(({ base }) => base) ? trials.flatMap(({ base }) => base!) : undefined
  return {
    toTrained: distances(path, trained),
    toBase: base && distances(path, base),
    between: base && distances(trained, base),
  }
}

export function agreementOf(trials: Trial[]): Agreement {
  const { toTrained, between } = sidesOf(trials)
  const [gap, change] = [mean(toTrained), between && mean(between)]
  return {
    questions: trials.length,
    equal: trials.filter(({ path, own }) => String(path.tokens) === String(own.tokens)).length,
    changed: trials.filter(isChanged).length,
    gap,
    ...(change !== undefined && { change }),
    ...(change !== undefined && change >= Math.max(gap, TOLERANCE) && { kept: 1 - gap / change }),
  }
}

/**
 * Rounding moves a model away from both others alike, so however little was learnt, a sound export is nearer to the
 * base model on half of the tokens at most. One without the training is nearer on almost all, and by far.
 */
function followsBase(trials: Trial[]): boolean {
  const { toTrained, toBase, between } = sidesOf(trials)
  if (!toBase || mean(toBase) > mean(toTrained) / 2) return false
  const telling = between!.flatMap((distance, at) => (distance > TOLERANCE ? at : []))
  const nearer = telling.filter((at) => toBase[at]! < toTrained[at]!).length
  return nearer - telling.length / 2 > (SIGNIFICANT * Math.sqrt(telling.length)) / 2
}

/** `f16` has 16, and `q8_0` has 8. */
export const bitsOf = (precision: string): number => Number(/\d+/.exec(precision)?.[0] ?? 0)

/** Why these are not the trained model's completions, if they are not. */
export function faultOf(trials: Trial[], precision: string): string | undefined {
  const { questions, changed, gap } = agreementOf(trials)
  const [, limit] = GAP_LIMITS.find(([bits]) => bitsOf(precision) >= bits)!
  if (followsBase(trials)) return 'follows the base model and not the trained one'
  if (!(gap <= limit))
    return `gives logprobs that are ${gap.toPrecision(2)} from the trained model's, where rounding explains ${limit}`
  if (changed >= Math.max(3, questions / 2))
    return `clearly changes the trained model's completion on ${changed} of ${questions} questions`
  return undefined
}
