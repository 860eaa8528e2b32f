// The results folder: a JSON file and a log for each part, and a summary of all the parts that it holds.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { replaceText } from '@rlvr/run'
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
const writeWhole = (path: string, value: object): Promise<void> =>
  replaceText(path, `${JSON.stringify(value, null, 2)}\n`)

export async function save(out: string, result: PartResult): Promise<void> {
  await writeWhole(join(out, `${result.part}.json`), result)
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
  await writeWhole(join(out, 'summary.json'), { passed, cpu, cards, versions, parts })
}
