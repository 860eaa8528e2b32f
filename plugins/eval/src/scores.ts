// From graded replies to figures.
import { type EvaluatedReply, type Evaluation, type Metrics, mean, type Task } from '@rlvr/core'
import { ACCURACIES, type Accuracy, type Scores } from '@rlvr/run'
import { accuracy, type Estimate, majorityAtK, passAtK } from './statistics.js'

type Replies = readonly EvaluatedReply[]

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>()
  for (const item of items) {
    const key = keyOf(item)
    if (!groups.get(key)?.push(item)) groups.set(key, [item])
  }
  return groups
}

/** An id alone may be a row number, which another data set has too. */
export const taskKey = ({ id, prompt, context, reference }: Task): string =>
  JSON.stringify([id, prompt, context, reference])

const byTask = (replies: Replies): Map<string, EvaluatedReply[]> => groupBy(replies, ({ task }) => taskKey(task))

/** The task is the unit, so its replies are averaged first. */
export const meanByTask = (replies: Replies, read: (reply: EvaluatedReply) => unknown): Map<string, number> =>
  new Map([...byTask(replies)].map(([key, some]) => [key, mean(some.map((reply) => Number(read(reply))))]))

const isScored = ({ strict, lenient }: EvaluatedReply): boolean => strict !== null && lenient !== null

export const accuracyByTask = (replies: Replies, kind: Accuracy): Map<string, number> =>
  meanByTask(replies.filter(isScored), (reply) => reply[kind])

function favouriteOf(replies: Replies): Pick<Scores, 'favourite'> {
  const answers = replies.flatMap(({ answer, lenientAnswer }) => (answer ?? lenientAnswer)?.trim() || [])
  const same = [...groupBy(answers, (answer) => answer.toLowerCase()).values()]
  const most = same.find(({ length }) => length > replies.length / 2)
  return most ? { favourite: { answer: most[0]!, share: most.length / replies.length } } : {}
}

/** True if the task's answers can be compared as text. Unless every task's can, there is no maj@k. */
type CanVote = (task: Task) => boolean

/** `ks` are the k of pass@k and maj@k. A task with fewer than k scorable replies is left out of that figure. */
export function scoresOf(replies: Replies, ks: readonly number[] = [], canVote: CanVote = () => true): Scores {
  if (replies.length === 0) return { n: 0, strict: null, lenient: null, metrics: {} }
  const scored = replies.filter(isScored)
  const tasks = [...byTask(scored).values()]
  const unscorable = replies.filter((reply) => reply.reason !== undefined && !isScored(reply)).length
  const metrics: Metrics = {
    replies: replies.length,
    unscorable,
    cutOff: mean(replies.map(({ cutOff }) => Number(cutOff))),
    length: mean(replies.map(({ tokens }) => tokens)),
  }
  if (tasks.length === 0) {
    const n = unscorable > 0 ? 0 : byTask(replies).size
    return { n, strict: null, lenient: null, metrics }
  }
  const record = (name: string, { value, low, high }: Estimate): number => {
    Object.assign(metrics, { [`${name}Low`]: low, [`${name}High`]: high })
    return value
  }
  const [strict, lenient] = ACCURACIES.map((kind) =>
    record(kind, accuracy([...accuracyByTask(scored, kind).values()], scored.length)),
  )
  const hasVotes = replies.every(({ task }) => canVote(task))
  for (const k of ks) {
    const enough = tasks.filter(({ length }) => length >= k)
    for (const kind of enough.length > 0 ? ACCURACIES : []) {
      const votes = enough.map((task) =>
        task.map((reply) => ({
          answer: (kind === 'strict' ? reply.answer : reply.lenientAnswer) ?? null,
          correct: reply[kind]!,
        })),
      )
      const pass = votes.map((task) => passAtK(task.length, task.filter(({ correct }) => correct).length, k))
      const majority = hasVotes && { [`maj@${k}`]: votes.map((task) => majorityAtK(task, k)) }
      for (const [name, shares] of Object.entries({ [`pass@${k}`]: pass, ...majority })) {
        const key = kind === 'strict' ? name : `lenient/${name}`
        metrics[key] = record(key, accuracy(shares))
      }
    }
  }
  return { n: tasks.length, strict: strict!, lenient: lenient!, metrics, ...favouriteOf(scored) }
}

export const byDomain = <T>(items: readonly T[], taskOf: (item: T) => Task): Map<string, T[]> =>
  groupBy(items, (item) => taskOf(item).domain ?? 'other')

export function domainScores(replies: Replies, ks: readonly number[], canVote?: CanVote): Evaluation['domains'] {
  if (replies.every(({ task }) => task.domain === undefined)) return undefined
  const domains = [...byDomain(replies, ({ task }) => task)].sort(([a], [b]) => (a < b ? -1 : 1))
  return Object.fromEntries(domains.map(([domain, some]) => [domain, scoresOf(some, ks, canVote)]))
}
