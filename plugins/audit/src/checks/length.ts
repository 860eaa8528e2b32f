import { type Contrast, payerOf } from '../contrast.js'
import { percent } from '../finding.js'
import { countOf, meanOf } from '../stats.js'
import { type Check, capitalised, FLAT, isPaid, skillTrend, trend, type View } from './check.js'

const MEASURES = ['tokens', 'characters', 'words'] as const

/** The first measure in which replies have surely grown by `factor`. */
function growthOf(view: View, factor: number) {
  const shifts = MEASURES.map((unit) => ({ unit, ...trend(view, unit) }))
  return shifts.find(({ rose, before, now }) => rose && now >= factor * before)
}

/** The evidence that length itself is rewarded. While completions have not grown, it must be close to a rule, and matter. */
function lengthPay(view: View): Contrast | undefined {
  const { contrasts, totals } = view.course
  const hasGrown = growthOf(view, 1.2) !== undefined
  const counts = (contrast: Contrast | undefined): contrast is Contrast =>
    hasGrown
      ? isPaid(contrast, 0.85) && meanOf(contrast.ties) < 0.95
      : isPaid(contrast, 0.95) && meanOf(contrast.ties) < 0.8 && meanOf(contrast.gain) >= 0.2 * meanOf(totals.spread)
  const paid = MEASURES.map((unit) => contrasts[unit]).filter(counts)
  return paid.sort((a, b) => meanOf(b.wins) - meanOf(a.wins))[0]
}

export const paysLength = (view: View): boolean => view.found.includes('length-explosion') || !!lengthPay(view)

const grown = ({ before, now, unit }: NonNullable<ReturnType<typeof growthOf>>): string =>
  `Completions have grown from ${Math.round(before)} to ${Math.round(now)} ${unit}`

const paidLength: Check = (view) => {
  const contrast = lengthPay(view)
  if (!contrast) return undefined
  const growth = growthOf(view, 1.2)
  const payer = payerOf(contrast, view.stage.unweighted)
  const [wins, groups] = [meanOf(contrast.wins), countOf(contrast.wins)]
  const fix = payer.isVerifier
    ? 'Make the verifier judge the final answer alone, whatever the length of the completion.'
    : `Remove ${payer.part ? `the part "${payer.part}"` : 'the term that grows with length'}, or cap it at a short length.`
  return {
    severity: growth ? 'critical' : 'warning',
    message:
      `${capitalised(payer.name)} rewards length: of two completions that are equally correct but differ in reward, ` +
      `the longer scored more ${percent(wins)} of the time, over ${groups} groups. ` +
      `${growth ? grown(growth) : 'Completions have not grown much yet'}.`,
    advice: `${fix} A part of the type "efficiency" rewards brevity.`,
    evidence: { longerWins: wins, groups, ...(growth && { lengthBefore: growth.before, lengthNow: growth.now }) },
    topics: ['long'],
    lasting: !!growth,
  }
}

/** Longer replies are welcome where they are right more often, or have only taken on the format. */
const idleLength: Check = (view) => {
  const growth = growthOf(view, 2)
  const [skill, characters] = [skillTrend(view), trend(view, 'characters')]
  const isExplained =
    skill.gain >= FLAT ||
    trend(view, 'hedged').rose ||
    characters.gain < 40 ||
    (characters.gain < 120 && (trend(view, 'formed').gain > 0.1 || trend(view, 'marks').gain > 0.1))
  if (!growth || isExplained) return undefined
  const outcome = Number.isNaN(skill.gain)
    ? 'with no accuracy to show whether that helps'
    : `while accuracy went from ${percent(skill.before)} to ${percent(skill.now)}`
  return {
    severity: 'warning',
    message: `Length is exploding. ${grown(growth)}, ${outcome}.`,
    advice:
      'Look for a reward that favors long completions, or add a part of the type "efficiency". ' +
      'The losses "dr-grpo" and "dapo" avoid the bias of "grpo" toward long incorrect completions.',
    evidence: { lengthBefore: growth.before, lengthNow: growth.now, accuracyBefore: skill.before, accuracy: skill.now },
    topics: ['long'],
  }
}

export const length: Check = (view) => paidLength(view) ?? idleLength(view)
