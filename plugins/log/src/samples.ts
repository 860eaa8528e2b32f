// The completions that a run's summary shows, before and after training.
import type { EvaluatedReply, Evaluation } from '@rlvr/core'
import { excerpt } from '@rlvr/run'

type Pair = [before: EvaluatedReply, after: EvaluatedReply]

/** Tasks that changed, from both directions in turn and in the test's order, so that the examples do not flatter. */
export function sampleReplies(before: Evaluation, after: Evaluation, count: number): string[] {
  const earlier = firstOfEach(before)
  const pairs = [...firstOfEach(after)].flatMap(([id, later]): Pair[] =>
    earlier.has(id) ? [[earlier.get(id)!, later]] : [],
  )
  const scored = pairs.filter(([a, b]) => a.strict !== null && b.strict !== null)
  const fixed = scored.filter(([a, b]) => !a.strict && b.strict)
  const broken = scored.filter(([a, b]) => a.strict && !b.strict)
  const [more, fewer] = broken.length > fixed.length ? [broken, fixed] : [fixed, broken]
  const inTurn = more.flatMap((pair, at) => [pair, ...fewer.slice(at, at + 1)])
  const reworded = pairs.filter(([a, b]) => a.text !== b.text)
  const shown = [...new Set([...inTurn, ...reworded, ...pairs])].slice(0, count).map(pairLines)
  if (shown.length > 0 && scored.length > 0) {
    const basis = after.replies.length > firstOfEach(after).size ? ', by the first completion of each' : ''
    shown.unshift([
      `Of ${scored.length} tasks, ${fixed.length} went from incorrect to correct and ${broken.length} the other way${basis}.`,
    ])
  }
  return shown.flatMap((lines, at) => (at > 0 ? ['', ...lines] : lines))
}

function firstOfEach({ replies }: Evaluation): Map<string, EvaluatedReply> {
  const firsts = new Map<string, EvaluatedReply>()
  for (const reply of replies) if (!firsts.has(reply.task.id)) firsts.set(reply.task.id, reply)
  return firsts
}

function pairLines([before, after]: Pair): string[] {
  const { prompt, reference } = after.task
  const question = typeof prompt === 'string' ? prompt : (prompt.findLast(({ role }) => role === 'user')?.content ?? '')
  return [
    `Task: ${excerpt(question, 300)}${reference === undefined ? '' : ` (reference: ${excerpt(reference, 40)})`}`,
    `  before${mark(before)}: ${excerpt(before.text, 300)}`,
    `  after${mark(after)}: ${excerpt(after.text, 300)}`,
  ]
}

function mark({ strict, lenient, cutOff }: EvaluatedReply): string {
  if (strict === null) return ''
  return `, ${strict ? 'correct' : lenient ? 'correct but not in the format' : cutOff ? 'truncated' : 'incorrect'}`
}
