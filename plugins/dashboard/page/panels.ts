// Which figures get a chart, in which order, and what each one means.
import type { Scores, StoredScore } from '@rlvr/run'
import type { RunUpdate, Table } from '../src/protocol.js'
import { type Column, keysUnder } from './figures.js'
import { bytes, duration, type Format, number, percent } from './format.js'

export interface Series {
  label: string
  /** A place in the palette. */
  color: number
  steps: number[]
  values: Column
  /** Present for evaluations, which are drawn as marks with their intervals. */
  marks?: { low: Column; high: Column; shape: 'dot' | 'ring'; joined: boolean }
}

export interface Panel {
  title: string
  hint?: string
  format: Format
  series: Series[]
}

interface Figure {
  title: string
  hint: string
  format: Format
  /** From each key to its label. The first is the one that a comparison shows. */
  keys: Record<string, string>
  /** Keys that start with this are drawn too. */
  prefix?: string
}

const figure = (title: string, hint: string, format: Format, keys: Figure['keys'], prefix?: string): Figure => ({
  title,
  hint,
  format,
  keys,
  prefix,
})

export const HEALTH = [
  figure('Reward variance', 'The share of groups whose completions differ', percent, {
    usefulGroups: 'By reward',
    mixedGroups: 'By verdict',
  }),
  figure('Entropy', 'Near 0, the model has stopped exploring', number, { entropy: 'Nats per token' }),
  figure('Gradient norm', 'At 0, nothing is learned', number, { gradNorm: 'Before clipping' }),
  figure('Reward', 'The total and each part', number, { reward: 'Total' }, 'reward/'),
  figure('Completion length', 'In tokens', number, { length: 'Mean', lengthMax: 'Longest' }),
  figure('Lost completions', 'Truncated or unscorable', percent, { cutOff: 'Truncated', unscorable: 'Unscorable' }),
]

export const UPDATES = [
  figure('KL', 'KL to the reference', number, { kl: 'Per token' }),
  figure('Clipped tokens', 'Ratios outside the clip range', percent, { clipShare: 'Share' }),
  figure('Sampler gap', "Against the learner's logprobs", number, { samplerGap: 'Mean difference' }),
  figure('Learning rate', '', number, { learningRate: 'At the step' }),
  figure('Loss', 'Near 0 in a healthy GRPO run', number, { loss: 'Mean' }),
]

export const SPEED = [
  figure('Time per step', 'The total and each phase', duration, { seconds: 'Total' }, 'seconds/'),
  figure('Sampling speed', '', number, { tokensPerSecond: 'Tokens per second' }),
  figure('Memory', 'The command and the engine', bytes, { memory: 'Resident', memoryPeak: 'Peak' }),
]

export const lineOf = ({ steps, columns }: Table, key: string, label: string, color: number): Series[] =>
  columns[key] ? [{ label, color, steps, values: columns[key] }] : []

export function panelsOf(table: Table, figures: Figure[]): Panel[] {
  const panels = figures.map(({ keys, prefix, ...panel }) => {
    const parts = prefix ? keysUnder(table, prefix).map((key) => [key, key.slice(prefix.length)] as const) : []
    const series = [...Object.entries(keys), ...parts].flatMap(([key, label], at) => lineOf(table, key, label, at))
    return { ...panel, series }
  })
  return panels.filter(({ series }) => series.length > 0)
}

/** Training accuracy in each domain, if the run reports it. */
export function domainPanels(table: Table): Panel[] {
  const series = keysUnder(table, 'domain/')
    .filter((key) => key.endsWith('/accuracy'))
    .flatMap((key, at) => lineOf(table, key, key.slice('domain/'.length, -'/accuracy'.length), at))
  return series.length > 0 ? [{ title: 'Accuracy by domain', hint: 'In training', format: percent, series }] : []
}

/** A chart for every figure that no other chart shows, such as those that plugins report. */
export function otherPanels(table: Table): Panel[] {
  const figures = [...HEALTH, ...UPDATES, ...SPEED]
  const shown = ['accuracy', 'elapsed', ...figures.flatMap(({ keys }) => Object.keys(keys))]
  const prefixes = ['secondsByPlugin/', ...figures.flatMap(({ prefix }) => prefix ?? [])]
  return Object.keys(table.columns)
    .filter((key) => !shown.includes(key) && !prefixes.some((prefix) => key.startsWith(prefix)))
    .map((key) => ({ title: key, format: number, series: lineOf(table, key, 'Value', 0) }))
}

export const figureOf = (score: Scores, key: string): number | null =>
  key === 'strict' || key === 'lenient' ? score[key] : (score.metrics[key] ?? null)

export function marksOf(all: StoredScore[], split: string, key: string, label: string, color: number): Series[] {
  // Where two stages meet, a step has two evaluations. The later one is drawn.
  const byStep = new Map(
    all.filter((one) => one.split === split && figureOf(one, key) !== null).map((one) => [one.step, one]),
  )
  if (byStep.size === 0) return []
  const column = (name: string) => [...byStep.values()].map((one) => figureOf(one, name))
  const shape = key === 'lenient' ? 'ring' : 'dot'
  const marks = { low: column(`${key}Low`), high: column(`${key}High`), shape, joined: split === 'validation' } as const
  return [{ label, color, steps: [...byStep.keys()], values: column(key), marks }]
}

/** Accuracy in training and on held-out tasks. A run without a verifier leads with its reward. */
export function leadPanel({ table, evaluations }: RunUpdate): Panel {
  const series = [
    ...lineOf(table, 'accuracy', 'Training', 0),
    ...marksOf(evaluations, 'validation', 'strict', 'Validation', 2),
    ...marksOf(evaluations, 'test', 'strict', 'Test', 1),
    ...marksOf(evaluations, 'test', 'lenient', 'Test, any format', 1),
  ]
  return series.length > 0 || !table.columns.reward
    ? { title: 'Accuracy', hint: 'Held-out points have 95% intervals', format: percent, series }
    : {
        title: 'Reward',
        hint: 'This run has no verifier',
        format: number,
        series: lineOf(table, 'reward', 'Training', 0),
      }
}

/** The held-out figures that come from a meter and need no verifier, each with its format. */
export function measuresOf(evaluations: StoredScore[]): [string, Format][] {
  const kinds = Object.assign({}, ...evaluations.map(({ measures }) => measures))
  return Object.entries(kinds).map(([name, kind]) => [name, kind === 'share' ? percent : number])
}

export const measurePanels = ({ evaluations }: RunUpdate): Panel[] =>
  measuresOf(evaluations).map(([name, format]) => ({
    title: name,
    hint: 'Held out',
    format,
    series: [
      ...marksOf(evaluations, 'validation', name, 'Validation', 2),
      ...marksOf(evaluations, 'test', name, 'Test', 1),
    ],
  }))
