// trackers/NAME.json in the run folder: which tracked run this is, and what it has been given.
import assert from 'node:assert'
import { randomBytes } from 'node:crypto'
import { readRunFile, writeRunFile } from '@rlvr/run'
import type { Point } from './sink.js'

interface Entries {
  id: string
  /** What the tracker calls the run. */
  remote?: string
  step: number
  /** As `STEP NAME`. */
  evaluations: string[]
}

const nameOf = ({ step, evaluation }: Point): string => `${step} ${evaluation}`

export class Ledger {
  private entries: Entries

  constructor(private readonly path: string) {
    try {
      this.entries = readRunFile(path) ?? { id: randomBytes(8).toString('hex'), step: 0, evaluations: [] }
      const { id, step, evaluations } = this.entries
      assert(/^[0-9a-f]{16}$/.test(id) && Number.isInteger(step) && Array.isArray(evaluations))
    } catch (cause) {
      throw new Error(`${path} is damaged, or from a newer rlvr. Delete it to start a new tracked run`, { cause })
    }
  }

  get id(): string {
    return this.entries.id
  }

  get step(): number {
    return this.entries.step
  }

  has(point: Point): boolean {
    return point.evaluation === undefined ? point.step <= this.step : this.entries.evaluations.includes(nameOf(point))
  }

  add(point: Point): void {
    if (point.evaluation === undefined) this.entries.step = point.step
    else this.entries.evaluations.push(nameOf(point))
  }

  /** Forgets what came after `step`. */
  rewind(step: number): void {
    this.entries.step = Math.min(this.step, step)
    this.entries.evaluations = this.entries.evaluations.filter((name) => Number.parseInt(name, 10) <= step)
  }

  /** True if this is another tracked run than before, which therefore lacks what that one was given. */
  moveTo(remote: string): boolean {
    const isOther = this.entries.remote !== undefined && this.entries.remote !== remote
    this.entries = { ...this.entries, remote, ...(isOther && { step: 0, evaluations: [] }) }
    return isOther
  }

  save(): Promise<void> {
    return writeRunFile(this.path, this.entries)
  }
}
