// What the server and a report give to the page. The page imports this file too, so it imports only types.
import type { EvaluatedReply, Task, Verdict } from '@rlvr/core'
import type { Activity, Finding, Rollout, StoredGroup, StoredScore, Summary } from '@rlvr/run'
import type { Filter, Hit } from '@rlvr/run/matching'

/** The start of every address that serves data, with the protocol's version. */
export const API = 'api/3/'

/** `crashed`: the run has no summary, and no process holds its folder. */
export type Status = Summary['status'] | Activity | 'crashed'

export interface Audit {
  /** The gravest first. An example is `isStored` if its group can be opened. */
  findings: (Omit<Finding, 'examples'> & { examples: (Finding['examples'][number] & { isStored: boolean })[] })[]
  tooEarly: boolean
}

/** What a list of runs shows. */
export interface RunHead {
  id: string
  status: Status
  reason?: string
  created?: string
  model?: string
  plannedSteps?: number
  /** Null if no audit has written to the folder. */
  audit: Audit | null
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
  /** `ID` for a plugin, and `ID.OPTION` for an option. */
  name: string
  value: string
  /** Absent where every stage has the same. */
  stage?: string
  /** Absent for a default. */
  origin?: string
  reason?: string
}

/** What the page takes from config.json. */
export interface Setup {
  stages: string[]
  settings: Setting[]
  /** Short digests of the files and the code that the settings name. */
  contents: Setting[]
  /** By stage, the weight of each part of the reward. */
  weights: Record<string, Record<string, number>>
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

/** Only the test of the run's last weights has `when: 'after'`. `label` names the moment, as in "After warm-up". */
export type Score = StoredScore & { label: string }

export interface RunUpdate extends RunHead, Setup, MetricsUpdate {
  /** The run's folder, as a word of a command. */
  folder: string
  /** The whole run's, once it has ended. */
  seconds?: number
  evaluations: Score[]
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

/** `damaged` counts the lines that were passed over in reading it. */
export type Group = Omit<StoredGroup, 'episodes'> & { episodes: Reply[]; damaged?: number }

export type Completion = Omit<EvaluatedReply, 'task'>

/** A held-out task, with its completions in each of the tests. */
export interface Case {
  task: Task
  completions: Completion[][]
}

export interface HeldOut {
  /** The tests' labels, oldest first. */
  labels: string[]
  cases: Case[]
  /** How many there are, of which a report may hold only some. */
  total: number
}

/** What "Try it" offers, or why it cannot. */
export type Offer = { domains: string[] } | { obstacle: string }

export interface Question {
  prompt: string
  context?: string
  reference?: string
  domain?: string
}

export type Speaker = 'base' | 'trained'

/** A line of the answer to a question. */
export type Utterance =
  | { speaker: Speaker; delta: string }
  | { speaker: Speaker; answer: string | null; cutOff: boolean; verdict?: Verdict }
  | { warning: string }
  | { error: string }

/** The data inside an exported page. */
export interface Report {
  run: RunUpdate
  heldOut: HeldOut
  groups: Group[]
  /** False if the run has more groups than fitted. */
  complete: boolean
}
