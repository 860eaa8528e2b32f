// One pass over all the files that the options name, with an account of the bad rows.
import { InputError } from '@rlvr/core'
import { inspector } from './faults.js'
import { BadRow, placeOf, type Row } from './formats/rows.js'
import { describe, type Mapped, type Mapper } from './layouts/mapper.js'
import { plural, Tally } from './messages.js'
import { type DataOptions, DEFAULT_MAX_BAD_ROWS } from './options.js'
import type { SplitFile, Surroundings } from './source-files.js'
import { locate } from './sources.js'
import type { Split } from './split-names.js'
import { openFile } from './survey.js'

export interface Context extends Omit<Surroundings, 'base'> {
  /** The folder that relative paths in an option start from. */
  baseOf(option: string): string
}

export async function filesOf(options: DataOptions, context: Context): Promise<SplitFile[]> {
  const { revision, subset, configs, split } = options
  const paths = [options.path].flat()
  const from = (option: string): Surroundings => ({ ...context, base: context.baseOf(option) })
  const files: SplitFile[] = []
  for (const path of paths) {
    const own = await locate(path, { revision, subset, configs, split }, from('path'))
    // The options `validation` and `test` replace the source's own splits.
    files.push(...own.filter((file) => file.split === 'train' || options[file.split] === undefined))
  }
  for (const only of ['validation', 'test'] satisfies Split[]) {
    const path = options[only]
    if (typeof path !== 'string') continue
    // A revision of one data set means nothing to another.
    const choice = { revision: paths.includes(path) ? revision : undefined, subset, configs, only }
    files.push(...(await locate(path, choice, from(only))).map((file) => ({ ...file, split: only })))
  }
  return files
}

export interface Scanned {
  file: SplitFile
  mapper: Mapper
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
        const open = await openFile(file, this.options, log)
        const { rows, mapper, sample } = open
        const first = sample.find(({ task }) => task.reference !== undefined) ?? sample[0]
        const layout = first && describe(first, this.options)
        if (layout && !this.layouts.has(layout)) {
          this.layouts.add(layout)
          log.info(`${file.label}: read as ${layout}.`)
        }
        const inspect = inspector(open, this.options, log)
        const before = this.rows
        for await (const row of rows) {
          if (++this.rows % 1024 === 0) signal?.throwIfAborted()
          const mapped = mapper.map(row.values)
          const problem = mapped instanceof BadRow ? mapped.message : inspect(row, mapped)
          if (problem) this.bad.add(() => `${placeOf(file.label, row)}: ${problem}.`)
          else yield { file, mapper, row, mapped: mapped as Mapped }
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
    const fix = isAllBad ? 'Fix them.' : 'Fix them, or skip them with --set data.maxBadRows=1.'
    throw new InputError(
      `${this.bad.count.toLocaleString('en')} of ${plural(this.rows, 'row')} cannot be used:${this.bad.list()}\n${fix}`,
    )
  }
}
