// The table of results, in Markdown.
import { figure, percent, type Scores, STYLES, withInterval } from '@rlvr/run'

export interface Gain {
  value: number
  low?: number | undefined
  high?: number | undefined
}

export interface Row {
  name: string
  model: string
  minutes?: number | undefined
  /** In place of strict accuracy. */
  measure?: string | undefined
  before?: Scores | undefined
  warm?: Scores | undefined
  end: Scores
  /** Paired by task, and over what. */
  gain?: { over: string; by: Gain } | undefined
}

export interface Outcome {
  rows: Row[]
  /** A figure that is no row. */
  note?: string
  /** Whether each was met. */
  goals: Record<string, boolean>
}

const HEAD = [
  'Run',
  'Model',
  'Minutes',
  'Tasks',
  'Before',
  'After warm-up',
  'End',
  'Lenient',
  'Constant',
  'Paired gain',
]

function cellsOf({ name, model, minutes, measure, before, warm, end, gain }: Row): string[] {
  const style = measure?.endsWith('Nll') ? STYLES.mean : STYLES.share
  const score = (scores?: Scores): string => (scores ? figure(scores, measure ?? 'strict', style.show) : '')
  const lenient = measure ? [] : [before, end].flatMap((scores) => (scores ? percent(scores.lenient) : []))
  const constant = measure ? undefined : (end.constant ?? before?.constant)
  return [
    measure ? `${name}: \`${measure}\`` : name,
    /\d+(\.\d+)?[MB]\b/.exec(model)?.[0] ?? model,
    minutes?.toFixed(0) ?? '',
    String(end.n),
    score(before),
    score(warm),
    score(end),
    lenient.join(' → '),
    constant ? percent(constant.score) : '',
    gain ? `${withInterval(gain.by.value, gain.by.low, gain.by.high, style.gain)} over ${gain.over}` : '',
  ]
}

export function tableOf(outcomes: Outcome[]): string {
  const rows = [HEAD, HEAD.map(() => '---'), ...outcomes.flatMap(({ rows }) => rows.map(cellsOf))]
  const missed = outcomes.flatMap(({ goals }) => Object.keys(goals).filter((goal) => !goals[goal]))
  const table = rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n')
  const verdict = missed.length > 0 ? `Goals missed: ${missed.join('; ')}.` : 'Every goal was met.'
  return [table, ...outcomes.flatMap(({ note }) => note ?? []), verdict].join('\n\n')
}
