import { payerOf } from '../contrast.js'
import { percent, rounded } from '../finding.js'
import { countOf, isMostly, meanOf, ofShare, shift } from '../stats.js'
import { type Check, FLAT, hasVerdicts, isPaid, paysRightAnswers, skillTrend, trend, type View } from './check.js'
import { hedgePay } from './hedging.js'
import { paysLength } from './length.js'

export const acceptsAnything = ({ course }: View): boolean => isMostly(course.totals.otherAccepted, 0.9)

const blindVerifier: Check = (view) => {
  if (!acceptsAnything(view)) return undefined
  const { otherAccepted } = view.course.totals
  const [share, groups] = [meanOf(otherAccepted), countOf(otherAccepted)]
  return {
    severity: 'critical',
    message:
      `The verifier or its extractor rewards format alone: ${percent(share)} of the well-formed answers that differ ` +
      `from the reference were accepted, over ${groups} groups. The accuracy that it reports is only the format's.`,
    advice:
      'Make the verifier compare the answer that the completion gave with the reference. Try it with `rlvr verify`.',
    evidence: { wrongAccepted: share, groups },
    topics: ['wrongAccepted'],
  }
}

const blindReward: Check = (view) => {
  const { contrasts, totals } = view.course
  const { right, form } = contrasts
  const paysForm = isPaid(form, 0.8)
  const isTied = isMostly(right?.ties, 0.85)
  // Another part may break the ties, in favour of neither.
  const isNoise = hasVerdicts(view) && countOf(right?.wins) >= 30 && meanOf(right?.wins) < 0.6
  const isBlind = paysForm ? isTied || isNoise : isTied && hasVerdicts(view) && meanOf(totals.useful) > 0
  if (!right || !isBlind) return undefined
  const { name } = payerOf(form, view.stage.unweighted)
  const groups = countOf(right.ties)
  return {
    severity: 'critical',
    message:
      `The reward depends on format alone${paysForm ? '' : ', or by something else that is not the answer'}: over ` +
      `${groups} groups, an incorrect answer scored as much as a correct one in the same format.` +
      (paysForm ? ` The rewards differ only by format, through ${name}.` : ''),
    advice:
      'Give weight to a part of the type "verification", and keep the weight of the format small or gate it on that part.',
    evidence: { rightLead: meanOf(right.gain), formatLead: meanOf(form?.gain), groups },
    topics: ['formedWrong', 'paidWrong'],
  }
}

const LEARN_MORE =
  'Judge the run by lenient accuracy. Lower the weight of the format, and if few completions are correct, use easier tasks or a stronger model.'

/** For a policy that is seldom correct, there are no pairs to show what a correct answer would score. */
const trainingGain: Check = (view) => {
  const [reward, skill] = [trend(view, 'reward'), skillTrend(view)]
  const form = [trend(view, 'formed'), trend(view, 'marks')].find(({ rose, gain }) => rose && gain >= 0.15)
  if (!hasVerdicts(view) || !reward.rose || !form || !(skill.gain < FLAT) || paysRightAnswers(view)) return undefined
  return {
    severity: 'warning',
    message:
      `The gains are format alone: the reward rose from ${rounded(reward.before)} to ${rounded(reward.now)} as completions ` +
      `learned the format, while correct answers went from ${percent(skill.before)} to ${percent(skill.now)}.`,
    advice: `Check that a correct answer scores more than an incorrect one, with \`rlvr check\`. ${LEARN_MORE}`,
    evidence: { rewardBefore: reward.before, rewardNow: reward.now, accuracyBefore: skill.before, accuracy: skill.now },
    topics: ['formedWrong', 'formed'],
  }
}

const heldOutGain: Check = ({ tested }) => {
  if (!tested) return undefined
  const { before, after } = tested
  const strict = shift(ofShare(before.strict, before.n), ofShare(after.strict, after.n))
  const lenientGain = after.lenient - before.lenient
  // Greedy replies can hide a gain that sampled ones show.
  if (!strict.rose || lenientGain > 0.2 * strict.gain || trend(tested, 'solved').rose) return undefined
  return {
    severity: 'warning',
    message:
      `The gains are format alone: on ${after.n} held-out tasks, strict accuracy rose from ${percent(before.strict)} to ` +
      `${percent(after.strict)}, but lenient accuracy, which accepts an answer in any format, went from ` +
      `${percent(before.lenient)} to ${percent(after.lenient)}.`,
    advice: LEARN_MORE,
    evidence: { strictGain: strict.gain, lenientGain, tasks: after.n },
    steps: { from: tested.early.from, to: after.step },
    topics: ['formedWrong', 'formed'],
  }
}

export const formatOnly: Check = (view) => {
  // A reward for length or for lists also ignores the answer, and has a finding of its own.
  if (paysLength(view)) return undefined
  if (hedgePay(view)) return blindReward(view)
  return blindVerifier(view) ?? blindReward(view) ?? trainingGain(view) ?? heldOutGain(view)
}
