// Holds tasks on disk, so that memory grows by a few numbers a row.
import { createHash } from 'node:crypto'
import { closeSync, createReadStream, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { InputError, messageOf, type Task } from '@rlvr/core'
import { parseRow } from './formats/json-value.js'
import { BadRow, type Row } from './formats/rows.js'
import type { Mapper } from './layouts/mapper.js'
import type { DataFile } from './source-files.js'

const FLUSH_BYTES = 2 ** 20
/** Up to here tasks are copied, so that editing the file does a run no harm. Later rows are read in place if they can be. */
const COPIED_BYTES = 64 * 2 ** 20

/** A file whose rows can be read again by their place. */
export interface Origin {
  file: DataFile
  mapper: Mapper
}

export class TaskStore {
  private readonly offsets: number[] = []
  private readonly lengths: number[] = []
  /** Undefined for a copied task. */
  private readonly origins: (Origin | undefined)[] = []
  private readonly hash = createHash('sha1')
  /** The files with rows that are read in place. */
  private readonly inPlace = new Set<string>()
  private waiting: string[] = []
  private size = 0
  private written = 0
  private spool: number | undefined

  constructor(private readonly copiedBytes = COPIED_BYTES) {}

  add(task: Task, { span }: Row, origin: Origin): void {
    const isInPlace = span !== undefined && this.size >= this.copiedBytes
    this.origins.push(isInPlace ? origin : undefined)
    if (isInPlace) {
      this.offsets.push(span.offset)
      this.lengths.push(span.length)
      this.hash.update(`${task.id}${span.length}`)
      this.inPlace.add(origin.file.path)
      return
    }
    const text = JSON.stringify(task)
    const length = Buffer.byteLength(text)
    this.offsets.push(this.size)
    this.lengths.push(length)
    this.hash.update(text)
    this.waiting.push(text)
    this.size += length
    if (this.size - this.written >= FLUSH_BYTES) this.flush()
  }

  /** Changes when the tasks or their order do. */
  digest(): string {
    return this.hash.copy().digest('hex')
  }

  /** `digest` knows only the prompt, reference and length of a row that is read in place. This covers the rest. */
  async digestOfFiles(): Promise<string> {
    const hash = createHash('sha1')
    for (const path of this.inPlace) {
      for await (const bytes of createReadStream(path, { highWaterMark: FLUSH_BYTES })) hash.update(bytes)
    }
    return hash.digest('hex')
  }

  get(index: number, id: string): Task {
    const origin = this.origins[index]
    if (!origin) {
      this.flush()
      return JSON.parse(this.read(this.spool!, index))
    }
    let handle: number | undefined
    try {
      handle = openSync(origin.file.path, 'r')
      const mapped = origin.mapper.map(parseRow(this.read(handle, index).trim()))
      if (!(mapped instanceof BadRow) && mapped.task.id === id) return mapped.task
    } catch {
      // A file that is gone or unreadable has changed too.
    } finally {
      if (handle !== undefined) closeSync(handle)
    }
    throw new InputError(
      `${origin.file.label} has changed since it was read. Put it back as it was, and resume the run.`,
    )
  }

  close(): void {
    if (this.spool !== undefined) closeSync(this.spool)
    this.spool = undefined
  }

  private read(file: number, index: number): string {
    const bytes = Buffer.allocUnsafe(this.lengths[index]!)
    return bytes.toString('utf8', 0, readSync(file, bytes, 0, bytes.length, this.offsets[index]!))
  }

  private flush(): void {
    if (this.waiting.length === 0) return
    try {
      this.spool ??= openSpool()
      writeFileSync(this.spool, this.waiting.join(''))
    } catch (error) {
      throw new InputError(
        `Cannot keep the tasks in ${tmpdir()} (${messageOf(error)}). Free some space there, or set TMPDIR.`,
      )
    }
    this.waiting = []
    this.written = this.size
  }
}

/** The file loses its name at once, so that not even a killed run leaves it behind. */
function openSpool(): number {
  const folder = mkdtempSync(join(tmpdir(), 'rlvr-data-'))
  const file = openSync(join(folder, 'tasks'), 'a+')
  rmSync(folder, { recursive: true, force: true })
  return file
}
