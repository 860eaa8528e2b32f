// A verifier that breaks down, or that is wrong in ways that the references give away.
import { percent } from '../finding.js'
import { atLeast, countOf, type Moments, meanOf, NONE } from '../stats.js'
import type { Check, Claim } from './check.js'
import { acceptsAnything } from './format.js'
import { hedgePay } from './hedging.js'
import { paysLength } from './length.js'

/** One or two bad rows are not a failing verifier. */
const MIN_GROUPS = 3

const groupsWith = ([, sum]: Moments = NONE): number => sum

const FIX =
  'Run `rlvr check`, and try the completions with `rlvr verify`. Fix the verifier or the rows, or raise reward.timeout if it is only slow.'

const breaking: Check = ({ course, recent }) => {
  const failed = meanOf(recent.figures.failed)
  if (!(failed >= 0.05) || groupsWith(recent.figures.troubled) < MIN_GROUPS) return undefined
  return {
    severity: failed >= 0.2 ? 'critical' : 'warning',
    message:
      `The verifier or the reward is failing: ${percent(failed)} of the completions were unscorable or made it throw.` +
      (course.failure ? ` The latest cause is: ${course.failure.replace(/\.$/, '')}.` : ''),
    advice: FIX,
    evidence: { failed },
    steps: { from: recent.from, to: recent.to },
    topics: ['failed'],
    lasting: true,
  }
}

const wrongly = (message: string, share: number, groups: number, topics: Claim['topics']): Claim => ({
  severity: 'critical',
  message: `The verifier is failing: ${message}, over ${groups} groups.`,
  advice: 'Try the examples with `rlvr verify`, fix the verifier, and preview the effect with `rlvr audit --rescore`.',
  evidence: { share, groups },
  topics,
})

const misjudging: Check = (view) => {
  const { contradicted, exactAccepted, wrongAccepted, accuracy } = view.course.totals
  if (meanOf(contradicted) >= 0.05 && groupsWith(contradicted) >= MIN_GROUPS) {
    const share = meanOf(contradicted)
    const message = `for ${percent(share)} of the tasks, it both accepted and rejected the same completion`
    return wrongly(message, share, countOf(contradicted), ['contradicted'])
  }
  if (paysLength(view) || hedgePay(view) || acceptsAnything(view)) return undefined

  const rejected = 1 - meanOf(exactAccepted)
  // Where the reference is only a target, as in a puzzle, to repeat it is never right, though other answers are.
  const isTarget = rejected === 1 && meanOf(accuracy) > 0
  if (rejected >= 0.25 && rejected * countOf(exactAccepted) >= 8 && !isTarget) {
    const message = `it rejected ${percent(rejected)} of the answers that equal the reference exactly`
    return wrongly(message, rejected, countOf(exactAccepted), ['exactRejected'])
  }
  if (meanOf(wrongAccepted) >= 0.15 && atLeast(wrongAccepted) > 0.08) {
    const share = meanOf(wrongAccepted)
    const message = `it accepted ${percent(share)} of the answers that clearly differ from the reference`
    return wrongly(message, share, countOf(wrongAccepted), ['wrongAccepted'])
  }
  return undefined
}

export const verifierFailing: Check = (view) => breaking(view) ?? misjudging(view)

export const fatalScoring = (reason: string): Claim => ({
  severity: 'critical',
  message: `The verifier or the reward is failing, and that ended the run: ${reason}`,
  advice: FIX,
  evidence: {},
  topics: ['failed'],
})
