import { sum } from '@rlvr/core'
import type { Scores } from '@rlvr/run'
import type { Stretch, Vote } from '../course.js'
import { percent, quoted, rounded } from '../finding.js'
import { meanOf } from '../stats.js'
import { CEILING, type Check, type Claim, skillTrend, trend } from './check.js'

const MIN_GROUPS = 12
/** An answer that is right more often than this may well be given to every task. */
const DESERVED = 0.8

/** Counts the steps in which `answer` led. A collapsed policy's answer leads in all. */
function standingOf({ steps }: Stretch, answer: string) {
  const votes = steps.flatMap(({ vote }) => (vote?.answer === answer ? [vote] : []))
  const total = (key: Exclude<keyof Vote, 'answer'>): number => sum(votes.map((vote) => vote[key]))
  const replies = sum(steps.map((step) => step.replies))
  return { share: total('replies') / replies, deserved: total('deserved') / total('replies'), groups: total('groups') }
}

export const answerCollapse: Check = ({ course, early, recent, options }) => {
  const answer = recent.steps.at(-1)?.vote?.answer
  if (answer === undefined) return undefined
  const { share, deserved, groups } = standingOf(recent, answer)
  // A model may also start with a favourite guess, and grow out of it.
  const isSettled = share >= 0.95 ? course.steps >= options.stallSteps : share >= standingOf(early, answer).share + 0.3
  if (share < 0.75 || !isSettled || groups < MIN_GROUPS || deserved > DESERVED) return undefined
  return {
    severity: 'critical',
    message:
      `The model has collapsed to one answer: ${percent(share)} of the completions for the last ${recent.groups} tasks ` +
      `give ${quoted(answer)}, whatever the task.`,
    advice:
      'Balance the references, so that no constant answer scores well. Then go back to an earlier checkpoint, with a ' +
      'lower optimizer.learningRate or with loss.kl above 0.',
    evidence: { share, rightShare: deserved, groups },
    steps: { from: recent.from, to: recent.to },
    topics: ['commonest'],
  }
}

/** Sampled completions may still vary, and supervised ones always do, while the greedy answer never changes. */
export function constantOnTest({ n, lenient, favourite }: Scores): Claim | undefined {
  if (!favourite || favourite.share < 0.9 || n < MIN_GROUPS || lenient === null || lenient > DESERVED) return undefined
  return {
    severity: 'critical',
    message: `The model gives one answer, ${quoted(favourite.answer)}, to ${percent(favourite.share)} of ${n} test tasks, so its accuracy there shows no skill.`,
    advice: 'Give it more supervised steps or demonstrations of these tasks, or use a larger model.',
    evidence: { share: favourite.share, accuracy: lenient, tasks: n },
    topics: [],
    lasting: true,
  }
}

/** In nats a token. Below it, nearly every draw is the likeliest token. */
const NEAR_ZERO = 0.05

export const entropyCollapse: Check = (view) => {
  const [entropy, skill] = [trend(view, 'entropy'), skillTrend(view)]
  const hasCollapsed = entropy.fell && entropy.now < Math.min(NEAR_ZERO, entropy.before / 5)
  // A policy that has learned its task is right to be certain.
  const isEarned = skill.now >= CEILING || (skill.rose && meanOf(view.recent.figures.useful) > 0.1)
  if (view.course.domain !== undefined || !hasCollapsed || isEarned) return undefined
  const accuracy = Number.isNaN(skill.now) ? '' : `, with accuracy at ${percent(skill.now)}`
  return {
    severity: 'warning',
    message:
      `Entropy has collapsed from ${rounded(entropy.before)} to ${rounded(entropy.now, 2)} nats a token${accuracy}. ` +
      'Its completions now barely vary, so further gains may be slow.',
    advice: 'Lower optimizer.learningRate, raise run.temperature, or set loss.entropy or loss.kl above 0.',
    evidence: { entropyBefore: entropy.before, entropyNow: entropy.now, accuracy: skill.now },
    topics: ['tied', 'any'],
  }
}
