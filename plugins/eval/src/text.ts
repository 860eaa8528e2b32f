// The tables that `rlvr eval` prints.
import type { Evaluation, Metrics } from '@rlvr/core'
import { type Comparison, KINDS, type Scores } from './scores.js'

const points = (share: number): string => (share * 100).toFixed(1)
const signed = (share: number): string => `${share >= 0 ? '+' : ''}${points(share)}`

function cell(value: number | null | undefined, metrics: Metrics, name: string): string {
  if (typeof value !== 'number') return '–'
  return `${points(value)}% (${points(metrics[`${name}Low`]!)} to ${points(metrics[`${name}High`]!)})`
}

function table(rows: string[][]): string[] {
  const widths = rows[0]!.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]!.length), 0) + 3)
  return rows.map((row) => `  ${row.map((text, column) => text.padEnd(widths[column]!)).join('')}`.trimEnd())
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').slice(0, 40)

export function evaluationText(label: string, evaluation: Evaluation): string {
  const { n, metrics, constant, domains = {} } = evaluation
  const row = (name: string, scores: Scores) => [name, ...KINDS.map((kind) => cell(scores[kind], scores.metrics, kind))]
  const voted = Object.keys(metrics)
    .filter((name) => /^(pass|maj)@\d+$/.test(name))
    .map((name) => [name, ...[name, `lenient/${name}`].map((key) => cell(metrics[key], metrics, key))])
  const plain = metrics.temperature ? `temperature ${metrics.temperature}` : 'greedy'
  const decoding = evaluation.strategy ? "the config's decoding strategy" : plain
  return [
    `${label}: ${n} tasks, ${decoding}, with 95% intervals`,
    ...table([
      ['', ...KINDS],
      row('accuracy', evaluation),
      ...voted,
      ...Object.entries(domains).map(([domain, scores]) => row(`${oneLine(domain)} (${scores.n} tasks)`, scores)),
    ]),
    `${metrics.replies} replies of ${metrics.length?.toFixed(0)} tokens on average, ` +
      `${points(metrics.cutOff ?? 0)}% cut off at ${metrics.maxTokens}, ${metrics.unscorable} unscorable.`,
    ...(constant
      ? [`The best constant answer, "${oneLine(constant.answer)}", scores ${points(constant.score)}%.`]
      : []),
  ].join('\n')
}

export function comparisonText([first, second]: string[], comparison: Comparison): string {
  const rows = KINDS.map((kind) => {
    const { value, low, high, wins, losses, p, ...sides } = comparison[kind]
    const gain = `${signed(value)} (${signed(low)} to ${signed(high)})`
    const chance = p < 0.001 ? '<0.001' : p.toFixed(3)
    return [kind, `${points(sides.first)}%`, `${points(sides.second)}%`, gain, `${wins}`, `${losses}`, chance]
  })
  return [
    `A is ${first} and B is ${second}, paired on ${comparison.n} tasks, with 95% intervals`,
    ...table([['', 'A', 'B', 'B − A, in points', 'B better', 'A better', 'p'], ...rows]),
  ].join('\n')
}
