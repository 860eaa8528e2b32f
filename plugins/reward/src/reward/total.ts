// Gates, shapes and sums the parts of one group.
import type { GradedEpisode, Group, Json, Position, Reward } from '@rlvr/core'
import type { Measurer, Reading } from './measure.js'
import type { NamedPart } from './options.js'
import { shape } from './shaping.js'
import type { Measure, RewardOptions } from './types.js'

/** An episode's readings by part. `shutBy` names the gate that it did not pass. */
type Sheet = Map<string, Reading | { shutBy: string }>

export interface GroupRewards {
  rewards: (Reward | null)[]
  /** For each episode that was unscorable or made something fail, the cause. */
  failures: string[]
}

interface Setup extends Pick<RewardOptions, 'cutOff' | 'total'> {
  parts: NamedPart[]
  measure: Measurer
}

const isMeasure = (entry: object | null | undefined): entry is Measure => !!entry && 'value' in entry

export async function rewardGroup(
  group: Group<GradedEpisode>,
  position: Position,
  setup: Setup,
): Promise<GroupRewards> {
  const { parts, cutOff, total = {} } = setup
  const live = group.episodes.filter(
    ({ verdict, stop }) => verdict?.verdict !== 'unscorable' && !(stop === 'length' && cutOff === 'exclude'),
  )
  const sheets = await readAll({ task: group.task, episodes: live }, { ...position }, setup)

  // Whatever is left out goes before any shaping, or it would shift the others.
  const counted = parts.filter((part) => part.weight !== 0 || parts.some(({ gate }) => Object.hasOwn(gate, part.name)))
  const kept = live.filter((episode) => counted.every((part) => isUsable(part, sheets.get(episode)!)))
  const rewards = sum(
    parts,
    kept.map((episode) => sheets.get(episode)!),
  )
  const totals = shape(
    rewards.map((reward) => reward.total),
    total,
  )
  const byEpisode = new Map(kept.map((episode, at) => [episode, { ...rewards[at]!, total: totals[at]! }]))
  return {
    rewards: group.episodes.map((episode) => byEpisode.get(episode) ?? null),
    failures: group.episodes.flatMap((episode) => failureOf(episode, sheets.get(episode)) ?? []),
  }
}

/** Parts run side by side. One with a gate waits for it, and is not measured where it is shut. */
async function readAll(
  { task, episodes }: Group<GradedEpisode>,
  position: Position,
  { parts, measure, cutOff }: Setup,
): Promise<Map<GradedEpisode, Sheet>> {
  const sheets = new Map(episodes.map((episode): [GradedEpisode, Sheet] => [episode, new Map()]))
  const started = new Map<string, Promise<void>>()
  const once = (name: string): Promise<void> => {
    if (!started.has(name)) started.set(name, read(parts.find((part) => part.name === name)!))
    return started.get(name)!
  }
  async function read(part: NamedPart): Promise<void> {
    await Promise.all(Object.keys(part.gate).map(once))
    const open: GradedEpisode[] = []
    for (const [episode, sheet] of sheets) {
      const shutBy = Object.keys(part.gate).find((name) => {
        const entry = sheet.get(name)
        return entry !== null && !(isMeasure(entry) && entry.value >= part.gate[name]!)
      })
      const refused = part.kind === 'format' && cutOff === 'reject' && episode.stop === 'length'
      if (shutBy !== undefined || refused) sheet.set(part.name, { shutBy: shutBy ?? 'cut-off' })
      else open.push(episode)
    }
    if (open.length === 0) return
    const readings = await measure(part, { task, episodes: open, position })
    for (const [at, episode] of open.entries()) sheets.get(episode)!.set(part.name, readings[at]!)
  }
  await Promise.all(parts.map(({ name }) => once(name)))
  return sheets
}

function isUsable({ name, minConfidence = 0 }: NamedPart, sheet: Sheet): boolean {
  const entry = sheet.get(name)
  return isMeasure(entry) ? entry.confidence >= minConfidence : !(entry && 'unscorable' in entry)
}

function sum(parts: NamedPart[], sheets: Sheet[]): Reward[] {
  const columns = parts.map((part) => valuesOf(part, sheets))
  return sheets.map((sheet, row) => {
    const values: [string, number][] = []
    const notes: [string, Json][] = []
    let [total, sure, weights] = [0, 0, 0]
    for (const [column, { name, weight }] of parts.entries()) {
      const [value, entry] = [columns[column]![row], sheet.get(name)]
      const note = isMeasure(entry) ? noteOf(entry, value!) : entry
      if (note) notes.push([name, note])
      if (value === undefined) continue
      values.push([name, value])
      total += weight * value
      sure += Math.abs(weight) * (isMeasure(entry) ? entry.confidence : 1)
      weights += Math.abs(weight)
    }
    const metadata = notes.length > 0 && { metadata: Object.fromEntries(notes) }
    return { total, parts: Object.fromEntries(values), confidence: weights > 0 ? sure / weights : 1, ...metadata }
  })
}

/** The part's shaped value for each episode, or undefined where it does not apply. */
function valuesOf(part: NamedPart, sheets: Sheet[]): (number | undefined)[] {
  const entries = sheets.map((sheet) => sheet.get(part.name))
  const raw = entries
    .filter(isMeasure)
    .map(({ value, confidence }) => (part.scaleByConfidence ? value * confidence : value))
  const shaped = shape(raw, part)
  // Making a part fail must never raise the reward, even where the part is a penalty.
  const worst = part.weight < 0 ? Math.max(0, ...shaped) : Math.min(0, ...shaped)
  let next = 0
  return entries.map((entry) => {
    if (isMeasure(entry)) return shaped[next++]
    if (!entry || 'unscorable' in entry) return undefined
    return 'error' in entry ? worst : 0
  })
}

function noteOf({ value: raw, confidence, metadata }: Measure, value: number): Json | undefined {
  const note = {
    ...(raw !== value && { raw }),
    ...(confidence !== 1 && { confidence }),
    ...(metadata !== undefined && { details: metadata }),
  }
  return Object.keys(note).length > 0 ? note : undefined
}

export function failureOf({ verdict }: GradedEpisode, sheet: Sheet = new Map()): string | undefined {
  if (verdict?.details?.failure) return `${verdict.details.in ?? 'unscorable'}: ${verdict.reason}`
  if (verdict?.verdict === 'unscorable') return `unscorable: ${verdict.reason}`
  for (const [name, entry] of sheet) {
    if (entry && 'error' in entry) return `part ${name}: ${entry.error}`
    if (entry && 'unscorable' in entry) return `part ${name}: ${entry.unscorable}`
  }
  return undefined
}
