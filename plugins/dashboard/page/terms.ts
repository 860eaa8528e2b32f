// A reward as a sum that adds up.
import type { Reward } from '@rlvr/core'
import { sum } from './figures.js'
import { number, signed, visible } from './format.js'

export interface Term {
  text: string
  /** Why the part has no true value. */
  note?: string
}

const ROUNDING = 1e-6

function noteOn(metadata: unknown): string | undefined {
  const { error, unscorable, shutBy } = Object(metadata)
  if (error !== undefined) return `failed: ${visible(error)}`
  if (unscorable !== undefined) return `unscorable: ${visible(unscorable)}`
  if (shutBy === undefined) return undefined
  return shutBy === 'cut-off' ? 'not measured: truncated' : `not measured: gated by ${visible(shutBy)}`
}

export function termsOf({ total, parts, metadata = {} }: Reward, weights: Record<string, number> = {}): Term[] {
  const weightOf = (name: string): number => (Object.hasOwn(weights, name) ? weights[name]! : 1)
  const names = new Set([...Object.keys(parts), ...Object.keys(metadata).filter((name) => noteOn(metadata[name]))])
  const terms = [...names].map((name): Term => {
    const [value = 0, note] = [parts[name], noteOn(metadata[name])]
    const product = `${number(value)}${weightOf(name) === 1 ? '' : ` × ${number(weightOf(name))}`}`
    return { text: `${visible(name)} ${note && value === 0 ? '–' : product}`, note }
  })
  // Shaping of the total, or a plugin's own adjustment.
  const rest = total - sum(Object.entries(parts).map(([name, value]) => value * weightOf(name)))
  return Math.abs(rest) > ROUNDING && terms.length > 0 ? [...terms, { text: `adjustment ${signed(rest)}` }] : terms
}
