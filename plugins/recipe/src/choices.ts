// A recipe as data: entries with their reasons, for the whole run and for each stage.
import type { Config, Entry, Use } from '@rlvr/core'

export interface Choice {
  id: string
  use?: Use['use']
  options?: Record<string, unknown>
  reason?: string
}

export interface Recipe {
  /** On top of the preset r1-zero. */
  choices: Choice[]
  stages: { stage: string; plugins: (string | Choice)[] }[]
}

/** The origin of a recipe's options, in `rlvr config` and in a run's config.json. */
const ORIGIN = 'recipe'
export const BASE = 'r1-zero'

export const configOf = ({ choices, stages }: Recipe): Config => ({
  plugins: [BASE, { preset: ORIGIN, plugins: [...choices, ...stages] as Entry[] }],
})

/** The choices for the whole run, in a config that `configOf` made. */
export function choicesIn({ plugins }: Config): Choice[] {
  const own = (plugins[1] as { plugins?: (Choice | Recipe['stages'][number])[] } | undefined)?.plugins ?? []
  return own.filter((entry) => 'id' in entry)
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`
export const count = (number: number, noun: string): string =>
  `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`
export const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value))
