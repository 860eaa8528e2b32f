// A run's figures, as the page's table.
import { basename } from 'node:path'
import { mean } from '@rlvr/core'
import type { NewMetrics, Run } from '@rlvr/run'
import { attempt } from './problems.js'
import type { MetricsUpdate, Table } from './protocol.js'

export const MB = 2 ** 20
const MOST_COLUMNS = 1000
const CURVE_POINTS = 40
/** On a supervised step, these describe the demonstrations and not the model. */
const OF_SAMPLES = /^(accuracy|reward)(\/|$)|^domain\/.*\/(accuracy|reward)$/

function tableOf(run: Run, rows: NewMetrics['rows']): Table {
  const steps: number[] = []
  const stages: Table['stages'] = []
  const columns = new Map<string, (number | null)[]>()
  let damaged = 0
  for (const line of rows) {
    const step = line?.step
    if (!line || typeof step !== 'number' || step <= (steps.at(-1) ?? -1)) {
      damaged++
      continue
    }
    for (const key in line) {
      const value = line[key]
      if (typeof value !== 'number' || key === 'step' || (line.entropy === null && OF_SAMPLES.test(key))) continue
      if (!columns.has(key) && columns.size < MOST_COLUMNS) columns.set(key, [])
      const column = columns.get(key)
      while (column && column.length < steps.length) column.push(null)
      column?.push(value)
    }
    if (typeof line.stage === 'string' && line.stage !== stages.at(-1)?.name) stages.push({ name: line.stage, step })
    steps.push(step)
  }
  for (const column of columns.values()) while (column.length < steps.length) column.push(null)
  const problem = `${basename(run.paths.metrics)} has lines that are damaged or out of order. ${damaged} left out.`
  return { steps, stages, columns: Object.fromEntries(columns), problems: damaged > 0 ? [problem] : [] }
}

/** The whole lines after `cursor`, or from the start if the file has been rewritten since. */
export function readMetrics(run: Run, cursor: string | undefined, problems: string[], most = 16 * MB): MetricsUpdate {
  const none: NewMetrics = { rows: [], continues: false, more: false, cursor: '' }
  const { rows, ...place } = attempt(run.paths.metrics, problems, () => run.metricsAfter(cursor, most)) ?? none
  return { table: tableOf(run, rows), ...place }
}

export const lastStepOf = (run: Run): number =>
  tableOf(run, attempt(run.paths.metrics, [], () => run.metricsSample(2)) ?? []).steps.at(-1) ?? 0

/** The last step and a coarse curve. It reads a sample of the lines, so that a list of long runs is quick. */
export function glanceAtMetrics(run: Run, problems: string[]): { steps: number; curve: number[] } {
  const rows = attempt(run.paths.metrics, problems, () => run.metricsSample(CURVE_POINTS)) ?? []
  const { steps, columns } = tableOf(run, rows)
  const values = (columns.accuracy ?? columns.reward ?? []).filter((value) => value !== null)
  const width = Math.ceil(values.length / CURVE_POINTS)
  const curve: number[] = []
  for (let at = 0; at < values.length; at += width) curve.push(mean(values.slice(at, at + width)))
  return { steps: steps.at(-1) ?? 0, curve }
}
