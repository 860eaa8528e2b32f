// The prompts to try, shortest first, and the choice between them.
import { questionOf } from '@rlvr/core/helpers'
import type { Style } from './answers.js'
import { type Choice, count, percent } from './choices.js'
import type { Demonstration } from './demonstrations.js'
import type { Kind } from './kinds.js'
import type { Prompt, Trial } from './trials.js'

type Example = { prompt: string; reply: string }

/** Characters. Every prompt carries the examples, so long ones slow every step. */
const MAX_EXAMPLE = 700
/** A warm-up teaches the format anyway, so a longer prompt must then be this much more accurate to pay for itself. */
const WORTH_THE_TOKENS = 0.25

const ARITHMETIC: Example = {
  prompt: 'Zoe has 30 beads and gets 25 more. How many beads does she have?',
  reply: '30 + 25 = 55\nAnswer: 55',
}

/** Short but not the shortest, which are often odd, and each with another answer. */
export function examplesFrom(found: Demonstration[], wanted: number): Example[] {
  const all = found
    .filter(({ task }) => typeof task.prompt === 'string')
    .map(({ task, text }) => ({ prompt: [task.context ?? [], questionOf(task)].flat().join('\n\n'), reply: text }))
  const size = ({ prompt, reply }: Example): number => prompt.length + reply.length
  const fitting = all.filter((one) => size(one) <= MAX_EXAMPLE).sort((a, b) => size(a) - size(b))
  const typical = fitting.slice(Math.floor(fitting.length / 4))
  return typical.filter(({ reply }, at) => typical.findIndex((one) => one.reply === reply) === at).slice(0, wanted)
}

const plainOf = ({ system = '{instruction}' }: Style): Prompt['options'] => ({
  system,
  template: '{context}\n\n{prompt}',
  prefill: '',
  // A model such as SmolLM3 would otherwise be told to think first, and then be trained not to.
  variables: { enable_thinking: false },
})

export const withExamples = (style: Style, examples: Example[], about: string): Prompt => ({
  name: `${count(examples.length, 'example')} ${about}`,
  options: { ...plainOf(style), examples },
})

export function promptsFor(kind: Kind, style: Style, found: Demonstration[]): Prompt[] {
  const own = examplesFrom(found, style.hasWorking ? 1 : 2)
  const isArithmetic = kind === 'number' && style.extractor.options?.format === 'line'
  const reminding = { ...plainOf(style), template: '{context}\n\n{prompt}\n\n{instruction}' }
  return [
    { name: 'the instruction alone', options: plainOf(style) },
    // Small models heed the end of a prompt most. A warm-up makes that needless.
    ...(found.length === 0 ? [{ name: 'the instruction after the task', options: reminding }] : []),
    ...(own.length > 0 ? [withExamples(style, own, 'from the rows')] : []),
    ...(isArithmetic ? [withExamples(style, [ARITHMETIC], 'of an addition')] : []),
  ]
}

/** The first trial is that of the shortest prompt. */
export function bestTrial(trials: Trial[], hasWarmUp: boolean): Trial {
  const best = trials.reduce((best, trial) =>
    trial.accuracy + trial.score > best.accuracy + best.score ? trial : best,
  )
  return hasWarmUp && best.accuracy <= trials[0]!.accuracy + WORTH_THE_TOKENS ? trials[0]! : best
}

export function promptChoice(best: Trial, trials: Trial[]): Choice {
  const scores = trials.map(({ prompt, accuracy }) => `${prompt.name} ${percent(accuracy)}`).join(', ')
  const isShorter = trials.some(({ accuracy }) => accuracy > best.accuracy)
  const why = isShorter ? ', which is faster, since the supervised warm-up will teach the rest' : ''
  const reason = `Correct on ${count(best.tasks, 'validation row')}: ${scores}. It uses ${best.prompt.name}${why}.`
  return { id: 'environment', options: best.prompt.options, reason }
}
