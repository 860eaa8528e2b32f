// From a reply and a row to a verdict.
import { accepted, rejected, unscorable, type Verdict, type Verifier } from '@rlvr/core'
import { assemble, namesOf, testNames, wholePrograms } from './assemble.js'
import { type Language, SandboxError, type TestResult, type TestsResult } from './jobs.js'
import { type CodeOptions, checkOptions, type Settings, settingsOf } from './options.js'
import { Pool } from './pool.js'
import { BadRow, type Row, readProblem } from './problem.js'
import { findCode } from './reply.js'
import { findingsOf } from './safety.js'
import { runStdio } from './stdio.js'

export interface CodeVerifier extends Verifier {
  verify(request: { answer: string; task: Row }): Promise<Verdict>
  close(): Promise<void>
}

const MAX_REPLY = 200_000
const MAX_LISTED = 200

const guessLanguage = (code: string): Language =>
  /^[ \t]*(?:(?:const|let|var) [\w[{]|function\b[^=\n]*\{|export )|console\.log\(/m.test(code) ? 'javascript' : 'python'

function verdictOf(result: TestsResult, language: Language, findings: string[], { partial }: Settings): Verdict {
  if ('problem' in result) throw new BadRow('bad-tests', `its tests cannot run: ${result.problem}`)
  const { tests, failure } = result
  if (tests.length === 0 && !failure) throw new BadRow('no-tests', 'its tests assert nothing.')
  const passed = tests.filter(({ status }) => status === 'passed').length
  const first = tests.find(({ status }) => status !== 'passed' && status !== 'skipped') ?? failure
  const isFailed = ({ status }: TestResult): boolean => status !== 'passed' && status !== 'skipped'
  const listed = tests.length > MAX_LISTED ? tests.filter(isFailed).slice(0, MAX_LISTED) : tests
  const details = {
    language,
    passed,
    total: tests.length,
    ...(first?.message && { error: first.message }),
    tests: listed,
    ...(findings.length > 0 && { findings }),
  }
  if (!first && passed === tests.length) return accepted('passed', { details })
  // A failure outside the tests counts as one more test, so that only an accepted reply scores 1.
  const score = partial ? passed / (tests.length + (passed === tests.length ? 1 : 0)) : 0
  return rejected(first?.status ?? 'unfinished', { score, details })
}

async function judge(pool: Pool, answer: string, row: Row, settings: Settings): Promise<Verdict> {
  const problem = readProblem(row, settings.language)
  if (answer.length > MAX_REPLY) return rejected('too-long')
  const { sought, ...names } = namesOf(problem, row.reference)
  const code = findCode(answer, sought, problem.language)
  const text = code.texts[0]!
  if (!text.trim()) return rejected('no-code')
  const asked = problem.language ?? code.language ?? guessLanguage(problem.starter ?? text)
  const language = asked === 'javascript' && code.language === 'typescript' ? code.language : asked
  const finish = (result: TestsResult): Verdict => verdictOf(result, language, findingsOf(text, language), settings)

  if (problem.tests.style === 'stdio') {
    const reply = { programs: wholePrograms(code.texts, language), language }
    return finish({ tests: await runStdio(pool, { row, problem, cases: problem.tests.cases }, reply, settings) })
  }
  const result = await pool.run({
    kind: 'tests',
    language,
    ...names,
    ...assemble(problem, code.texts, { language, sought, tolerance: settings.tolerance }),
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

/** A verifier that needs no kernel. `warn` hears once of each fault of the sandbox. */
export function createCodeVerifier(options: CodeOptions = {}, warn?: (text: string) => void): CodeVerifier {
  const mistake = checkOptions(options)
  if (mistake) throw new TypeError(mistake)
  const [settings, pool] = [settingsOf(options), new Pool(options)]
  const warned = new Set<string>()
  return {
    answerKind: 'reply',
    bounded: true,
    ownDeadline: true,
    async verify({ answer, task }) {
      try {
        return await judge(pool, answer, task, settings)
      } catch (error) {
        if (!(error instanceof BadRow || error instanceof SandboxError)) throw error
        if (error instanceof SandboxError && !pool.isClosed && !warned.has(error.message)) {
          warned.add(error.message)
          warn?.(error.message)
        }
        return unscorable(error.reason, { details: { problem: error.message } })
      }
    },
    close: () => pool.close(),
  }
}
