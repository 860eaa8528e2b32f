import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import { usableCores } from '../src/engines/cores.js'

const v1 = (group: string, quota: number) => ({
  [`${group}/cpu.cfs_quota_us`]: `${quota}`,
  [`${group}/cpu.cfs_period_us`]: '100000',
})

test.for<[string, string, Record<string, string>, number]>([
  ['no cgroups', '', {}, 8],
  ['no quota', '0::/', { 'cpu.max': 'max 100000' }, 8],
  ['a container', '0::/', { 'cpu.max': '250000 100000' }, 2],
  ['a part of a core', '0::/', { 'cpu.max': '50000 100000' }, 1],
  ['more than there are', '0::/', { 'cpu.max': '1600000 100000' }, 8],
  ['a quota further up', '0::/a/b', { 'a/cpu.max': '300000 100000', 'a/b/cpu.max': 'max 100000' }, 3],
  ['version 1', '3:cpuset:/\n2:cpu,cpuacct:/a\n0::/', { ...v1('cpu,cpuacct', -1), ...v1('cpu,cpuacct/a', 400000) }, 4],
  ["version 1, which names the host's path", '1:cpu:/docker/f00', v1('cpu', 200000), 2],
])('%s', ([, groups, files, cores]) => {
  const root = scratch()
  const inside = Object.entries(files).map(([path, text]) => [`sys/fs/cgroup/${path}`, text])
  for (const [path, text] of groups ? [['proc/self/cgroup', groups], ...inside] : []) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), `${text}\n`)
  }
  expect(usableCores(root, 8)).toBe(cores)
})
