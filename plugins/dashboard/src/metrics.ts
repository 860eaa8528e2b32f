// Reads metrics.jsonl, which grows while a run goes on and is cut back when one resumes.
import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { mean } from '@rlvr/core'
import { attempt, MB, type OpenFile, recordsIn, withFile } from './files.js'
import type { RunUpdate, Table } from './protocol.js'

const CHUNK = 16 * MB
const MOST_COLUMNS = 1000
const CURVE_POINTS = 40
const CURVE_WINDOW = 16 * 1024

export type MetricsUpdate = Pick<RunUpdate, 'table' | 'continues' | 'more' | 'cursor'>

const wholeLines = (bytes: Buffer): Buffer => bytes.subarray(0, bytes.lastIndexOf(10) + 1)

/** An offset with a digest of the bytes before it, which tells whether the file still has the same past. */
function cursorAt(file: OpenFile, offset: number): string {
  const start = Math.max(0, offset - 4096)
  const before = file.read(start, offset - start)
  return `${offset}-${createHash('sha256').update(before).digest('hex').slice(0, 16)}`
}

function tableOf(bytes: Buffer): Table {
  const steps: number[] = []
  const stages: Table['stages'] = []
  const columns = new Map<string, (number | null)[]>()
  const problems: string[] = []
  let damaged = 0
  for (const line of recordsIn(bytes)) {
    const step = line?.step
    if (!line || typeof step !== 'number' || step <= (steps.at(-1) ?? -1)) {
      damaged++
      continue
    }
    for (const key in line) {
      const value = line[key]
      if (typeof value !== 'number' || key === 'step') continue
      if (!columns.has(key) && columns.size < MOST_COLUMNS) columns.set(key, [])
      const column = columns.get(key)
      while (column && column.length < steps.length) column.push(null)
      column?.push(value)
    }
    if (typeof line.stage === 'string' && line.stage !== stages.at(-1)?.name) stages.push({ name: line.stage, step })
    steps.push(step)
  }
  for (const column of columns.values()) while (column.length < steps.length) column.push(null)
  if (damaged > 0) problems.push(`metrics.jsonl has lines that are damaged or out of order. ${damaged} left out.`)
  return { steps, stages, columns: Object.fromEntries(columns), problems }
}

/** The whole lines after `cursor`, or from the start if the file has been rewritten since. */
export function readMetrics(
  folder: string,
  cursor: string | undefined,
  problems: string[],
  most = CHUNK,
): MetricsUpdate {
  const read = (file: OpenFile): MetricsUpdate => {
    const offset = Number.parseInt(cursor ?? '', 10)
    const continues = offset > 0 && offset <= file.size && cursorAt(file, offset) === cursor
    const start = continues ? offset : 0
    const bytes = wholeLines(file.read(start, most))
    const more = start + most < file.size
    if (more && bytes.length === 0) throw new Error(`a line is over the limit of ${most / MB} MB`)
    return { table: tableOf(bytes), continues, more, cursor: cursorAt(file, start + bytes.length) }
  }
  const update = attempt(join(folder, 'metrics.jsonl'), problems, (path) => withFile(path, read))
  return (
    update ?? { table: { steps: [], stages: [], columns: {}, problems: [] }, continues: false, more: false, cursor: '' }
  )
}

/** The last step and a coarse curve. It reads a few windows of the file, so that a list of long runs is quick. */
export function glanceAtMetrics(folder: string, problems: string[]): { steps: number; curve: number[] } {
  const read = (file: OpenFile) => {
    const count = file.size > CURVE_POINTS * CURVE_WINDOW ? CURVE_POINTS : 1
    const length = count > 1 ? CURVE_WINDOW : file.size
    const windows = Array.from({ length: count }, (_, at) => {
      const start = at === 0 ? 0 : Math.floor(((file.size - length) * at) / (count - 1))
      // The line that a window cuts at its start counts as damaged, and is left out.
      return tableOf(wholeLines(file.read(start, length)))
    })
    const key = windows.some(({ columns }) => columns.accuracy) ? 'accuracy' : 'reward'
    const values = windows.flatMap(({ columns }) => columns[key] ?? []).filter((value) => value !== null)
    const width = Math.ceil(values.length / CURVE_POINTS)
    const curve: number[] = []
    for (let at = 0; at < values.length; at += width) curve.push(mean(values.slice(at, at + width)))
    return { steps: windows.at(-1)!.steps.at(-1) ?? 0, curve }
  }
  return attempt(join(folder, 'metrics.jsonl'), problems, (path) => withFile(path, read)) ?? { steps: 0, curve: [] }
}
