// The time that a count still needs, or none where any figure could mislead.

/** Two figures agree if neither is over this many times the other. */
const AGREEMENT = 1.5
/** Until this share is done, and this many items, the pace says little. */
const LEAST = { share: 0.1, items: 12 }
/** This last share is the longest completions, in a batch that has emptied, and has a pace of its own. */
const TAIL = 0.03
/** The course is remembered at about this many points. */
const MARKS = 500

interface Mark {
  done: number
  seconds: number
}

const agree = (a: number, b: number): boolean => a <= AGREEMENT * b && b <= AGREEMENT * a
const rateOf = (from: Mark, to: Mark): number => (to.done - from.done) / (to.seconds - from.seconds)

export class Pace {
  private readonly marks: Mark[] = []

  add(done: number, total: number): void {
    const last = this.marks.at(-1)
    if (!last || done - last.done >= total / MARKS) this.marks.push({ done, seconds: performance.now() / 1000 })
  }

  secondsLeft(done: number, total: number): number | undefined {
    const [start, now] = [this.marks[0]!, { done, seconds: performance.now() / 1000 }]
    const made = done - start.done
    if (made < Math.max(LEAST.items, LEAST.share * total)) return undefined
    if (done > (1 - TAIL) * total) return undefined
    // The first third bears the cost of loading and of filling a batch. The other two must be of one pace.
    const markAt = (share: number): Mark => this.marks.findLast((mark) => mark.done <= start.done + share * made)!
    const [first, second] = [markAt(1 / 3), markAt(2 / 3)]
    if (!agree(rateOf(first, second), rateOf(second, now))) return undefined
    // A batch works ahead of the count, so a slow start may be made up for by a fast end. Or it may be time lost.
    const rate = rateOf(first, now)
    const [ifLost, ifMadeUp] = [(total - done) / rate, (total - start.done) / rate - (now.seconds - start.seconds)]
    return agree(ifLost, ifMadeUp) ? (ifLost + ifMadeUp) / 2 : undefined
  }
}
