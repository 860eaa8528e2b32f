// One reply against one task's tests, which run in an instance that the reply's code cannot reach.
import type { Ending, TestResult, TestsJob, TestsResult } from '../jobs.js'
import type { Candidate } from './candidate.js'
import type { Clock } from './clock.js'
import { Controls } from './controls.js'
import { createAssert } from './inside/assert.js'
import { createInspect } from './inside/inspect.js'
import { judge } from './inside/judge.js'
import { seedRandom } from './inside/node.js'
import { createRemote } from './inside/remote.js'
import { createWire } from './inside/wire.js'
import type { Realm } from './realm.js'
import { messageOf } from './source.js'
import { readHelpers, readSuite, type Suite } from './suite.js'

const AGREES = 'its own code judged the result, and agrees with other values too'

export async function runTests(
  realm: Realm,
  create: () => Promise<Candidate>,
  job: TestsJob,
  clock: Clock,
): Promise<TestsResult> {
  let suite: Suite
  try {
    suite = readSuite(job.tests, job.language, job.entry)
  } catch (error) {
    return { problem: messageOf(error) }
  }
  const tests = suite.names.map((name): TestResult => ({ name, status: 'skipped' }))
  if (tests.length === 0) return { tests }
  const [candidate, controls] = [await create(), new Controls()]
  let left = job.totalSeconds
  let asked = 0
  let isStopped = false
  let failure: Ending | undefined
  let problem: string | undefined

  function fail(at: number, ending: Ending): void {
    const test = tests[at]
    if (asked === 0) problem ??= ending.message
    else if (!test) failure ??= ending
    else if (test.status === 'skipped' || test.status === 'passed') Object.assign(test, ending)
    isStopped ||= job.stopEarly
  }

  function end(at: number): void {
    const { ended } = candidate
    if (ended) fail(at, ended)
    if (tests[at]!.status === 'skipped') tests[at]!.status = 'passed'
    if (ended && !job.keepGoing) isStopped = true
    else if (ended) candidate.revive()
    restartClock()
  }

  function restartClock(): void {
    left -= clock.spent
    isStopped ||= left <= 0
    clock.allow(Math.min(job.seconds, Math.max(left, 0)))
  }

  const used = [createWire, createInspect, createAssert, createRemote, seedRandom]
  const serve = realm.install(judge, used, (operation, text = '') => {
    if (isStopped) return undefined
    if (operation === 'begin') return 'go'
    if (operation === 'end') end(Number(text))
    if (operation === 'garbled') candidate.end('runtime-error', 'broke the channel to the judge')
    if (operation === 'fail') {
      const [at, status, message] = JSON.parse(text)
      fail(at, candidate.ended ?? { status, message })
    }
    if (operation === 'saw') controls.saw(JSON.parse(text))
    if (operation !== 'ask') return undefined
    asked++
    return controls.record(text, (request) => candidate.ask(request))
  })
  candidate.callBack = (request) => controls.answered(serve('callback', request))

  const helpers = readHelpers(job.prelude, job.language, job.targets)
  clock.allow(Math.min(job.seconds, left))
  candidate.load(helpers)
  if (candidate.isOver()) return { tests, failure: candidate.ended! }
  // Were its loading charged to the tests, a reply could stop them before their first call, and look like a bad row.
  clock.allow(Math.min(job.seconds, left))
  // The judge gets a little longer, so that it can record the candidate's time-out and go on.
  realm.stopWhen(() => isStopped || clock.spent > clock.seconds + 0.5)
  try {
    serve('names', JSON.stringify([...new Set(job.tests.match(/[A-Za-z_$][\w$]*/g))]))
    serve('targets', JSON.stringify(job.targets))
    realm.evaluate(helpers, 'prompt.js')
    realm.evaluate(`__test__.watch(-1, (async () => {${suite.code}\n})())`, 'tests.js')
    realm.drain()
  } catch (error) {
    if (!isStopped && !candidate.isOver()) fail(-1, { status: 'runtime-error', message: messageOf(error) })
  }
  if (!isStopped && candidate.isOver()) fail(-1, candidate.ended!)
  if (problem || asked === 0) return { problem: problem ?? "they never use the completion's code" }
  const passed = tests.filter(({ status }) => status === 'passed')
  async function restart(): Promise<Candidate> {
    const fresh = await create()
    clock.allow(job.seconds)
    fresh.load(helpers)
    return fresh
  }
  if (passed.length > 0 && (await controls.isFooled(restart))) {
    for (const test of passed) Object.assign(test, { status: 'wrong-answer', message: AGREES })
  }
  return { tests, ...(failure && { failure }) }
}
