// Tells a reply's text from its calls while it is being written. Whatever may yet turn out to be a call is held back.
import type { Call } from './calls.js'
import type { Syntax } from './syntax.js'

/** A stretch of the reply. It is for the reader unless it is `hidden`, as calls and the blank space around them are. */
export interface Segment {
  text: string
  hidden: boolean
  call?: Call
}

const [THINK, THOUGHT] = ['<think>', '</think>']

/** Where `text` has one of `marks`, or ends in the start of one. Otherwise its length. */
function placeOf(text: string, marks: string[]): number {
  let at = 0
  while (at < text.length && !marks.some((mark) => mark.startsWith(text.slice(at, at + mark.length)))) at++
  return at
}

/**
 * The function takes each new piece of a reply, and returns the segments that are now certain. Together they are the
 * whole reply. A call that is malformed, or that `accepts` refuses, stays text.
 */
export function createSplitter(
  syntax: Syntax,
  accepts: (call: Call) => boolean,
): (piece: string, isLast: boolean) => Segment[] {
  // Only a template's own syntax has thinking, in which no call is made.
  const thinking = syntax.role === 'tool' ? [THINK] : []
  let held = ''
  let isThinking = false
  let hasSpoken = false
  let followsCall = false

  function take(length: number, more?: Partial<Segment>): Segment {
    const text = held.slice(0, length)
    held = held.slice(length)
    hasSpoken ||= !isThinking && text.trim() !== ''
    followsCall = !!more?.call
    return { text, hidden: false, ...more }
  }

  function nextThought(isLast: boolean): Segment | undefined {
    const at = placeOf(held, [THOUGHT])
    const ends = held.startsWith(THOUGHT, at)
    const segment = take(ends ? at + THOUGHT.length : isLast ? held.length : at)
    isThinking = !ends
    return segment.text ? segment : undefined
  }

  function next(isLast: boolean): Segment | undefined {
    if (isThinking) return nextThought(isLast)
    const rest = held.trimStart()
    if (!rest) return isLast ? take(held.length, { hidden: followsCall }) : undefined
    isThinking = thinking.some((mark) => rest.startsWith(mark))
    if (isThinking) return nextThought(isLast)

    const marks = syntax.marks.filter(([, end]) => end !== undefined || !hasSpoken)
    const mark = marks.find(([start]) => rest.startsWith(start))
    if (!mark) {
      const plain = held.slice(0, placeOf(held, [...thinking, ...marks.map(([start]) => start)])).trimEnd()
      return plain ? take(plain.length) : isLast ? take(held.length) : undefined
    }
    const [, end] = mark
    const isClosed = end !== undefined && held.includes(end)
    if (!isClosed && !isLast) return undefined
    const length = isClosed ? held.indexOf(end) + end.length : held.length
    const [call] = syntax.read(held.slice(0, length))
    return take(length, call && !('error' in call) && accepts(call) ? { hidden: true, call } : {})
  }

  return (piece, isLast) => {
    held += piece
    const segments: Segment[] = []
    while (held) {
      const segment = next(isLast)
      if (!segment) break
      segments.push(segment)
    }
    return segments
  }
}
