// Forward and backward passes over a batch, a pack at a time on every rank.
import type { LossTerm, Metrics, ScoreOptions, Sequence, SequenceLoss, TokenScores } from '@rlvr/core'
import {
  byTokens,
  type DerivativeKind,
  joinDerivatives,
  type PreparedSequence,
  prepareSequence,
  sumTerms,
} from '@rlvr/core/engines'
import type { Budget, Keeps } from './budget.js'
import { type Derivatives, type Facts, shares } from './methods.js'
import { arraysOf, divide, ownRows, split } from './pack.js'
import type { Call, Ranks, Trip } from './ranks.js'

export interface Workers {
  ranks: Ranks
  facts: Facts
  budget: Budget
  /** Whether to checkpoint layers even where their activations would fit. */
  recompute: boolean
}

interface Entry extends PreparedSequence {
  index: number
}

interface Batch {
  entries: Entry[]
  keeps: Keeps
}

/** What a rank with no work runs when its peers need its shards. */
const FILLER: Entry = { index: -1, tokens: [0], promptLength: 1, targets: [{ token: 0, position: 0 }] }

/** Each rank's batches. Ranks get equal numbers of the tokens that are computed. */
function plan({ ranks, facts, budget }: Workers, entries: Entry[], keeps: Keeps): Batch[][] {
  const costs = shares(facts) ? ownRows(entries) : entries.map(({ tokens }) => tokens.length)
  return divide(entries, costs, ranks.count).map((share) =>
    split(share, (size) => budget.fitsPack(size, keeps), budget.preferredRows).map(({ items, size }) => ({
      entries: items,
      keeps: keeps === 'activations' && !budget.fitsPack(size, keeps) ? 'inputs' : keeps,
    })),
  )
}

async function forward(call: Call, { entries, keeps }: Batch, chunk: number, options: ScoreOptions) {
  const { pack, depth } = arraysOf(entries)
  const rows = entries.flatMap(({ targets }, at) => targets.map(({ position }) => pack.members[at * depth + position]!))
  const tokens = entries.flatMap(({ targets }) => targets.map(({ token }) => token))
  const flat = await call('forward', {
    name: options.weights ?? 'policy',
    temperature: options.temperature ?? 1,
    targets: { rows: Int32Array.from(rows), tokens: Int32Array.from(tokens) },
    trains: keeps !== 'nothing',
    recomputes: keeps === 'inputs',
    pack,
    depth,
    chunk,
  })
  let end = 0
  return entries.map(({ targets }): TokenScores => {
    end += targets.length
    const own = (all?: Float32Array): number[] => Array.from(all?.subarray(end - targets.length, end) ?? [])
    return {
      logprobs: own(flat.logprobs),
      entropy: own(flat.entropy),
      ...(flat.values && { values: own(flat.values) }),
    }
  })
}

function derivativesOf(entries: Entry[], terms: LossTerm[]): Derivatives {
  const join = (kind: DerivativeKind): Float32Array => Float32Array.from(joinDerivatives(entries, terms, kind))
  return { dLogprobs: join('dLogprobs'), dEntropy: join('dEntropy'), dValues: join('dValues') }
}

function run(workers: Workers, sequences: readonly Sequence[], keeps: Keeps, visit: (batch: Batch) => Trip) {
  const { ranks, budget, facts } = workers
  const entries = sequences.map((sequence, index) => ({ ...prepareSequence(sequence, facts), index })).sort(byTokens)
  return budget.halving(ranks, keeps === 'nothing' ? 'scoring' : 'training', () => {
    const lanes = plan(workers, entries, keeps)
    const splits = lanes.map((batches) => batches.map(({ entries, keeps }) => [entries.length, keeps]))
    const trips = lanes.map((batches) => batches.map(visit).values())
    return [JSON.stringify([splits, budget.logitRows]), () => ranks.travel(trips, visit({ entries: [FILLER], keeps }))]
  })
}

export async function score(
  workers: Workers,
  sequences: readonly Sequence[],
  options: ScoreOptions,
): Promise<TokenScores[]> {
  const scores: TokenScores[] = []
  await run(workers, sequences, 'nothing', (batch) => async (call) => {
    const own = await forward(call, batch, workers.budget.logitRows, options)
    for (const [at, entry] of batch.entries.entries()) if (entry !== FILLER) scores[entry.index] = own[at]!
  })
  return scores
}

/** Leaves each rank with the gradient of its share. */
export async function accumulate(
  workers: Workers,
  sequences: readonly Sequence[],
  loss: SequenceLoss,
  options: ScoreOptions,
): Promise<{ loss: number; metrics: Metrics }> {
  const { ranks, budget, recompute } = workers
  const terms: LossTerm[] = []
  await run(workers, sequences, recompute ? 'inputs' : 'activations', (batch) => async (call) => {
    const { entries } = batch
    const scores = await forward(call, batch, budget.logitRows, options)
    let derivatives = derivativesOf(entries, [])
    try {
      if (entries[0] === FILLER) return
      const own = entries.map(({ index }, at) => loss(scores[at]!, index))
      for (const [at, { index }] of entries.entries()) terms[index] = own[at]!
      derivatives = derivativesOf(entries, own)
    } finally {
      // With shards the other ranks wait for this backward pass, whatever became of the loss.
      const matters = Object.values(derivatives).some((values) => values.some((value) => value !== 0))
      if (matters || ranks.shards) await call('backward', { derivatives })
    }
  })
  return sumTerms(terms)
}

/** A trip with no effect, for a rank that has finished sampling before its peers. */
export const idleTrip: Trip = async (call) => void (await forward(call, { entries: [FILLER], keeps: 'nothing' }, 1, {}))
