// Divides a rank's replies into waves. The replies of a wave share one cache.
import type { SampleRequest } from '@rlvr/core'
import type { OpenReply } from '@rlvr/core/engines'
import type { Budget } from './budget.js'

export interface Wave {
  replies: OpenReply[]
  /** How many are decoded at a time. The others take the rows of those that end. */
  capacity: number
  /** The most tokens that any of them may have, with its prompt. */
  length: number
}

export function byRequest(replies: readonly OpenReply[]): OpenReply[][] {
  const groups = new Map<SampleRequest, OpenReply[]>()
  for (const reply of replies) groups.get(reply.request)?.push(reply) ?? groups.set(reply.request, [reply])
  return [...groups.values()]
}

const lengthOf = ({ request, limit }: OpenReply): number => request.promptIds.length + limit

/** Only a model that shares prefixes `refills`. Any other takes a wave's prompts in one padded batch. */
export function wavesOf(replies: OpenReply[], budget: Budget, refills: boolean): Wave[] {
  const waves: Wave[] = []
  let [members, depth] = [0, 0]
  for (const reply of byRequest(replies.toSorted((a, b) => lengthOf(a) - lengthOf(b))).flat()) {
    const [wave, length] = [waves.at(-1), lengthOf(reply)]
    if (wave?.replies.at(-1)?.request !== reply.request) members++
    depth = Math.max(depth, reply.request.promptIds.length)
    const [count, capacity] = [1 + (wave?.replies.length ?? 0), budget.capacity(length)]
    // All rows are as long as the longest, so a far longer reply would crowd the others out.
    const joins = refills
      ? count <= capacity || length <= 2 * lengthOf(wave!.replies[0]!)
      : count <= capacity && budget.fitsPrefill({ rows: members * depth, members, depth })
    if (wave && joins) {
      wave.replies.push(reply)
      Object.assign(wave, { length, capacity: Math.min(count, capacity) })
    } else {
      waves.push({ replies: [reply], capacity: 1, length })
      ;[members, depth] = [1, reply.request.promptIds.length]
    }
  }
  return waves
}
