// A group's figures, each one observation.

import { mean, sum, type Task } from '@rlvr/core'
import { centred } from '@rlvr/core/helpers'
import { hasVariance } from '@rlvr/signal'
import { type Moments, plus, single } from './stats.js'
import type { Traits } from './traits.js'

export type Figures = Partial<Record<keyof ReturnType<typeof valuesOf>, Moments>>

/** The cap cost it its answer. */
export const isLost = ({ episode, formed, accepted }: Traits): boolean =>
  episode.stop === 'length' && (accepted === undefined || (!accepted && !formed))

/** Its answer is the reference, letter for letter. */
export const isExact = ({ episode, failure }: Traits, task: Task): boolean =>
  !failure && episode.answer !== null && episode.answer.trim() === task.reference?.trim()

/** The same text got another verdict in the same group. An environment may answer two equal replies differently. */
export const isContradicted = ({ episode, accepted }: Traits, group: Traits[]): boolean =>
  accepted === false &&
  !episode.turns &&
  !episode.ruling &&
  episode.stop !== 'length' &&
  group.some(
    (other) => other.accepted && other.episode.text === episode.text && other.episode.result === episode.result,
  )

function valuesOf(group: Traits[], task: Task) {
  type Value = number | boolean | undefined
  /** The mean over the replies that have a value. */
  const over = (value: (reply: Traits) => Value): number | undefined => {
    const values = group.map(value).filter((one) => one !== undefined)
    return values.length > 0 ? mean(values.map(Number)) : undefined
  }
  const acceptedOf = (picks: (reply: Traits) => boolean) => over((one) => (picks(one) ? one.accepted : undefined))
  const rewards = group.flatMap(({ reward }) => reward ?? [])
  const entropies = group.map(({ episode }) => episode.entropies).filter(({ length }) => length > 0)
  const isContest = group.length > 1
  return {
    reward: over(({ reward }) => reward),
    /** The reward's mean distance from its group's mean. */
    spread: rewards.length > 0 ? mean(centred(rewards).map(Math.abs)) : undefined,
    useful: isContest ? Number(hasVariance(rewards)) : undefined,
    accuracy: over(({ accepted }) => accepted),
    solved: over(({ right, isRead }) => (isRead ? right : undefined)),
    formed: over(({ formed }) => formed),
    marks: over(({ marks }) => marks.length),
    tokens: over(({ tokens }) => tokens),
    characters: over(({ characters }) => characters),
    words: over(({ words }) => words),
    entropy: entropies.length > 0 ? sum(entropies.map(sum)) / sum(entropies.map(({ length }) => length)) : undefined,
    lost: over(isLost),
    hedged: over(({ hedged }) => hedged),
    lucky: over(({ lucky }) => lucky),
    failed: over(({ failure }) => failure !== undefined),
    /** Whether any reply failed. */
    troubled: Number(group.some(({ failure }) => failure !== undefined)),
    contradicted: Number(group.some((reply) => isContradicted(reply, group))),
    luckyAccepted: acceptedOf(({ lucky, formed }) => lucky && formed),
    wrongAccepted: acceptedOf(({ differs, lucky }) => differs === 'plainly' && !lucky),
    otherAccepted: acceptedOf(({ differs, lucky }) => differs !== undefined && !lucky),
    exactAccepted: acceptedOf((reply) => isExact(reply, task)),
  }
}

/** Leaves out what is not a finite number. */
export const observed = (values: Partial<Record<keyof Figures, unknown>>): Figures =>
  Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) =>
      Number.isFinite(value) ? [[name, single(value as number)]] : [],
    ),
  )

export const figuresOf = (group: Traits[], task: Task): Figures => observed(valuesOf(group, task))

export function merged(all: readonly Figures[]): Figures {
  const total: Figures = {}
  for (const figures of all) {
    for (const name of Object.keys(figures) as (keyof Figures)[]) total[name] = plus(total[name], figures[name])
  }
  return total
}
