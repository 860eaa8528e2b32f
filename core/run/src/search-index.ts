// Finds and reads a step's groups. Its file in `index/` is a plain copy of their text, a tenth of the rollouts' size.
import { RUN_FORMAT, rowsIn } from './json.js'
import {
  type Filter,
  type Hit,
  hitOf,
  linesOf,
  matchesIn,
  needleOf,
  type Outline,
  outlineOf,
  type Place,
  type Searchable,
} from './matching.js'
import type { Rollout, StoredGroup } from './records.js'
import { isRollout, type Run } from './run.js'

/** An index of another version lacks something that a search looks at, so its step is searched without it. */
const VERSION = 2
/** Enough for the first line of most indexes. */
const HEAD_BYTES = 8 * 1024
const SCRATCH_BYTES = 16 * 2 ** 20
/** The commonest bytes of English and arithmetic, in order. */
const COMMON = Buffer.from(' etaoinsrhl012.dcum')

let scratch: Buffer | undefined

interface Index {
  groups: (Outline & { bytes: number })[]
  text: Buffer
}

const sum = (sizes: number[]): number => sizes.reduce((total, size) => total + size, 0)

/** `sizes` are the bytes of each group in the step's rollout file. */
export function* indexLines(groups: Searchable[], sizes: number[]): Generator<string> {
  const outlines = groups.map((group, at) => ({ ...outlineOf(group), bytes: sizes[at] }))
  yield `${JSON.stringify({ format: RUN_FORMAT, version: VERSION, bytes: sum(sizes), groups: outlines })}\n`
  for (const group of groups) yield `${linesOf(group).join('\n')}\n`
}

/**
 * Undefined if it is missing, unusable, or not that of the rollout file as it is now. It is valid until the next read.
 * `length` may cut its text short. An index that lacks one of `needles` is not parsed, and has no groups.
 */
function readIndex(run: Run, step: number, length?: number, needles: (Buffer | string)[] = []): Index | undefined {
  try {
    scratch ??= Buffer.allocUnsafeSlow(SCRATCH_BYTES)
    const content = run.bytes(run.paths.indexOf(step), { length, into: scratch })
    const opening = `{"format":${RUN_FORMAT},"version":${VERSION},"bytes":${run.sizeOf(run.paths.rolloutsOf(step))},`
    if (content?.toString('utf8', 0, opening.length) !== opening) return undefined
    const end = content.indexOf('\n')
    if (end < 0 && length) return readIndex(run, step, undefined, needles)
    if (!needles.every((needle) => content.includes(needle))) return { groups: [], text: Buffer.alloc(0) }
    return { groups: JSON.parse(content.toString('utf8', 0, end)).groups, text: content.subarray(end + 1) }
  } catch {
    // The rollouts themselves will answer.
    return undefined
  }
}

function* groupsIn(bytes: Buffer | undefined, step: number, onDamage?: () => void): Generator<StoredGroup> {
  let current: StoredGroup | undefined
  for (const row of bytes ? rowsIn(bytes) : []) {
    if (!row || !isRollout(row)) {
      onDamage?.()
      continue
    }
    const episode = row as unknown as Rollout
    if (episode.group !== current?.group) {
      if (current) yield current
      current = { step, group: episode.group, task: episode.task, episodes: [] }
    }
    current.episodes.push(episode)
  }
  if (current) yield current
}

/** A damaged line is left out, and `onDamage` hears of it. */
export const readGroups = (run: Run, step: number, onDamage?: () => void): Generator<StoredGroup> =>
  groupsIn(run.bytes(run.paths.rolloutsOf(step)), step, onDamage)

/** With an index, it reads only that group's bytes. */
export function readGroup(run: Run, { step, group }: Place, onDamage?: () => void): StoredGroup | undefined {
  const sizes = readIndex(run, step, HEAD_BYTES)?.groups.map(({ bytes }) => bytes)
  const range = sizes && { start: sum(sizes.slice(0, group)), length: sizes[group] ?? 0 }
  for (const found of groupsIn(run.bytes(run.paths.rolloutsOf(step), range), step, onDamage)) {
    if (found.group === group) return found
  }
  return undefined
}

/** As they stand in both files. */
const namesOf = ({ task, domain }: Filter): string[] => [task, domain].flatMap((name) => JSON.stringify(name) ?? [])

/** Node looks for a needle of up to 7 bytes by its first, which is several times quicker if that byte is rare. */
function anchorOf(needle: Buffer): Buffer {
  const ranks = [...needle].map((byte) => (COMMON.includes(byte) ? COMMON.indexOf(byte) : COMMON.length))
  return needle.subarray(ranks.indexOf(Math.max(...ranks))).subarray(0, 7)
}

/** Without an index. Parsing is slow, so a file is passed over if it lacks a name, or a plain word of the text. */
function searchRollouts(run: Run, step: number, filter: Filter, onDamage?: () => void): Hit[] {
  const bytes = run.bytes(run.paths.rolloutsOf(step))
  if (!bytes || !namesOf(filter).every((name) => bytes.includes(name))) return []
  const words = needleOf(filter).match(/[a-z\d]+/g) ?? []
  const raw = bytes.toString('latin1')
  if (!words.every((word) => new RegExp(word, 'i').test(raw))) return []
  return [...groupsIn(bytes, step, onDamage)].flatMap((group) => hitOf(group, filter) ?? [])
}

/** The step's groups that have a matching episode, with or without an index. `onDamage` hears of each damaged line. */
export function searchStep(run: Run, step: number, filter: Filter, onDamage?: () => void): Hit[] {
  const needle = Buffer.from(needleOf(filter))
  const needles = [...namesOf(filter), anchorOf(needle), needle]
  const index = readIndex(run, step, needle.length > 0 ? undefined : HEAD_BYTES, needles)
  if (!index) return searchRollouts(run, step, filter, onDamage)
  const { groups, text } = index

  const starts = [0]
  for (let end = text.indexOf(10); end >= 0; end = text.indexOf(10, end + 1)) starts.push(end + 1)
  let first = 0
  return groups.flatMap(({ bytes: _, ...outline }, group) => {
    const holdsText = (line: number) =>
      needle.length === 0 || text.subarray(starts[first + line], starts[first + line + 1]).includes(needle)
    const matches = matchesIn(outline, filter, holdsText)
    first += 1 + outline.verdicts.length
    return matches.length > 0 ? { ...outline, step, group, matches } : []
  })
}
