// What the host asks of a runner, in either language, and what comes back.

export type Language = 'python' | 'javascript' | 'typescript'

/** How a program or a test can end, other than well. */
export type Failure =
  | 'wrong-answer'
  | 'syntax-error'
  | 'runtime-error'
  | 'missing-function'
  | 'timeout'
  | 'memory-limit'
  | 'output-limit'
  | 'forbidden-call'
  | 'exit'

export type Ending = { status: Failure; message: string }
export type TestResult = { name: string; status: Failure | 'passed' | 'skipped'; message?: string }

interface Common {
  language: Language
  /** Readings of the reply. The first that compiles is run. */
  programs: string[]
  /** CPU time for one test, or for a whole program. */
  seconds: number
  maxOutput: number
}

export interface ProgramJob extends Common {
  kind: 'program'
  stdin: string
}

export interface TestsJob extends Common {
  kind: 'tests'
  tests: string
  /** The task's own code. The reply and the tests each get their own copy of its helpers. */
  prelude: string
  entry: string | null
  /** Names that are the reply's, even if a built-in or a helper has them. */
  targets: string[]
  /** Python: the classes that the task asks for. */
  classes: string[]
  /** Python: code that only the reply gets, and the tests' own set-up. Each may be empty. */
  provided: string
  setup: string
  /** The row's solution, or empty. */
  reference: string
  totalSeconds: number
  /** Goes on to the next test after one has hit a limit. */
  keepGoing: boolean
  stopEarly: boolean
}

export interface ProgramResult {
  /** `exit` is a normal end. */
  status: Failure
  message: string
  seconds: number
  stdout: string
  stderr: string
}

/**
 * A `problem` is the row's fault, and `unsupported` the runner's limit. A `failure` is the reply's, outside any one test.
 * A `doubt` says why the runner may have caused what failed.
 */
export type TestsResult =
  { problem: string } | { unsupported: string } | { tests: TestResult[]; failure?: Ending; doubt?: string | null }

export type Job = ProgramJob | TestsJob
export type ResultOf<J extends Job> = J extends ProgramJob ? ProgramResult : TestsResult

export interface Answer {
  result: ProgramResult | TestsResult
  /** The runner must serve no further job. */
  spent: boolean
}

/** The sandbox is missing, broken or incomplete. */
export class SandboxError extends Error {
  override readonly name = 'SandboxError'

  constructor(
    readonly reason: 'no-sandbox' | 'sandbox-fault' | 'missing-package',
    message: string,
  ) {
    super(message)
  }
}

export const endedBy = (job: Job, ending: Ending): Answer['result'] =>
  job.kind === 'tests' ? { tests: [], failure: ending } : { ...ending, seconds: job.seconds, stdout: '', stderr: '' }

export const budgetOf = (job: Job): number => (job.kind === 'tests' ? job.totalSeconds : job.seconds)

/** Node's `readline` also ends a line at these two, which JSON leaves as they are. */
export const toLine = (message: Job | Answer): string =>
  `${JSON.stringify(message).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')}\n`
