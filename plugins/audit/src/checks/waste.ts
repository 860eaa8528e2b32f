// Steps that teach nothing: tied groups, and replies that never reach their answer.
import { isStalled, stepsToStall } from '@rlvr/signal'
import { type Stretch, stretchOf } from '../course.js'
import { percent } from '../finding.js'
import { meanOf, NONE } from '../stats.js'
import { CEILING, type Check, type View } from './check.js'

/** With fewer groups in a domain, a few hard tasks in a row would pass for a trend. */
const DOMAIN_GROUPS = 24
const CUT_OFF_STEPS = 3

/** The last `count` steps, and for a domain as many more as it takes to have enough groups. */
function latest({ course: { last, domain } }: View, count: number): Stretch | undefined {
  let groups = 0
  const taken = last.toReversed().findIndex((step, at) => {
    groups += step.groups
    return at + 1 >= count && (domain === undefined || groups >= DOMAIN_GROUPS)
  })
  return taken < 0 ? undefined : stretchOf(last.slice(-taken - 1))
}

function stallAdvice({ figures }: Stretch): [cause: string, advice: string] {
  const accuracy = meanOf(figures.accuracy)
  if (meanOf(figures.failed) > 0.5) return ['Most could not be scored.', 'Fix the scoring, and run `rlvr check`.']
  if (accuracy >= CEILING) return ['Nearly all were accepted from the start.', 'Use harder tasks.']
  if (accuracy <= 1 - CEILING) {
    return [
      'Nearly all were incorrect.',
      'Use easier tasks, a stronger model or a larger run.groupSize, and run `rlvr check`.',
    ]
  }
  return ['The model gives each task the same result every time.', 'Raise run.temperature or run.groupSize.']
}

export const stall: Check = (view) => {
  const { course, options } = view
  const [groups, varied] = course.totals.useful ?? NONE
  const stretch = latest(view, stepsToStall(options.stallSteps, { steps: course.steps, groups, varied }))
  const useful = meanOf(stretch?.figures.useful)
  if (!stretch || !isStalled(useful)) return undefined

  const accuracy = meanOf(stretch.figures.accuracy)
  // Ties are how a successful run ends. Without a verifier, a reward that has risen is the only sign of success.
  const start = course.first[0]!.figures
  const hasLearned = Number.isNaN(accuracy)
    ? meanOf(stretch.figures.reward) > meanOf(start.reward) && meanOf(start.useful) > 0
    : accuracy >= CEILING && meanOf(start.accuracy) < CEILING
  if (hasLearned || (course.domain !== undefined && !(accuracy <= 1 - CEILING))) return undefined
  const [cause, advice] = stallAdvice(stretch)
  return {
    severity: 'warning',
    message:
      `Training has stalled for lack of reward variance: for ${percent(1 - useful)} of the tasks in the last ` +
      `${stretch.steps.length} steps, all completions got the same reward, which gives no learning signal. ${cause}`,
    advice,
    evidence: { usefulGroups: useful, accuracy },
    steps: { from: stretch.from, to: stretch.to },
    topics: ['tied', 'any'],
  }
}

export const cutOff: Check = (view) => {
  const stretch = latest(view, Math.min(CUT_OFF_STEPS, view.course.steps))
  const lost = meanOf(stretch?.figures.lost)
  if (!stretch || !(lost > view.options.cutOffShare)) return undefined
  const { maxTokens } = view.stage
  return {
    severity: 'warning',
    message: `${percent(lost)} of recent completions were truncated at ${maxTokens} tokens, before they could finish.`,
    advice: `Raise the cap, as with --set run.maxTokens=${maxTokens * 2}, or ask for shorter completions.`,
    evidence: { cutOff: lost, maxTokens },
    steps: { from: stretch.from, to: stretch.to },
    topics: ['lost'],
  }
}
