// From a reply and a row to a verdict.
import { BadTask } from '@rlvr/answers'
import { accepted, rejected, unscorable, type Verdict, type Verifier } from '@rlvr/core'
import { questionOf } from '@rlvr/core/helpers'
import { assemble, namesOf, testNames, wholePrograms } from './assemble.js'
import { findingsOf } from './findings.js'
import { type Language, SandboxError, type TestResult, type TestsResult } from './jobs.js'
import { type CodeOptions, checkOptions, type Settings, settingsOf } from './options.js'
import { Pool } from './pool.js'
import { type Row, readProblem } from './problem.js'
import { defines, findCode, withoutUnusedImports } from './reply.js'
import { hiddenTests } from './shown.js'
import { runTests } from './solution.js'
import { runStdio } from './stdio.js'

export interface CodeVerifier extends Verifier {
  verify(request: { answer: string; task: Row }): Promise<Verdict>
  close(): Promise<void>
}

const MAX_REPLY = 200_000
const MAX_LISTED = 200
const NO_MODULE = /^ModuleNotFoundError: No module named '(\w+)/

const guessLanguage = (code: string): Language =>
  /^[ \t]*(?:(?:const|let|var) [\w[{]|function\b[^=\n]*\{|export )|console\.log\(/m.test(code) ? 'javascript' : 'python'

/** `credited` picks the tests that give partial credit. */
function verdictOf(
  result: TestsResult,
  language: Language,
  findings: string[],
  credited: (tests: TestResult[]) => TestResult[],
): Verdict {
  if ('unsupported' in result)
    throw new BadTask('unsupported-tests', `its tests are beyond the sandbox: ${result.unsupported}.`)
  if ('problem' in result) throw new BadTask('bad-tests', `its tests cannot run: ${result.problem}`)
  const { tests, failure } = result
  if (tests.length === 0 && !failure) throw new BadTask('no-tests', 'its tests assert nothing.')
  const passed = tests.filter(({ status }) => status === 'passed').length
  const failed = tests.filter(({ status }) => status !== 'passed' && status !== 'skipped')
  const first = failed[0] ?? failure
  const details = {
    language,
    passed,
    total: tests.length,
    ...(first?.message && { error: first.message }),
    tests: tests.length > MAX_LISTED ? failed.slice(0, MAX_LISTED) : tests,
    ...(findings.length > 0 && { findings }),
  }
  if (!first && passed === tests.length) return accepted('passed', { details })
  const counted = credited(tests)
  const earned = counted.filter(({ status }) => status === 'passed').length
  // A failure elsewhere counts as one more test, so that only an accepted reply scores 1.
  const score = earned / (counted.length + Number(earned === counted.length))
  return rejected(first?.status ?? 'unfinished', { score, details })
}

async function judge(pool: Pool, answer: string, row: Row, settings: Settings): Promise<Verdict> {
  const problem = readProblem(row, settings.language)
  if (answer.length > MAX_REPLY) return rejected('too-long')
  const question = questionOf({ prompt: row.prompt ?? '' })
  const { sought, ...names } = namesOf(problem, row.reference, question)
  const code = findCode(answer, sought, problem.language)
  const text = code.texts[0]!
  if (!text.trim()) return rejected('no-code')
  const asked = problem.language ?? code.language ?? guessLanguage(problem.starter ?? text)
  const language = asked === 'javascript' && code.language === 'typescript' ? code.language : asked
  const credited = (tests: TestResult[]): TestResult[] =>
    settings.partial ? hiddenTests(tests, problem, question) : []
  const finish = (result: TestsResult): Verdict => verdictOf(result, language, findingsOf(text, language), credited)

  if (problem.tests.style === 'stdio') {
    const reply = { programs: wholePrograms(code.texts, language), language }
    return finish({ tests: await runStdio(problem.tests.cases, reply, { pool, row, problem, settings }) })
  }
  const result = await runTests(pool, {
    kind: 'tests',
    language,
    ...names,
    ...assemble(problem, code.texts, { language, sought, tolerance: settings.tolerance }),
    reference: defines(row.reference ?? '', [...sought, 'Solution']) ? row.reference! : '',
    seconds: settings.timeout,
    totalSeconds: settings.totalTimeout,
    maxOutput: settings.maxOutput,
    keepGoing: settings.partial,
    stopEarly: settings.stopEarly,
  })
  const labels = testNames(problem, language)
  if (labels && 'tests' in result) for (const [at, test] of result.tests.entries()) test.name = labels[at] ?? test.name
  return finish(result)
}

/** Code that imports an absent package is still judged, unless it uses that package. */
async function judgeWithPackages(pool: Pool, answer: string, row: Row, settings: Settings): Promise<Verdict> {
  const verdict = await judge(pool, answer, row, settings)
  const [, name = ''] = NO_MODULE.exec(String(verdict.details?.error)) ?? []
  if (!name || !(await pool.lacks(name))) return verdict
  const rest = withoutUnusedImports(answer, name)
  if (rest !== answer) return judgeWithPackages(pool, rest, row, settings)
  const fix = `Install it for that interpreter, or leave it out of the option "packages" to reject such code.`
  throw new SandboxError('missing-package', `Python code uses ${name}, which is not installed. ${fix}`)
}

/** A verifier that needs no kernel. `warn` hears once of each fault of the sandbox. */
export function createCodeVerifier(options: CodeOptions = {}, warn?: (text: string) => void): CodeVerifier {
  const mistake = checkOptions(options)
  if (mistake) throw new TypeError(mistake)
  const settings = settingsOf(options)
  const pool = new Pool(settings)
  const warned = new Set<string>()
  return {
    answerKind: 'reply',
    bounded: true,
    ownDeadline: true,
    async verify({ answer, task }) {
      try {
        return await judgeWithPackages(pool, answer, task, settings)
      } catch (error) {
        if (error instanceof BadTask) return error.verdict()
        if (!(error instanceof SandboxError)) throw error
        if (!pool.isClosed && !warned.has(error.message)) warn?.(error.message)
        warned.add(error.message)
        return unscorable(error.reason, { details: { problem: error.message, failure: 'unavailable' } })
      }
    },
    close: () => pool.close(),
  }
}
