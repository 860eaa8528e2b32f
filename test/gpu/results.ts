// The results folder: a JSON file and a log for each part, and a summary of all the parts that it holds.
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Machine } from './machine.js'

export interface CheckResult {
  name: string
  outcome: 'passed' | 'failed' | 'skipped'
  seconds: number
  /** Why it failed, or was skipped. */
  reason?: string
  figures?: Record<string, unknown>
  /** All that the engine logged. */
  said?: string[]
}

export interface PartResult extends Machine {
  part: string
  device: string
  /** `unfinished` is what a part that was killed leaves. */
  outcome: 'passed' | 'failed' | 'unfinished'
  seconds: number
  checks: CheckResult[]
}

/** Another process may be reading the folder. */
function writeWhole(path: string, value: object): void {
  writeFileSync(`${path}.${process.pid}`, `${JSON.stringify(value, null, 2)}\n`)
  renameSync(`${path}.${process.pid}`, path)
}

export function save(out: string, result: PartResult): void {
  writeWhole(join(out, `${result.part}.json`), result)
  const files = readdirSync(out)
  const parts = files
    .filter((file) => file.endsWith('.json') && files.includes(file.replace(/json$/, 'log')))
    .map((file): PartResult => JSON.parse(readFileSync(join(out, file), 'utf8')))
    .map(({ part, device, outcome, seconds, checks }) => {
      const failed = checks.filter(({ outcome }) => outcome === 'failed').map(({ name }) => name)
      return { part, device, outcome, seconds, failed }
    })
  const { cpu, cards, versions } = result
  const passed = parts.every(({ outcome }) => outcome === 'passed')
  writeWhole(join(out, 'summary.json'), { passed, cpu, cards, versions, parts })
}
