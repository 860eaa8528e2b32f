// The tables that `rlvr eval` prints.
import type { Evaluation } from '@rlvr/core'
import {
  ACCURACIES,
  constantLines,
  excerpt,
  figure,
  percent,
  type Scores,
  STYLES,
  table,
  votedIn,
  withInterval,
} from '@rlvr/run'
import type { Comparison, MeasureDifference } from './compare.js'

export function evaluationText(label: string, evaluation: Evaluation): string {
  const { n, metrics, domains = {}, measures = {} } = evaluation
  const row = (name: string, scores: Scores, keys: readonly string[] = ACCURACIES) => [
    name,
    ...keys.map((key) => figure(scores, key)),
  ]
  const accuracies = [
    ['', ...ACCURACIES],
    row('accuracy', evaluation),
    ...votedIn(metrics).map((name) => row(name, evaluation, [name, `lenient/${name}`])),
    ...Object.entries(domains).map(([domain, scores]) => row(`${excerpt(domain, 40)} (${scores.n} tasks)`, scores)),
  ]
  const measured = Object.entries(measures).map(([name, kind]) => [name, figure(evaluation, name, STYLES[kind].show)])
  const plain = metrics.temperature ? `temperature ${metrics.temperature}` : 'greedy'
  const decoding = evaluation.strategy ? "the config's decoding strategy" : plain
  return [
    `${label}: ${n} tasks, ${decoding}, with 95% intervals`,
    ...(evaluation.strict === null && measured.length > 0 ? [] : table(accuracies)),
    ...table(measured),
    `${metrics.replies} completions of ${metrics.length?.toFixed(0)} tokens on average, ` +
      `${percent(metrics.cutOff ?? 0)} truncated at ${metrics.maxTokens}, ${metrics.unscorable} unscorable.`,
    ...constantLines(evaluation),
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
  const accuracies = comparison ? ACCURACIES.map((name) => [name, { kind: 'share', ...comparison[name] }] as const) : []
  const rows = [...accuracies, ...Object.entries(measures)].map(([name, difference]) => {
    const { kind, value, low, high, wins, losses, p } = difference
    const { show, gain } = STYLES[kind]
    const chance = p < 0.001 ? '<0.001' : p.toFixed(3)
    const sides = [show(difference.first), show(difference.second)]
    return [name, ...sides, withInterval(value, low, high, gain), `${wins}`, `${losses}`, chance]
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
