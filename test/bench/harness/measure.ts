// Clocks, medians and peak memory.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { type Learner, sum } from '@rlvr/core'

export const say = (text: string): void => console.error(text)

export const now = (): number => performance.now() / 1000

export const mebibytes = (bytes: number): number => Math.round(bytes / 2 ** 20)

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  return (Number(sorted[(sorted.length - 1) >> 1]) + Number(sorted[sorted.length >> 1])) / 2
}

function statusOf(pid: string): { pid: number; parent: number; peak: number } | [] {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8')
    const field = (name: string): number => Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(status)?.[1] ?? 0)
    return { pid: Number(pid), parent: field('PPid'), peak: field('VmHWM') * 1024 }
  } catch {
    // It has just ended.
    return []
  }
}

/**
 * The sum of the peaks of this process and of all that it started, except the peers. The peaks need not coincide, so
 * this errs against us. Linux's own count is used where there is one, and the engine's elsewhere.
 */
export async function ourPeakBytes(learner: Learner, peerPids: (number | undefined)[] = []): Promise<number> {
  if (!existsSync('/proc/self/status')) return process.resourceUsage().maxRSS * 1024 + (await learner.memory()).peak
  const all = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap(statusOf)
  const family = all.filter(({ pid }) => pid === process.pid)
  for (const member of family)
    family.push(...all.filter(({ pid, parent }) => parent === member.pid && !peerPids.includes(pid)))
  return sum(family.map(({ peak }) => peak))
}
