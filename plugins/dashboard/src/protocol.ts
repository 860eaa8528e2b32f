// What the server and a report give to the page. The page imports this file too, so it imports only types.
import type { Finding, Rollout, StoredGroup, StoredScore, Summary } from '@rlvr/run'
import type { Filter, Hit } from '@rlvr/run/matching'

/** The start of every address that serves data, with the protocol's version. */
export const API = 'api/2/'

/** `crashed`: the run has no summary, and no process holds its folder. */
export type Status = Summary['status'] | 'running' | 'crashed'

/** What a list of runs shows. */
export interface RunHead {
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

/** The steps' figures, as a column for each key. */
export interface Table {
  steps: number[]
  columns: Record<string, (number | null)[]>
  /** The first step of each stage. */
  stages: { name: string; step: number }[]
  /** Of these lines alone, so the page keeps them as the table grows. */
  problems: string[]
}

export interface MetricsUpdate {
  table: Table
  /** True if `table` follows the lines that the request's cursor covered. Otherwise it replaces them. */
  continues: boolean
  /** True if more lines are waiting. */
  more: boolean
  cursor: string
}

export interface RunUpdate extends RunHead, MetricsUpdate {
  settings: Setting[]
  evaluations: StoredScore[]
}

export interface Query extends Filter {
  from?: number
  to?: number
  oldestFirst?: boolean
}

export interface Found {
  hits: Hit[]
  /** The step at which to carry on, or null when all are searched. */
  next: number | null
  problems: string[]
}

export type Reply = Omit<Rollout, 'step' | 'group' | 'task' | 'taskId' | 'promptIds' | 'tokens'>

export type Group = Omit<StoredGroup, 'episodes'> & { episodes: Reply[] }

/** The data inside an exported page. */
export interface Report {
  run: RunUpdate
  groups: Group[]
  /** False if the run has more groups than fitted. */
  complete: boolean
}
