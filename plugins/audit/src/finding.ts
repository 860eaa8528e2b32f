import { printable } from '@rlvr/core'
import type { Finding as StoredFinding } from '@rlvr/run'

export const KINDS = [
  'verifier-failing',
  'regression',
  'length-explosion',
  'hedging',
  'format-only',
  'reward-without-accuracy',
  'answer-collapse',
  'entropy-collapse',
  'stall',
  'cut-off',
] as const
export type Kind = (typeof KINDS)[number]

/** plugins/audit/README.md defines each key. */
export interface Finding extends StoredFinding {
  kind: Kind
}

/** A stored rollout. */
export type Example = Finding['examples'][number]

export const percent = (share: number): string => `${Math.round(share * 100)}%`

export const rounded = (value: number, digits = 3): number => Number(value.toPrecision(digits))

/** One line. A long text loses its middle, since a reply's answer is at its end. */
export function excerpt(text: string, width: number): string {
  const ends = text.length > 8 * width ? `${text.slice(0, 4 * width)} ${text.slice(-4 * width)}` : text
  const chars = [...ends.replace(/\s+/g, ' ').trim()]
  if (chars.length <= width) return chars.join('')
  const half = Math.floor((width - 3) / 2)
  return `${chars.slice(0, half).join('')} … ${chars.slice(-half).join('')}`
}

export const quoted = (text: string, width = 40): string => `"${excerpt(text, width)}"`

export const oneLine = (text: string): string => printable(text.replace(/\s+/g, ' '))

export const placeOf = ({ step, taskId, index }: Pick<Example, 'step' | 'taskId' | 'index'>): string =>
  `step ${step}, task ${excerpt(taskId, 60)}, completion ${index}`

export function findingLine(finding: Finding, examples = finding.examples.length): string {
  const { severity, kind, steps, message, advice } = finding
  const span = steps.from === steps.to ? `step ${steps.to}` : `steps ${steps.from}-${steps.to}`
  const shown = finding.examples
    .slice(0, examples)
    .map((example) => ` Example (${placeOf(example)}; ${example.note}): ${quoted(example.text, 100)}`)
  return oneLine(`${kind} (${severity}, ${span}): ${message} What to change: ${advice}${shown.join('')}`)
}

export const TOO_EARLY = ' The run had too few groups to judge trends.'
