// Reads a run folder, whether the run finished, crashed or still goes on.
import { createHash } from 'node:crypto'
import { existsSync, lstatSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { type Evaluation, InputError, messageOf } from '@rlvr/contracts'
import { type ByteRange, namesIn, RunFileError, readBytes } from './files.js'
import { damaged, parseRunFile, type Row, readLines, rowsIn } from './json.js'
import { evaluationNames, pathsOf, type RunPaths, stepOf } from './layout.js'
import { type Activity, activityIn } from './lock.js'
import type {
  Rollout,
  RunConfig,
  StepMetrics,
  StoredAudit,
  StoredEvaluation,
  StoredScore,
  Summary,
  Usage,
} from './records.js'
import { areUsages } from './usages.js'

export interface ReadOptions {
  /** Hears of each file or line that is skipped. Without it, a damaged file throws and a damaged line is skipped. */
  onDamage?: (error: RunFileError) => void
  /**
   * For a server that must not reach outside the folder: no link is followed, and no read exceeds 128 MB.
   * The folder must be a real path. The streams `metrics` and `rollouts` are not guarded.
   */
  guarded?: boolean
}

/** The lines that metrics.jsonl has gained. */
export interface NewMetrics {
  /** Undefined stands for a damaged line. */
  rows: Iterable<Row | undefined>
  /** False if the rows start from the top, as they do after a resume has cut the file back. */
  continues: boolean
  more: boolean
  cursor: string
}

/** A cursor is an offset with a digest of this many bytes before it, which tells whether the file has the same past. */
const CURSOR_BYTES = 4096
const WINDOW_BYTES = 16 * 1024

const isConfig = ({ stages }: Row): boolean =>
  Array.isArray(stages) && stages.length > 0 && stages.every((stage) => Array.isArray(stage?.plugins))

const isEvaluation = ({ step, metrics }: Row): boolean => typeof step === 'number' && metrics instanceof Object

const isStepMetrics = ({ step, stage }: Row): boolean => Number.isInteger(step) && typeof stage === 'string'

export const isRollout = ({
  group,
  task,
  text,
  answer,
  reward,
  spans,
  logprobs,
  entropies,
}: Partial<Rollout>): boolean =>
  Number.isInteger(group) &&
  task?.id !== undefined &&
  typeof text === 'string' &&
  (answer === null || typeof answer === 'string') &&
  (reward === null || typeof reward?.parts === 'object') &&
  [spans, logprobs, entropies].every(Array.isArray)

/** The replies are nearly all of an evaluation's file. As it is indented, they can be cut out before parsing. */
function withoutReplies(bytes: Buffer): string {
  const opening = '\n  "replies": [\n'
  const start = bytes.indexOf(opening)
  const end = start < 0 ? -1 : bytes.indexOf('\n  ]', start)
  return end < 0 ? bytes.toString() : bytes.toString('utf8', 0, start + opening.length) + bytes.toString('utf8', end)
}

/** A file that is absent reads as undefined, or as empty. */
export class Run {
  readonly folder: string
  readonly paths: RunPaths

  constructor(
    folder: string,
    private readonly options: ReadOptions = {},
  ) {
    this.folder = resolve(folder)
    this.paths = pathsOf(this.folder)
  }

  config(): RunConfig | undefined {
    return this.json(this.paths.config, isConfig)
  }

  /** Absent while the run goes on, and after a kill. */
  summary(): Summary | undefined {
    return this.json(this.paths.summary)
  }

  /** Undefined if no audit has written to the folder. */
  audit(): StoredAudit | undefined {
    return this.json(this.paths.audit, ({ findings }) => Array.isArray(findings))
  }

  /** Absent until the stage has made a step, and in a run that is older than this file. */
  usages(stage: string): Usage[] | undefined {
    return this.json<{ usages: Usage[] }>(this.paths.promptsOf(stage), ({ usages }) => areUsages(usages))?.usages
  }

  /** Undefined unless a process holds the folder. A run writes its summary and then unlocks, so ask this first. */
  activity(): Activity | undefined {
    return activityIn(this.folder)
  }

  /** The files of the evaluations that the run made itself, oldest first. `rlvr eval` saves under other names. */
  evaluationFiles(split?: Evaluation['split']): string[] {
    const { evaluations } = this.paths
    return evaluationNames(this.namesIn(evaluations), split).map((name) => join(evaluations, name))
  }

  evaluations(split?: Evaluation['split']): StoredEvaluation[] {
    return this.evaluationFiles(split).flatMap((path) => this.evaluation(path) ?? [])
  }

  lastEvaluation(): StoredEvaluation | undefined {
    const path = this.evaluationFiles().at(-1)
    return path === undefined ? undefined : this.evaluation(path)
  }

  /** One of `evaluationFiles`. */
  evaluation(path: string): StoredEvaluation | undefined {
    return this.json(path, isEvaluation)
  }

  /** One of `evaluationFiles`, without its replies, which is much quicker to read. */
  score(path: string): StoredScore | undefined {
    const evaluation = this.json<StoredEvaluation>(path, isEvaluation, withoutReplies)
    if (!evaluation) return undefined
    const { replies: _, ...score } = evaluation
    return score
  }

  scores(split?: Evaluation['split']): StoredScore[] {
    return this.evaluationFiles(split).flatMap((path) => this.score(path) ?? [])
  }

  /** A step counts once its line is whole. */
  metrics(): AsyncGenerator<StepMetrics> {
    return this.lines(this.paths.metrics, isStepMetrics)
  }

  /** Follows a live run: the whole lines after `cursor`, and at most `most` bytes of them. */
  metricsAfter(cursor: string | undefined, most: number): NewMetrics {
    const read = (start: number, length: number) => this.bytes(this.paths.metrics, { start, length }) ?? Buffer.alloc(0)
    const cursorAt = (offset: number): string => {
      const before = read(Math.max(0, offset - CURSOR_BYTES), Math.min(offset, CURSOR_BYTES))
      return `${offset}-${createHash('sha256').update(before).digest('hex').slice(0, 16)}`
    }
    const offset = Number.parseInt(cursor ?? '', 10)
    const continues = offset > 0 && cursorAt(offset) === cursor
    const start = continues ? offset : 0
    const bytes = read(start, most + 1)
    const whole = bytes.subarray(0, bytes.lastIndexOf('\n', most - 1) + 1)
    const more = bytes.length > most
    if (more && whole.length === 0) {
      throw new RunFileError(this.paths.metrics, 'unreadable', `a line is over the limit of ${most / 2 ** 20} MB`)
    }
    return { rows: rowsIn(whole), continues, more, cursor: cursorAt(start + whole.length) }
  }

  /** The whole lines in `count` windows of metrics.jsonl, from its start to its end, or all the lines of a short file. */
  metricsSample(count: number): (Row | undefined)[] {
    const size = this.sizeOf(this.paths.metrics)
    const [windows, length] = size > count * WINDOW_BYTES ? [count, WINDOW_BYTES] : [1, size]
    return Array.from({ length: windows }, (_, at) => {
      const start = at === 0 ? 0 : Math.floor(((size - length) * at) / (windows - 1))
      const bytes = this.bytes(this.paths.metrics, { start, length }) ?? Buffer.alloc(0)
      // The line that a window cuts at its start counts as damaged.
      return [...rowsIn(bytes.subarray(0, bytes.lastIndexOf('\n') + 1))]
    }).flat()
  }

  /** The steps whose rollouts were kept, in order. */
  rolloutSteps(): number[] {
    const names = this.namesIn(this.paths.rollouts).filter((name) => /^step-\d+\.jsonl$/.test(name))
    return names.map(stepOf).sort((a, b) => a - b)
  }

  rollouts(step: number): AsyncGenerator<Rollout> {
    return this.lines(this.paths.rolloutsOf(step), isRollout)
  }

  /** One of the run's JSON files, without its `format`. It counts as damaged unless `isValid` agrees. */
  json<Content>(
    path: string,
    isValid: (content: Row) => boolean = () => true,
    toText: (bytes: Buffer) => string = String,
  ): Content | undefined {
    try {
      const bytes = this.bytes(path)
      if (!bytes) return undefined
      const { format, ...content } = parseRunFile(path, toText(bytes))
      if (typeof format !== 'number' || !isValid(content)) throw damaged(path)
      return content as Content
    } catch (error) {
      if (!this.options.onDamage || !(error instanceof RunFileError)) throw error
      this.options.onDamage(error)
      return undefined
    }
  }

  bytes(path: string, range?: ByteRange): Buffer | undefined {
    return readBytes(path, range, this.options.guarded)
  }

  sizeOf(path: string): number {
    return lstatSync(path, { throwIfNoEntry: false })?.size ?? 0
  }

  private namesIn(folder: string): string[] {
    return namesIn(folder, this.options.guarded)
  }

  private async *lines<Content>(path: string, isValid: (row: Row) => boolean): AsyncGenerator<Content> {
    const { onDamage } = this.options
    try {
      for await (const { row } of readLines(path)) {
        if (row && isValid(row)) yield row as Content
        else onDamage?.(damaged(path))
      }
    } catch (error) {
      if (!onDamage) throw error
      onDamage(new RunFileError(path, 'unreadable', messageOf(error)))
    }
  }
}

/** True of a run that has begun, even if its config is damaged, and of one that has only written its config. */
export function isRun(folder: string, { guarded }: ReadOptions = {}): boolean {
  let isNewer = false
  const run = new Run(folder, { guarded, onDamage: ({ code }) => (isNewer = code === 'newer') })
  return existsSync(run.paths.metrics) || run.config() !== undefined || isNewer
}

/** For a command that is pointed at a run. It refuses a folder without a usable config, whatever `onDamage` is. */
export function openRun(folder: string, options?: ReadOptions): { run: Run; config: RunConfig } {
  const run = new Run(folder, options)
  if (!existsSync(run.folder)) {
    throw new InputError(`${run.folder} does not exist. Name a run's folder, such as runs/first.`)
  }
  const config = new Run(folder, { guarded: options?.guarded }).config()
  if (config) return { run, config }
  throw new InputError(`${run.folder} is not a run: it has no config.json. Name the folder that training wrote.`)
}
