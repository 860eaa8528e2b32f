// Wrong solutions to the public code sets. A mutant may happen to be right, so each is also run in the usual way.
import { runInNewContext } from 'node:vm'
import { createCodeVerifier, createSandbox } from '@rlvr/plugin-verifier-code'
import { afterAll, beforeEach, expect, test } from 'vitest'
import { readCodeSet, type Solved, scriptOf, taskOf } from '../../support/code.js'
import { needData, needSandbox } from '../../support/needs.js'

const limits = { timeout: 1, memory: 256 }
const [verifier, sandbox] = [createCodeVerifier({ ...limits, totalTimeout: 1 }), createSandbox(limits)]
const longer = createSandbox({ ...limits, timeout: 5 * limits.timeout })
beforeEach(needSandbox)
afterAll(() => Promise.all([verifier.close(), sandbox.close(), longer.close()]))

const SETS = ['humaneval', 'humaneval-js', 'mbpp'] as const
const MUTATIONS: [RegExp, string][] = [
  [/(?<![!<>=])=(?==)/, '!'],
  [/(?<!\+)\+(?!\+)/, '-'],
  [/<(?!<)/, '>'],
  [/\b0\b/, '1'],
  [/\b1\b/, '2'],
]

const verdictOf = async (solved: Solved, answer: string) =>
  (await verifier.verify({ answer, task: taskOf(solved) })).verdict

/** As in the verifier, a row whose own solution runs out of time gives five times as long. */
async function passesInPython(solved: Solved, code: string): Promise<boolean> {
  const statusOf = async (code: string, box = sandbox) => (await box.run({ language: 'python', code })).status
  const status = await statusOf(code)
  const isSlowRow = status === 'timeout' && (await statusOf(scriptOf(solved))) === 'timeout'
  return (isSlowRow ? await statusOf(code, longer) : status) === 'ok'
}

async function passesAsOneScript(solved: Solved, solution: string): Promise<boolean> {
  const code = scriptOf({ ...solved, solution })
  if (!solved.id.startsWith('JavaScript')) return passesInPython(solved, code)
  const asserted: unknown[] = []
  const console = { assert: (holds: unknown) => asserted.push(holds), log() {} }
  try {
    runInNewContext(code, { console }, { timeout: 300 })
  } catch {
    return false
  }
  return asserted.every(Boolean)
}

test.for(SETS)('empty bodies for %s are rejected', async (name, context) => {
  const set = readCodeSet(needData(context), name)
  const emptied = ({ solution }: Solved): string =>
    name === 'mbpp'
      ? (solution.match(/^def [^\n]*?\)\s*:/gm) ?? []).map((head) => `${head} pass`).join('\n')
      : { humaneval: '    pass', 'humaneval-js': '}' }[name]
  const verdicts = await Promise.all(set.map((solved) => verdictOf(solved, emptied(solved))))
  expect(set.filter((_, at) => verdicts[at] !== 'rejected').map(({ id }) => id)).toEqual([])
})

test.for(SETS)('mutants for %s are rejected whenever their tests fail as one script', async (name, context) => {
  const mutants = readCodeSet(needData(context), name).flatMap((solved) =>
    MUTATIONS.filter(([pattern]) => pattern.test(solved.solution)).map(([pattern, text]) => ({
      solved,
      solution: solved.solution.replace(pattern, text),
    })),
  )
  const outcomes = await Promise.all(
    mutants.map(async ({ solved, solution }) => ({
      id: solved.id,
      usual: (await passesAsOneScript(solved, solution)) ? 'accepted' : 'rejected',
      ours: await verdictOf(solved, solution),
    })),
  )
  const rejected = outcomes.filter(({ ours }) => ours === 'rejected').length
  console.log(`${name}: ${rejected} of ${outcomes.length} mutants rejected`)
  expect(outcomes.filter(({ usual, ours }) => usual !== ours)).toEqual([])
  expect(rejected).toBeGreaterThan(outcomes.length / 2)
})

test('verdicts on the APPS programs agree with their published results', async (context) => {
  const patient = createCodeVerifier()
  context.onTestFinished(patient.close)
  for (const solved of readCodeSet(needData(context), 'apps')) {
    const { solutions, gen_solutions } = solved.row
    for (const { code, result } of [...solutions.map((code: string) => ({ code, result: true })), ...gen_solutions]) {
      const { verdict } = await patient.verify({ answer: code, task: taskOf(solved) })
      expect(verdict, code).toBe(result === true ? 'accepted' : 'rejected')
    }
  }
})
