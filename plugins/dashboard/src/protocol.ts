// What the server and a report give to the page. The page imports this file too, so it uses nothing of Node.

/** The start of every address that serves data, with the protocol's version. */
export const API = 'api/1/'

/** `crashed`: the run has no summary, and no process holds its folder. */
export type Status = 'running' | 'finished' | 'interrupted' | 'failed' | 'crashed'

export interface Score {
  n: number
  strict: number | null
  lenient: number | null
  metrics: Record<string, number>
}

export interface HeldOut extends Score {
  step: number
  stage?: string
  when: string
  split: string
  constant?: { answer: string; score: number }
  domains?: Record<string, Score>
  measures?: Record<string, 'share' | 'mean'>
}

export interface Place {
  step: number
  group: number
}

export interface Finding {
  kind: string
  severity: string
  message: string
  advice: string
  domain?: string
  steps?: { from: number; to: number }
  examples: (Place & { index: number; note: string; text: string })[]
}

/** What a list of runs shows. */
export interface RunHead {
  /** The folder's path below the one that is served. */
  id: string
  status: Status
  reason?: string
  created?: string
  model?: string
  plannedSteps?: number
  /** Null if no audit has written to the folder. */
  findings: Finding[] | null
  /** Files that could not be read, in words. */
  problems: string[]
}

export interface RunCard extends RunHead {
  steps: number
  /** Training accuracy, or else the reward, at up to 40 places along the run. */
  curve: number[]
  before: number | null
  after: number | null
}

export interface Setting {
  /** `ID` for a plugin, and `ID.OPTION` for an option. In a run of several stages, the stage's name comes first. */
  name: string
  value: string
  /** Absent for a default. */
  origin?: string
}

/** Lines of metrics.jsonl, as a column for each key. */
export interface Table {
  steps: number[]
  columns: Record<string, (number | null)[]>
  /** The first step of each stage. */
  stages: { name: string; step: number }[]
  /** Of these lines alone, so the page keeps them as the table grows. */
  problems: string[]
}

export interface RunUpdate extends RunHead {
  settings: Setting[]
  evaluations: HeldOut[]
  table: Table
  /** True if `table` follows the lines that the request's cursor covered. Otherwise it replaces them. */
  continues: boolean
  /** True if more lines are waiting. */
  more: boolean
  cursor: string
}

export const VERDICT_FILTERS = ['accepted', 'rejected', 'unscorable', 'cut-off', 'mixed'] as const

export interface Query {
  from?: number
  to?: number
  domain?: string
  verdict?: (typeof VERDICT_FILTERS)[number]
  text?: string
  task?: string
  oldestFirst?: boolean
}

/** A group in brief. docs/runs.md defines the fields. */
export interface Outline {
  task: string
  domain?: string
  title: string
  verdicts: string
  cutOff: number[]
  reward: number | null
}

export interface Hit extends Outline, Place {
  /** The places of the replies that match. */
  matches: number[]
}

export interface Found {
  hits: Hit[]
  /** The step at which to carry on, or null when all are searched. */
  next: number | null
  problems: string[]
}

export interface Task {
  id: string
  prompt: string | { role: string; content: string }[]
  context?: string
  reference?: string
  domain?: string
  fields?: Record<string, unknown>
}

/** A line of a rollout file, without its token ids. */
export interface Reply {
  index: number
  text: string
  prefill?: string
  turns?: { text: string; observation?: string }[]
  outcome?: Record<string, unknown>
  answer?: string | null
  verdict?: { verdict: string; score: number | null; reason: string; details?: Record<string, unknown> } | null
  reward?: { total: number; parts: Record<string, number> } | null
  advantage?: number | number[] | null
  stop?: string
  spans: { start: number; end: number }[]
  pieces?: string[]
  logprobs: number[]
  entropies: number[]
}

export interface Group extends Place {
  task: Task
  replies: Reply[]
}

/** The data inside an exported page. */
export interface Report {
  format: 1
  run: RunUpdate
  groups: Group[]
  /** False if the run has more groups than fitted. */
  complete: boolean
}
