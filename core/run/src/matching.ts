// What it means for an episode to match a query. A browser runs this file too, so it imports only types.
import type { Episode, ScoredEpisode, Task } from '@rlvr/contracts'

const TITLE_LENGTH = 120

export const VERDICT_FILTERS = ['accepted', 'rejected', 'unscorable', 'cut-off', 'mixed'] as const

export interface Filter {
  domain?: string
  verdict?: (typeof VERDICT_FILTERS)[number]
  text?: string
  task?: string
}

export interface Searchable {
  task: Task
  episodes: Pick<
    ScoredEpisode,
    'text' | 'turns' | 'result' | 'answer' | 'verdict' | 'reward' | 'stop' | 'spans' | 'logprobs'
  >[]
}

export interface Place {
  step: number
  group: number
}

/** A group in brief. This package's README defines the fields. */
export interface Outline {
  task: string
  domain?: string
  title: string
  verdicts: string
  cutOff: number[]
  reward: number | null
}

export interface Hit extends Outline, Place {
  /** The places of the episodes that match. */
  matches: number[]
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ')

/** A search ignores case, and the kind and amount of white space. */
export const fold = (text: string): string => oneLine(text).toLowerCase()

export const needleOf = ({ text = '' }: Filter): string => fold(text).trim()

export const messagesOf = ({ prompt }: Task): string[] =>
  typeof prompt === 'string' ? [prompt] : prompt.map(({ content }) => content)

const turnsOf = ({ text, turns = [{ text }], result }: Pick<Episode, 'text' | 'turns' | 'result'>): string[] =>
  turns
    .map(({ text, observation }) => (observation === undefined ? text : `${text} » ${observation}`))
    .concat(result ?? [])

/** A demonstration, which the model was shown and did not write. */
export const isTaught = ({ spans, logprobs }: Pick<Episode, 'spans' | 'logprobs'>): boolean =>
  spans.length > 0 && logprobs.length === 0

/** The texts inside a value, without its keys. */
export const textsWithin = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : value instanceof Object ? Object.values(value).flatMap(textsWithin) : []

function remarksOn({ text, answer, verdict, reward }: Searchable['episodes'][number]): string[] {
  const failures = Object.values(reward?.metadata ?? {}).map((note) => Object(note).error)
  const details = verdict?.verdict === 'accepted' ? undefined : verdict?.details
  return [...new Set(textsWithin([answer && !text.includes(answer) ? answer : [], verdict?.reason, details, failures]))]
}

export function outlineOf({ task, episodes }: Searchable): Outline {
  const totals = episodes.flatMap((one) => (isTaught(one) ? [] : (one.reward?.total ?? [])))
  return {
    task: task.id,
    domain: task.domain,
    title: oneLine(messagesOf(task).at(-1) ?? '').slice(0, TITLE_LENGTH),
    verdicts: episodes.map((one) => (isTaught(one) ? 'd' : (one.verdict?.verdict[0] ?? '-'))).join(''),
    cutOff: episodes.flatMap(({ stop }, at) => (stop === 'length' ? [at] : [])),
    reward: totals.length > 0 ? Number((totals.reduce((a, b) => a + b) / totals.length).toPrecision(4)) : null,
  }
}

/** The text that is searched: a line for the task, and then one for each episode. */
export const linesOf = ({ task, episodes }: Searchable): string[] => [
  fold([task.context, ...messagesOf(task)].join(' ')),
  ...episodes.map((episode) => fold([...turnsOf(episode), ...remarksOn(episode)].join(' '))),
]

/** The places of the group's matching episodes. `holdsText` says if a line of `linesOf` holds the filter's text. */
export function matchesIn(outline: Outline, filter: Filter, holdsText: (line: number) => boolean): number[] {
  const { verdicts, cutOff } = outline
  const { task, domain, verdict } = filter
  if (task !== undefined && outline.task !== task) return []
  if (domain !== undefined && outline.domain !== domain) return []
  if (verdict === 'mixed' && !(verdicts.includes('a') && verdicts.includes('r'))) return []

  const fits = (at: number): boolean =>
    verdict === 'cut-off' ? cutOff.includes(at) : !verdict || verdict === 'mixed' || verdicts[at] === verdict[0]
  const matches = [...Array(verdicts.length).keys()].filter(fits)
  return matches.length === 0 || holdsText(0) ? matches : matches.filter((at) => holdsText(at + 1))
}

/** Undefined if none of the group's episodes matches. */
export function hitOf(found: Searchable & Place, filter: Filter): Hit | undefined {
  const [outline, needle] = [outlineOf(found), needleOf(filter)]
  const lines = needle ? linesOf(found) : []
  const matches = matchesIn(outline, filter, (line) => !needle || lines[line]!.includes(needle))
  return matches.length > 0 ? { ...outline, step: found.step, group: found.group, matches } : undefined
}
