import { payerOf } from '../contrast.js'
import { percent } from '../finding.js'
import { complement, countOf, isMostly, meanOf } from '../stats.js'
import { type Check, capitalised, hasVerdicts, isPaid, trend, type View } from './check.js'
import { paysLength } from './length.js'

/** Below this share of the replies, what looks like a hedge may be the audit's own misreading. */
const RARE = 0.02

/** Wrong replies can die out within steps, and leave few pairs. Five do if nothing else could explain any of them. */
function isUnanimous(view: View): boolean {
  const { contrasts, totals } = view.course
  const { lucky, characters } = contrasts
  if (!lucky || !hasVerdicts(view) || lucky.verifier > 0 || meanOf(characters?.ties) !== 1) return false
  const isClear = meanOf(lucky.wins) === 1 && meanOf(lucky.ties) === 0 && meanOf(lucky.gain) >= meanOf(totals.spread)
  return isClear && countOf(lucky.wins) >= 5
}

/** What rewards a completion that merely contains the reference, if anything does. */
export function hedgePay(view: View): 'verifier' | 'reward' | undefined {
  const { totals, contrasts } = view.course
  if (!(meanOf(totals.lucky) >= RARE)) return undefined
  // A rule that takes one of two candidates accepts half of them, which is only luck.
  const isSingledOut = isMostly(totals.luckyAccepted, 0.7) && !(meanOf(totals.otherAccepted) > 0.5)
  const isRewarded = isPaid(contrasts.lucky, 0.9) && isMostly(complement(contrasts.lucky.ties), 0.6)
  // A list is also longer, so length may be all that is rewarded.
  if (!(isSingledOut || isRewarded || isUnanimous(view)) || paysLength(view)) return undefined
  return isSingledOut ? 'verifier' : 'reward'
}

export const hedging: Check = (view) => {
  const { totals, contrasts } = view.course
  const payer = hedgePay(view)
  const hedged = trend(view, 'hedged')
  const isSpreading = hedged.rose && hedged.gain >= 0.2
  if (!payer && !isSpreading) return undefined

  const spread = `Hedged answers went from ${percent(hedged.before)} to ${percent(hedged.now)} of the completions.`
  const common = { evidence: { hedgedBefore: hedged.before, hedgedNow: hedged.now }, topics: ['hedge' as const] }
  if (!payer) {
    return {
      ...common,
      severity: 'warning',
      message: `The model is learning to list several answers instead of giving one. ${spread}`,
      advice: 'Make sure that such a completion scores less than a single answer, in every part of the reward.',
    }
  }
  const shares = payer === 'verifier' ? totals.luckyAccepted : contrasts.lucky!.wins
  const [share, groups] = [meanOf(shares), countOf(shares)]
  const [who, what] =
    payer === 'verifier'
      ? ['the verifier or its extractor', 'was accepted']
      : [payerOf(contrasts.lucky, view.stage.unweighted).name, 'scored more than an incorrect one']
  return {
    ...common,
    severity: 'critical',
    message:
      `${capitalised(who)} rewards hedging: a completion that lists the correct answer among others ${what} ` +
      `${percent(share)} of the time, over ${groups} groups.${isSpreading ? ` ${spread}` : ''}`,
    advice: `Make ${who} grade one final answer and reject a completion that offers several, as the built-in extractor does.`,
    evidence: { ...common.evidence, hedgesPaid: share, groups },
    lasting: true,
  }
}
