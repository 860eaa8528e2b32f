// Splits by a hash of each row's question, so that a row's split does not depend on the other rows.
import { deriveSeed } from '@rlvr/core'
import type { Catalog } from './catalog.js'
import { drawFor } from './identity.js'
import { type Log, plural, Tally } from './messages.js'
import { type DataOptions, DEFAULT_SHARES } from './options.js'
import type { Split } from './split-names.js'

/** With fewer prompts than this, none is held out. */
const MIN_TO_SPLIT = 10

export interface Splits extends Record<Split, number[]> {
  /** Rows whose prompt came before. */
  duplicates: Tally
  /** Those of them with another reference. */
  conflicts: Tally
  /** Rows left out because a later split (validation, then test) has their prompt. */
  overlap: Tally
  /** Duplicates left out. */
  dropped: number
}

/** Held-out tasks come in a seeded order, so that the first few of them are a fair sample. */
export function splitCatalog(catalog: Catalog, options: DataOptions, log: Log): Splits {
  const seed = deriveSeed('split', options.splitSeed ?? 0)
  const draws = Float64Array.from(catalog.groups, (group) => drawFor(group, seed))
  const assigned = assign(catalog, draws, options, log)
  const splits: Splits = {
    train: [],
    validation: [],
    test: [],
    duplicates: new Tally(),
    conflicts: new Tally(),
    overlap: new Tally(),
    dropped: 0,
  }
  const firsts = new Map<number, number>()
  const heldIds = new Set<number>()
  for (const split of ['test', 'validation', 'train'] as const) {
    for (let index = 0; index < catalog.length; index++) {
      if (assigned[index] !== split) continue
      const [key, id] = [catalog.keys[index]!, catalog.ids[index]!]
      const first = firsts.get(key)
      if (first === undefined) firsts.set(key, index)
      else {
        const pair = (): string => `${catalog.place(index)} has the prompt of ${catalog.place(first)}`
        if (assigned[first] !== split) {
          splits.overlap.add(pair)
          continue
        }
        splits.duplicates.add(pair)
        if (catalog.ids[first] !== id) splits.conflicts.add(pair)
        // A held-out task that counted twice would narrow its interval for nothing.
        if (split === 'train' ? options.duplicates === 'drop' : heldIds.has(id)) {
          splits.dropped++
          continue
        }
      }
      if (split !== 'train') heldIds.add(id)
      splits[split].push(index)
    }
    if (split !== 'train') splits[split].sort((a, b) => draws[a]! - draws[b]! || catalog.ids[a]! - catalog.ids[b]!)
  }
  report(splits, options, log)
  return splits
}

function assign(catalog: Catalog, draws: Float64Array, options: DataOptions, log: Log): Split[] {
  const { declared, groups } = catalog
  if (options.testOnly) return declared.includes('test') ? declared : declared.map(() => 'test')
  const shareOf = (split: 'validation' | 'test'): number => {
    const given = options[split]
    return typeof given === 'number'
      ? given
      : given !== undefined || declared.includes(split)
        ? 0
        : DEFAULT_SHARES[split]
  }
  const [test, validation] = [shareOf('test'), shareOf('validation')]
  if (test + validation === 0) return declared
  // The two shares start from opposite ends, so that changing one leaves the other's rows alone.
  const drawn = (draw: number): Split => (draw < test ? 'test' : draw >= 1 - validation ? 'validation' : 'train')
  const assigned = declared.map((split, index) => (split === 'train' ? drawn(draws[index]!) : split))

  const distinct = new Set<number>()
  for (let index = 0; index < declared.length && distinct.size < MIN_TO_SPLIT; index++) {
    if (declared[index] === 'train') distinct.add(groups[index]!)
  }
  if (distinct.size < MIN_TO_SPLIT || !assigned.includes('train')) {
    if (test > 0)
      log.warn(
        'There are too few different prompts to hold any out, so all are trained on. To evaluate, add rows or name a file in the option "test".',
      )
    return declared
  }
  if (test === 0 || assigned.includes('test')) return assigned
  // Chance gave a small file no test row. Take the one that the smallest larger share would add.
  const lowest = draws.reduce((low, draw, index) => (assigned[index] === 'train' ? Math.min(low, draw) : low), 1)
  const promoted = assigned.map((split, index) => (split === 'train' && draws[index] === lowest ? 'test' : split))
  return promoted.includes('train') ? promoted : assigned
}

function report({ duplicates, conflicts, overlap, dropped }: Splits, options: DataOptions, log: Log): void {
  if (duplicates.count > 0) {
    const fate =
      options.duplicates === 'drop'
        ? `${dropped.toLocaleString('en')} left out`
        : `kept in training, where --set data.duplicates=drop leaves them out${dropped > 0 ? `; ${plural(dropped, 'held-out copy', 'held-out copies')} left out` : ''}`
    log.warn(`Found ${plural(duplicates.count, 'duplicate prompt')} (${fate}):${duplicates.list(3)}`)
  }
  if (conflicts.count > 0)
    log.warn(
      `The reference differs in ${conflicts.count.toLocaleString('en')} of the duplicates. Check them:${conflicts.list(3)}`,
    )
  if (overlap.count > 0)
    log.warn(`Left out ${plural(overlap.count, 'row')} for overlap with a held-out split:${overlap.list(3)}`)
}
