// All that is remembered of a stage, or of one domain in it. It is plain JSON, and does not grow with the run.
import { addContrasts, type Contrasts } from './contrast.js'
import { addExamples, type Examples, exampleOf, keep, type Seen } from './examples.js'
import { type Figures, merged } from './figures.js'
import { excerpt } from './finding.js'
import type { Traits } from './traits.js'

/** One answer's standing. `deserved` counts the replies for which it was right. */
export interface Vote {
  answer: string
  replies: number
  groups: number
  deserved: number
}

export interface StepDigest {
  step: number
  groups: number
  replies: number
  figures: Figures
  /** The commonest answer. */
  vote?: Vote
}

export interface Course {
  domain?: string
  /** How many there have been. */
  steps: number
  first: StepDigest[]
  last: StepDigest[]
  totals: Figures
  contrasts: Contrasts
  examples: Examples
  /** The latest reason why scoring failed. */
  failure?: string
}

export interface Measured extends Seen {
  figures: Figures
  contrasts: Contrasts
}

/** Consecutive steps, taken together. */
export interface Stretch {
  from: number
  to: number
  groups: number
  steps: StepDigest[]
  figures: Figures
}

/** Steps kept at each end. */
export const WINDOW = 20
/** The start is taken short, since a policy can change much in its first steps. */
const EARLY_GROUPS = 24
const RECENT_GROUPS = 48

export const newCourse = (domain?: string): Course => ({
  ...(domain !== undefined && { domain }),
  steps: 0,
  first: [],
  last: [],
  totals: {},
  contrasts: {},
  examples: {},
})

export function addDigest(course: Course, digest: StepDigest): void {
  course.steps++
  if (course.first.length < WINDOW) course.first.push(digest)
  course.last = [...course.last, digest].slice(-WINDOW)
  course.totals = merged([course.totals, digest.figures])
}

/** Without a verifier, the whole reply stands for its answer. */
function answerOf({ episode: { answer, verdict, text } }: Traits): string | undefined {
  const given = answer ?? (verdict ? undefined : text)
  return given === undefined ? undefined : excerpt(given, 200)
}

function commonest(groups: Seen[]): { vote: Vote; voters: [Seen, Traits][] } | undefined {
  const ballots = new Map<string, [Seen, Traits][]>()
  for (const group of groups) {
    for (const reply of group.replies) {
      const answer = answerOf(reply)
      if (answer !== undefined && !ballots.get(answer)?.push([group, reply])) ballots.set(answer, [[group, reply]])
    }
  }
  const [answer, voters] = [...ballots].sort(([, a], [, b]) => b.length - a.length)[0] ?? []
  if (answer === undefined || !voters) return undefined
  const deserved = voters.filter(([, { right }]) => right).length
  const vote = { answer, replies: voters.length, groups: new Set(voters.map(([group]) => group)).size, deserved }
  return { vote, voters }
}

export function addStep(course: Course, step: number, groups: Measured[]): void {
  const replies = groups.flatMap((group) => group.replies)
  const { vote, voters = [] } = commonest(groups) ?? {}
  const figures = merged(groups.map((group) => group.figures))
  addDigest(course, { step, groups: groups.length, replies: replies.length, figures, ...(vote && { vote }) })
  for (const { contrasts } of groups) addContrasts(course.contrasts, contrasts)
  addExamples(course.examples, step, groups)
  const undeserved = voters.find(([, { right }]) => !right)
  if (undeserved) keep(course.examples, 'commonest', [exampleOf(step, ...undeserved)])
  const failure = replies.find((reply) => reply.failure)?.failure
  if (failure) course.failure = excerpt(failure, 160)
}

export const stretchOf = (steps: StepDigest[]): Stretch => ({
  from: steps[0]?.step ?? 0,
  to: steps.at(-1)?.step ?? 0,
  groups: steps.reduce((total, { groups }) => total + groups, 0),
  steps,
  figures: merged(steps.map(({ figures }) => figures)),
})

/** The fewest of `steps`, at most `limit`, that hold so many groups. */
function enough(steps: StepDigest[], groups: number, limit: number): StepDigest[] {
  let [count, held] = [0, 0]
  while (count < Math.min(limit, steps.length) && held < groups) held += steps[count++]!.groups
  return steps.slice(0, count)
}

/** A trend needs a start and a present, each of `EARLY_GROUPS`, or else all the steps that are kept. */
export const showsTrends = ({ last }: Course): boolean =>
  last.length >= WINDOW || (last.length > 1 && stretchOf(last).groups >= 2 * EARLY_GROUPS)

/** The start and the present. They never overlap, and after one step the start is empty. */
export function endsOf({ first, last, steps }: Course): { early: Stretch; recent: Stretch } {
  const early = enough(first, EARLY_GROUPS, Math.floor((steps + 1) / 3))
  const recent = enough(last.toReversed(), RECENT_GROUPS, Math.ceil(steps / 2)).reverse()
  return { early: stretchOf(early), recent: stretchOf(recent) }
}
