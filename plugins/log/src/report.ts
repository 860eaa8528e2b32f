// The text of a step, an evaluation and a run's end.
import { relative } from 'node:path'
import { type Evaluation, shellWord } from '@rlvr/core'
import {
  ACCURACIES,
  constantLines,
  decimal,
  figure,
  percent,
  type RunSummary,
  type Score,
  STYLES,
  type StepMetrics,
  table,
  votedIn,
} from '@rlvr/run'
import { domainTables } from './domains.js'
import { sampleReplies } from './samples.js'
import { setbacks } from './setbacks.js'
import { duration } from './units.js'

export function stepLine(metrics: StepMetrics, total: number, left?: number): string {
  const { step, accuracy, entropy, gradNorm, reward, length, loss, seconds } = metrics
  const format = metrics['reward/format']
  // Demonstrations have no entropy, and their accuracy says nothing of the model.
  const figures =
    entropy === null
      ? [`loss ${decimal(loss)}`, `grad ${decimal(gradNorm)}`]
      : [
          accuracy === null && typeof format === 'number'
            ? `format ${percent(format, 0).padStart(4)}`
            : `accuracy ${percent(accuracy, 0).padStart(4)}`,
          ...groupFigures(metrics),
          `entropy ${decimal(entropy)}`,
          `grad ${decimal(gradNorm).padStart(5)}`,
          `reward ${decimal(reward)}`,
        ]
  return [
    `step ${String(step).padStart(String(total).length)}/${total}`,
    ...figures,
    `length ${Math.round(length ?? 0)}`,
    duration(seconds ?? 0),
    ...(step < total && left !== undefined ? [`${duration(left)} left`] : []),
  ].join('  ')
}

/** A group that only bonuses rank gives no signal about the task, so it is counted apart. */
function groupFigures({ usefulGroups, mixedGroups, signalGroups }: StepMetrics): string[] {
  const signal = typeof signalGroups === 'number' ? signalGroups : mixedGroups
  const useful = usefulGroups === null ? null : Math.min(usefulGroups, signal ?? 1)
  const bonusOnly = (usefulGroups ?? 0) - (useful ?? 0)
  return [
    `groups with variance ${percent(useful, 0).padStart(4)}`,
    ...(bonusOnly > 0 ? [`bonus only ${percent(bonusOnly, 0).padStart(4)}`] : []),
  ]
}

/** The figures to show, each with how to write it. Measures stand in where there is no accuracy. */
function figuresOf({ strict, measures = {} }: Score) {
  const measured = Object.entries(measures).map(([name, kind]) => ({ name, ...STYLES[kind] }))
  if (strict === null && measured.length > 0) return measured
  return [...ACCURACIES.map((name) => ({ name, ...STYLES.share })), ...measured]
}

const accuracies = (score: Score): string =>
  figuresOf(score)
    .map(({ name, show }) => `${name} ${figure(score, name, show)}`)
    .join(', ')

export function evaluationLine(evaluation: Evaluation): string {
  const { when, split, step, n, metrics } = evaluation
  const title = when === 'during' ? `step ${step}` : `${when} training`
  const unscorable = metrics.unscorable ? `, ${metrics.unscorable} completions unscorable` : ''
  return `${split}, ${title}: ${accuracies(evaluation)} on ${n} tasks, ${percent(metrics.cutOff)} truncated${unscorable}`
}

export function summaryText({ folder, summary, before, after }: RunSummary, samples: number): string {
  const { status, steps, seconds, reason } = summary
  const verb = { finished: 'Finished', interrupted: 'Interrupted after', failed: 'Failed after' }[status]
  const why = status === 'finished' && reason ? ` Stopped early: ${reason}.` : ''
  const parts = [
    before && after ? sampleReplies(before, after, samples) : [],
    after ? results(before, after) : [],
    (summary.eval.stages ?? []).map((score) => `After the stage "${score.stage}": ${accuracies(score)}`),
    setbacks(summary.eval.stages ?? [summary.eval.after], folder),
    ...(after ? domainTables({ ...summary.eval, after }) : []),
    [`${verb} ${steps} step${steps === 1 ? '' : 's'} in ${duration(seconds)}.${why}`, `Run folder: ${folder}`],
    status === 'finished' ? nextSteps(folder) : [],
  ]
  return parts.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).join('\n')
}

function nextSteps(folder: string): string[] {
  const near = relative('.', folder)
  const run = shellWord(near && !/^(\.\.|-)/.test(near) ? near : folder)
  return [`Talk to the model:  rlvr chat ${run}`, `Put it in an app:   rlvr serve ${run}, or rlvr export --help`]
}

function results(before: Evaluation | undefined, after: Evaluation): string[] {
  const both = (show: (evaluation: Evaluation) => string) => [before ? show(before) : '–', show(after)]
  const rows = [
    ['', 'before', 'after', after.measures ? 'paired change' : 'paired gain, in points'],
    ...figuresOf(after).map(({ name, show, gain }) => [
      name,
      ...both((evaluation) => figure(evaluation, name, show)),
      figure(after, `${name}Gain`, gain),
    ]),
    ...votedIn(after.metrics).map((name) => [name, ...both(({ metrics }) => percent(metrics[name]))]),
    ['truncated', ...both(({ metrics }) => percent(metrics.cutOff))],
    ['tokens', ...both(({ metrics }) => (metrics.length ?? 0).toFixed(0))],
    ...(before?.metrics.unscorable || after.metrics.unscorable
      ? [['unscorable', ...both(({ metrics }) => String(metrics.unscorable))]]
      : []),
  ]
  return [`On ${after.n} held-out tasks, with 95% intervals:`, ...table(rows), ...constantLines(after)]
}
