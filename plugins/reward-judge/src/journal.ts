// Values by key, with a file of one JSON row each that only grows.
import { appendFileSync } from 'node:fs'
import { mkdir, open, truncate } from 'node:fs/promises'
import { dirname } from 'node:path'
import { InputError, messageOf } from '@rlvr/core'
import { type Row, readLines } from '@rlvr/run'

/** Past this many, the oldest leave memory. They stay in the file. */
const MAX_ENTRIES = 200_000

export class Journal<Value> {
  /** The file's length in bytes, as far as this process knows. */
  size = 0
  private readonly values = new Map<string, Value>()
  private file: string | undefined
  private isTorn = false

  /** `read` gives a row's value, or undefined if the row is damaged. */
  constructor(
    private readonly read: (row: Row) => Value | undefined,
    private readonly warn: (text: string) => void,
  ) {}

  /** Loads `file`, less anything past `limit` bytes, which it cuts off. */
  async open(file: string, limit = Infinity): Promise<void> {
    try {
      await mkdir(dirname(file), { recursive: true })
      const handle = await open(file, 'a+')
      try {
        const { size } = await handle.stat()
        if (size > limit) await truncate(file, limit)
        this.size = Math.min(size, limit)
        const { buffer } = await handle.read(Buffer.alloc(1), 0, 1, Math.max(0, this.size - 1))
        this.isTorn = this.size > 0 && buffer.toString() !== '\n'
      } finally {
        await handle.close()
      }
    } catch (error) {
      throw new InputError(`${file} cannot be opened (${messageOf(error)}). Set the option "folder" to a writable one.`)
    }
    await this.load(file)
    this.file = file
  }

  get(key: string): Value | undefined {
    return this.values.get(key)
  }

  /** Writes at once, so that a kill loses nothing and the order of later calls does not depend on the disk. */
  add(key: string, row: Row): void {
    this.remember(key, this.read(row)!)
    if (!this.file) return
    const line = `${this.isTorn ? '\n' : ''}${JSON.stringify({ key, ...row })}\n`
    try {
      appendFileSync(this.file, line)
      this.size += Buffer.byteLength(line)
      this.isTorn = false
    } catch (error) {
      this.warn(`${this.file} cannot be written (${messageOf(error)}), so it gets no more rows.`)
      this.file = undefined
    }
  }

  private async load(file: string): Promise<void> {
    const damaged: number[] = []
    let isOurs = false
    for await (const { number, text, row } of readLines(file)) {
      isOurs ||= '{"key":'.startsWith(text.trim().slice(0, 7))
      const value = typeof row?.key === 'string' ? this.read(row) : undefined
      if (value === undefined) damaged.push(number)
      else this.remember(row!.key as string, value)
    }
    if (damaged.length === 0) return
    if (!isOurs && this.values.size === 0) {
      throw new InputError(`${file} was not written by a judge. Move it, or set the option "folder" to another.`)
    }
    this.warn(
      `${file}: skipped ${damaged.length} damaged ${damaged.length > 1 ? 'lines' : 'line'}, first line ${damaged[0]}.`,
    )
  }

  private remember(key: string, value: Value): void {
    this.values.set(key, value)
    if (this.values.size <= MAX_ENTRIES) return
    // Many at once, because finding a map's first key slows with each deletion.
    for (const old of [...this.values.keys()].slice(0, MAX_ENTRIES / 10)) this.values.delete(old)
  }
}
