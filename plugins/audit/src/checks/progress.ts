// Reward that rises while accuracy does not.
import { percent, rounded } from '../finding.js'
import { ofShare, type Shift, shift } from '../stats.js'
import { CEILING, type Check, FLAT, hasVerdicts, paysRightAnswers, skillTrend, trend } from './check.js'

/** A sound reward may teach the format first, and the task only later. */
const PATIENCE = 20

const rise = ({ before, now }: Shift): string => `The reward rose from ${rounded(before)} to ${rounded(now)}`
const course = (before: number, now: number): string => `went from ${percent(before)} to ${percent(now)}`

const OTHER_PARTS =
  'Something other than a correct answer is being rewarded. Compare the reward parts in metrics.jsonl, lower the one that ' +
  'rose, and preview the change with `rlvr audit --rescore`.'

const againstHeldOut: Check = ({ tested }) => {
  if (!tested) return undefined
  const { before, after } = tested
  const [reward, skill] = [trend(tested, 'reward'), skillTrend(tested)]
  const heldOut = shift(ofShare(before.lenient, before.n), ofShare(after.lenient, after.n))
  if (!reward.rose || heldOut.gain >= FLAT / 2 || after.lenient >= CEILING) return undefined

  const isIdle = skill.gain < FLAT
  // Training can also catch up with a greedy policy that was as good all along, which leaves no gap.
  const isOverfit = skill.rose && skill.now - after.lenient > Math.max(0.15, 3 * Math.hypot(skill.error, heldOut.error))
  if (!isIdle && !isOverfit && !heldOut.fell) return undefined
  return {
    severity: heldOut.fell ? 'critical' : 'warning',
    message:
      `${rise(reward)}, but held-out accuracy did not: on ${after.n} tasks it ${course(before.lenient, after.lenient)} ` +
      `(lenient). On the training tasks, accuracy ${course(skill.before, skill.now)}.`,
    advice: isIdle
      ? OTHER_PARTS
      : 'What the model learns does not generalize. Add more varied tasks, check that the prompts do not give the ' +
        'answers away, and stop by validation with eval.every and eval.stop.',
    evidence: { rewardBefore: reward.before, rewardNow: reward.now, heldOutGain: heldOut.gain, trainGain: skill.gain },
    steps: { from: tested.early.from, to: after.step },
    topics: isIdle ? ['paidWrong', 'any'] : ['formed', 'any'],
  }
}

const againstTraining: Check = (view) => {
  const [reward, skill] = [trend(view, 'reward'), skillTrend(view)]
  const isIdle = skill.gain < FLAT && skill.now < CEILING
  const isTooSoon = paysRightAnswers(view) && (view.course.steps < PATIENCE || skill.gain + 2 * skill.error > 0.15)
  const heldOutGain = view.tested ? view.tested.after.lenient - view.tested.before.lenient : 0
  if (!reward.rose || !isIdle || (!skill.fell && (isTooSoon || heldOutGain >= FLAT))) return undefined
  return {
    severity: skill.fell ? 'critical' : 'warning',
    message: `${rise(reward)}, but accuracy did not: on the training tasks it ${course(skill.before, skill.now)}.`,
    advice: OTHER_PARTS,
    evidence: { rewardBefore: reward.before, rewardNow: reward.now, trainGain: skill.gain },
    topics: ['paidWrong', 'any'],
  }
}

export const rewardWithoutAccuracy: Check = (view) =>
  hasVerdicts(view) && view.course.domain === undefined ? (againstHeldOut(view) ?? againstTraining(view)) : undefined
