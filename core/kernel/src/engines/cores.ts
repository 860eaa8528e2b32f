// How many threads an engine can keep busy.
import { existsSync, readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'

const read = (file: string): string => (existsSync(file) ? readFileSync(file, 'utf8').trim() : '')

/** The cores' worth of time that a cgroup may use, in version 2's file or version 1's. */
function quotaOf(group: string): number {
  const text =
    read(join(group, 'cpu.max')) || ['quota', 'period'].map((name) => read(join(group, `cpu.cfs_${name}_us`))).join(' ')
  const [quota = 0, period = 0] = text.split(' ').map(Number)
  return quota > 0 ? quota / period : Infinity
}

/**
 * The cores, or fewer where the quota of a container or of a group around it allows fewer. Threads past the quota would
 * stall each other. Node 20 does not look at it.
 */
export function usableCores(root = '/', cores = availableParallelism()): number {
  const lines = read(join(root, 'proc/self/cgroup')).matchAll(/^\d+:(|(?:.*,)?cpu(?:,.*)?):(.*)$/gm)
  const quotas = [...lines].flatMap(([, controllers, path]) => {
    const names = path!.split('/')
    return names.map((_, depth) => quotaOf(join(root, 'sys/fs/cgroup', controllers!, ...names.slice(0, depth + 1))))
  })
  return Math.max(1, Math.floor(Math.min(cores, ...quotas)))
}
