// The tables that `rlvr eval` prints.
import type { Evaluation, Metrics } from '@rlvr/core'
import type { MeasureDifference } from './measures.js'
import { type Comparison, KINDS, type Scores } from './scores.js'

const points = (share: number): string => (share * 100).toFixed(1)
const signed = (share: number): string => `${share >= 0 ? '+' : ''}${points(share)}`

const fixed = (value: number): string => value.toFixed(3)
const signedFixed = (value: number): string => `${value >= 0 ? '+' : ''}${fixed(value)}`

const withInterval = (
  { value, low, high }: Pick<MeasureDifference, 'value' | 'low' | 'high'>,
  show: typeof fixed,
): string => (low === undefined ? show(value) : `${show(value)} (${show(low)} to ${show(high!)})`)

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
  const measured = Object.entries(evaluation.measures ?? {}).map(([name, kind]) => [
    name,
    kind === 'share'
      ? cell(metrics[name], metrics, name)
      : withInterval({ value: metrics[name]!, low: metrics[`${name}Low`], high: metrics[`${name}High`] }, fixed),
  ])
  const plain = metrics.temperature ? `temperature ${metrics.temperature}` : 'greedy'
  const decoding = evaluation.strategy ? "the config's decoding strategy" : plain
  return [
    `${label}: ${n} tasks, ${decoding}, with 95% intervals`,
    ...(evaluation.strict === null && measured.length > 0
      ? []
      : table([
          ['', ...KINDS],
          row('accuracy', evaluation),
          ...voted,
          ...Object.entries(domains).map(([domain, scores]) => row(`${oneLine(domain)} (${scores.n} tasks)`, scores)),
        ])),
    ...(measured.length > 0 ? table(measured) : []),
    `${metrics.replies} replies of ${metrics.length?.toFixed(0)} tokens on average, ` +
      `${points(metrics.cutOff ?? 0)}% cut off at ${metrics.maxTokens}, ${metrics.unscorable} unscorable.`,
    ...(constant
      ? [`The best constant answer, "${oneLine(constant.answer)}", scores ${points(constant.score)}%.`]
      : []),
  ].join('\n')
}

/** `place` is that of the second among the command's targets, which go by letters. */
export function comparisonText(
  [first, second]: string[],
  place: number,
  tasks: number,
  comparison: Comparison | undefined,
  measures: Record<string, MeasureDifference>,
): string {
  const accuracies = (comparison ? KINDS : []).map((name) => [name, { kind: 'share', ...comparison![name] }] as const)
  const rows = [...accuracies, ...Object.entries(measures)].map(([name, difference]) => {
    const { kind, wins, losses, p } = difference
    const [side, gain] = kind === 'share' ? [(share: number) => `${points(share)}%`, signed] : [fixed, signedFixed]
    const chance = p < 0.001 ? '<0.001' : p.toFixed(3)
    const sides = [difference.first, difference.second].map(side)
    return [name, ...sides, withInterval(difference, gain), `${wins}`, `${losses}`, chance]
  })
  // A measure may be better when it is lower.
  const isAccuracy = rows.length === accuracies.length
  const b = place < 26 ? String.fromCharCode(65 + place) : `#${place + 1}`
  const heads = isAccuracy
    ? [`${b} − A, in points`, `${b} better`, 'A better']
    : [`${b} − A`, `${b} higher`, 'A higher']
  return [
    `A is ${first} and ${b} is ${second}, paired on ${tasks} tasks, with 95% intervals`,
    ...table([['', 'A', b, ...heads, 'p'], ...rows]),
  ].join('\n')
}
