// What a check sees and gives, and the judgements that several share.
import type { Contrast } from '../contrast.js'
import type { Course, Stretch } from '../course.js'
import type { Topic } from '../examples.js'
import type { Figures } from '../figures.js'
import type { Finding, Kind } from '../finding.js'
import type { AuditOptions } from '../options.js'
import { countOf, isMostly, meanOf, type Shift, shift } from '../stats.js'

export interface StageFacts {
  name: string
  maxTokens: number
  /** Reward parts that are logged, but have no weight. */
  unweighted: string[]
}

export interface Score {
  step: number
  n: number
  strict: number
  lenient: number
}

export interface Ends {
  early: Pick<Stretch, 'from' | 'to' | 'figures'>
  recent: Pick<Stretch, 'from' | 'to' | 'figures'>
}

/** Two evaluations of the same held-out tasks, with the training as it stood at the second. */
export interface Tested extends Ends {
  before: Score
  after: Score
}

export interface View {
  course: Course
  early: Stretch
  recent: Stretch
  /** Only for the stage as a whole. */
  tested?: Tested
  /** The kinds of lasting finding so far, whose evidence may since have faded. */
  found: Kind[]
  stage: StageFacts
  options: AuditOptions
}

export interface Claim extends Pick<Finding, 'severity' | 'message' | 'advice' | 'evidence'> {
  /** Where to take examples from: the first topic that has any. */
  topics: Topic[]
  /** The default is the whole stage so far. */
  steps?: Finding['steps']
  /** It stands even if later steps look well. Any other claim is withdrawn once it no longer holds. */
  lasting?: boolean
}

export type Check = (view: View) => Claim | undefined

export const trend = ({ early, recent }: Ends, name: keyof Figures): Shift =>
  shift(early.figures[name], recent.figures[name])

/** Of right answers in any format where the audit can read them itself, and otherwise of accepted ones. */
export function skillTrend(ends: Ends): Shift {
  const { solved, accuracy } = ends.recent.figures
  return trend(ends, countOf(solved) >= 0.9 * countOf(accuracy) && solved ? 'solved' : 'accuracy')
}

/** A gain in accuracy below this counts as none. */
export const FLAT = 0.05
/** From this accuracy on, there is little left to learn. */
export const CEILING = 0.9

export const hasVerdicts = ({ course }: View): boolean => countOf(course.totals.accuracy) > 0

export const isPaid = (contrast: Contrast | undefined, level: number): contrast is Contrast =>
  isMostly(contrast?.wins, level)

/** Correct answers score more than incorrect ones, by a margin that is not small beside the format's reward. */
export function paysRightAnswers({ course: { contrasts } }: View): boolean {
  const { right, form } = contrasts
  return meanOf(right?.wins) >= 0.8 && !(meanOf(right?.gain) < 0.1 * meanOf(form?.gain))
}

export const capitalised = (text: string): string => text[0]!.toUpperCase() + text.slice(1)
