// Runs a reply's tests. Where a failure may not be the reply's, the row's solution shows whose it is.
import type { TestsJob, TestsResult } from './jobs.js'
import type { Pool } from './pool.js'

/** How many times the time limits a row gets, if its own solution needs more. */
const EXTENSION = 5

const statusesOf = (result: TestsResult): string[] =>
  'tests' in result ? [result.tests, result.failure ?? []].flat().map(({ status }) => status) : ['unscorable']

const isPass = (result: TestsResult): boolean => statusesOf(result).every((status) => status === 'passed')
const isLate = (result: TestsResult): boolean => statusesOf(result).includes('timeout')

export async function runTests(pool: Pool, job: TestsJob): Promise<TestsResult> {
  const result = await pool.run(job)
  const doubt = 'doubt' in result && result.doubt
  const unproved = doubt ? { unsupported: doubt } : result
  if (!job.reference || !(doubt || isLate(result))) return unproved

  const solve = (limits: TestsJob) => pool.run({ ...limits, programs: [job.reference], keepGoing: false })
  const solved = await solve(job)
  if (isPass(solved)) return result
  const longer = { ...job, seconds: EXTENSION * job.seconds, totalSeconds: EXTENSION * job.totalSeconds }
  return isLate(solved) && isPass(await solve(longer)) ? pool.run(longer) : unproved
}
