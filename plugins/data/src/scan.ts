// One pass over all the files that the options name, with an account of the bad rows.
import { InputError } from '@rlvr/core'
import type { Row } from './formats/rows.js'
import { type DataOptions, DEFAULT_MAX_BAD_ROWS } from './options.js'
import { type Mapped, type OpenFile, openTasks, placeOf } from './read-tasks.js'
import { locate, type SplitFile, type Surroundings } from './sources.js'
import type { Split } from './split-names.js'

const MAX_EXAMPLES = 20

export interface Context extends Omit<Surroundings, 'base'> {
  /** The folder that relative paths in an option start from. */
  baseOf(option: string): string
}

/** A count, with the first few of what it counts. */
export class Tally {
  count = 0
  readonly examples: string[] = []

  add(example: () => string): void {
    if (this.count++ < MAX_EXAMPLES) this.examples.push(example())
  }

  list(limit = MAX_EXAMPLES): string {
    const shown = this.examples.slice(0, limit)
    const more = this.count > shown.length ? [`and ${plural(this.count - shown.length, 'more', 'more')}`] : []
    return [...shown, ...more].map((line) => `\n  ${line}`).join('')
  }
}

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`

export async function filesOf(options: DataOptions, context: Context): Promise<SplitFile[]> {
  const { subset, split } = options
  const from = (option: string): Surroundings => ({ ...context, base: context.baseOf(option) })
  const files: SplitFile[] = []
  for (const path of [options.path].flat()) {
    const own = await locate(path, { subset, split }, from('path'))
    // The options `validation` and `test` replace the source's own splits.
    files.push(...own.filter((file) => file.split === 'train' || options[file.split] === undefined))
  }
  for (const only of ['validation', 'test'] satisfies Split[]) {
    const path = options[only]
    if (typeof path !== 'string') continue
    files.push(...(await locate(path, { subset, only }, from(only))).map((file) => ({ ...file, split: only })))
  }
  return files
}

export interface Scanned {
  file: SplitFile
  open: OpenFile
  row: Row
  mapped: Mapped
}

export class Scan {
  readonly bad = new Tally()
  readonly layouts = new Set<string>()
  rows = 0
  private isRefused = false

  constructor(
    private readonly options: DataOptions,
    private readonly context: Context,
  ) {}

  /** The good rows. It ends by reporting the bad ones, and throws if they are too many. */
  async *read(files: SplitFile[]): AsyncGenerator<Scanned> {
    const { log, signal } = this.context
    try {
      for (const file of files) {
        const open = await openTasks(file, this.options, log)
        if (open.layout !== 'none' && !this.layouts.has(open.layout)) {
          this.layouts.add(open.layout)
          log.info(`${file.label}: read as ${open.layout}.`)
        }
        const before = this.rows
        for await (const result of open.rows) {
          if (++this.rows % 1024 === 0) signal?.throwIfAborted()
          if (result.problem === undefined) yield { file, open, row: result.row, mapped: result.mapped }
          else this.bad.add(() => `${placeOf(file.label, result.row)}: ${result.problem}.`)
        }
        if (this.rows === before && files.length > 1) log.warn(`${file.label} has no rows.`)
      }
      this.judge()
    } finally {
      // Also when the caller stops early: no row is passed over without a word.
      if (this.bad.count > 0 && !this.isRefused)
        log.warn(`Skipped ${plural(this.bad.count, 'bad row')} of ${this.rows.toLocaleString('en')}:${this.bad.list()}`)
    }
  }

  private judge(): void {
    const { path, maxBadRows = DEFAULT_MAX_BAD_ROWS } = this.options
    if (this.rows === 0)
      throw new InputError(
        `${[path].flat().join(', ')} has no rows. Check that it was saved in full, with a row for each task below any header.`,
      )
    const isAllBad = this.bad.count === this.rows
    this.isRefused = isAllBad || this.bad.count > Math.ceil(maxBadRows * this.rows)
    if (!this.isRefused) return
    const cure = isAllBad ? 'Fix them.' : 'Fix them, or skip them with --set data.maxBadRows=1.'
    throw new InputError(
      `${this.bad.count.toLocaleString('en')} of ${plural(this.rows, 'row')} cannot be used:${this.bad.list()}\n${cure}`,
    )
  }
}
