// Tests that give a whole program its input, and compare its output here, outside the sandbox.
import { BadTask } from '@rlvr/answers'
import { literal } from './assemble.js'
import { sameOutput } from './compare.js'
import type { ProgramJob, TestResult } from './jobs.js'
import type { Settings } from './options.js'
import type { Pool } from './pool.js'
import type { Problem, Row, Stdio } from './problem.js'

interface Context {
  pool: Pool
  row: Row
  problem: Problem
  settings: Settings
}

const brief = (text: string): string => JSON.stringify(text.length > 100 ? `${text.slice(0, 99)}…` : text)

/** A row's checker is code from a data set, so it too runs in the sandbox. */
async function runChecker(checker: string, values: string[], { pool, settings }: Context): Promise<TestResult> {
  const language = /^def check\(/m.test(checker) ? 'python' : 'javascript'
  const call = `check(${literal(values, language).slice(1, -1)})`
  const result = await pool.run({
    kind: 'tests',
    language,
    programs: [checker],
    tests: language === 'python' ? `assert ${call} is True` : `assert(${call} === true)`,
    prelude: '',
    entry: 'check',
    targets: ['check'],
    classes: [],
    provided: '',
    setup: '',
    reference: '',
    seconds: settings.timeout,
    totalSeconds: settings.timeout,
    maxOutput: settings.maxOutput,
    keepGoing: false,
    stopEarly: true,
  })
  if (!('tests' in result)) throw new BadTask('bad-tests', `its checker failed: ${Object.values(result)}`)
  return { ...result.tests[0]!, ...result.failure }
}

async function isRight({ input, output: expected }: Stdio, output: string, context: Context): Promise<boolean> {
  const { row, problem, settings } = context
  if (problem.checker) {
    if ((await runChecker(problem.checker, [input, expected, output], context)).status === 'passed') return true
    // A checker may well throw on a malformed output. It is broken only if it refuses the expected one too.
    const own = await runChecker(problem.checker, [input, expected, expected], context)
    if (own.status === 'passed') return false
    throw new BadTask('bad-tests', `its checker does not return true for the expected output: ${own.message}`)
  }
  const compare = problem.compare ?? settings.compare
  if (typeof compare === 'function') return (await compare({ input, expected, output, task: row })) === true
  return sameOutput(output, expected, compare, settings)
}

export async function runStdio(
  cases: Stdio[],
  reply: Pick<ProgramJob, 'programs' | 'language'>,
  context: Context,
): Promise<TestResult[]> {
  const { pool, settings } = context
  const results = cases.map((_, at): TestResult => ({ name: `input ${at + 1}`, status: 'skipped' }))
  let left = settings.totalTimeout
  for (const [at, test] of cases.entries()) {
    const maxOutput = Math.max(settings.maxOutput, 2 * Buffer.byteLength(test.output))
    const seconds = Math.min(settings.timeout, left)
    const ran = await pool.run({ kind: 'program', ...reply, stdin: test.input, seconds, maxOutput })
    const result = results[at]!
    if (ran.status !== 'exit') Object.assign(result, { status: ran.status, message: ran.message })
    else if (await isRight(test, ran.stdout, context)) result.status = 'passed'
    else Object.assign(result, { status: 'wrong-answer', message: `printed ${brief(ran.stdout)}` })
    left -= ran.seconds
    const hitLimit = !['passed', 'wrong-answer', 'runtime-error'].includes(result.status)
    const isOver = result.status === 'syntax-error' || (hitLimit && !settings.partial)
    if (left <= 0 || isOver || (settings.stopEarly && result.status !== 'passed')) break
  }
  return results
}
