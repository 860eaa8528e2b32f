import assert from 'node:assert/strict'
import { type Task, textEpisode, type Verdict, type Verifier } from '@rlvr/contracts'
import type { Entry } from '../plan/config.js'
import type { AnyPlugin } from '../plan/plugin.js'
import { defineVerifier } from '../plan/plugin.js'
import { resolvePlan } from '../plan/resolve.js'
import { Kernel } from '../wire/kernel.js'
import { suite } from './runner.js'

/** An answer, with the fields of its task. */
export interface VerifierCase extends Partial<Omit<Task, 'id'>> {
  answer: string
  /** The whole reply. Defaults to the answer. */
  text?: string
  /** Checked if given. */
  reason?: string | RegExp
  score?: number
  /** The test's name. */
  name?: string
}

export interface VerifierCases {
  accepted?: VerifierCase[]
  rejected?: VerifierCase[]
  unscorable?: VerifierCase[]
  /** Also demands that empty, huge and malformed answers to the first accepted case's task are rejected. */
  junk?: boolean
  options?: Record<string, unknown>
  /** Entries for the services that the plugin requires. */
  plugins?: Entry[]
}

interface Subject {
  verifier: Verifier
  close(): Promise<void>
}

const VERDICTS = ['accepted', 'rejected', 'unscorable'] as const

const junkAnswers: Record<string, () => string> = {
  'an empty answer': () => '',
  'a blank answer': () => ' \n\t',
  'control characters': () => '\u0000\u001b[2J\ud800',
  '10,000 open brackets': () => '([{'.repeat(10_000),
  'a megabyte of noise': () => 'x?! '.repeat(250_000),
}

/** Declares a test for each case. A plugin is set up in a real kernel, so its manifest and options are checked too. */
export function testVerifier(subject: AnyPlugin | Verifier, cases: VerifierCases): void {
  const plugin =
    'setup' in subject ? subject : defineVerifier({ name: 'verifier', verify: (request) => subject.verify(request) })
  const { options, plugins = [], junk, ...tables } = cases
  const stray = Object.keys(tables).find((key) => !VERDICTS.some((verdict) => verdict === key))
  assert(!stray, `testVerifier has no table "${stray}". The tables are: ${VERDICTS.join(', ')}.`)

  const tests = VERDICTS.flatMap((verdict) => (cases[verdict] ?? []).map((one) => testOf(verdict, one)))
  assert(tests.length > 0, 'testVerifier needs at least one case.')
  if (junk) {
    const [first] = cases.accepted ?? []
    assert(first, '"junk" needs an accepted case, whose task it uses.')
    const { text: _text, reason: _reason, score: _score, ...task } = first
    for (const [name, answer] of Object.entries(junkAnswers))
      tests.push(testOf('rejected', { ...task, name, answer: answer() }))
  }
  const open = async (): Promise<Subject> => {
    const kernel = new Kernel(await resolvePlan({ plugins: [plugins, { use: plugin, id: 'verifier', options }] }))
    return { verifier: await kernel.get('verifier', 'verifier'), close: () => kernel.close() }
  }
  suite(options ? `${plugin.name} with ${brief(options)}` : plugin.name, open, tests)
}

const brief = (value: unknown): string => JSON.stringify(value).replace(/^(.{70}).{2,}$/, '$1…')

function testOf(expected: Verdict['verdict'], given: VerifierCase): [string, (subject: Subject) => Promise<void>] {
  const { answer, text = answer, reason, score, name, prompt = '', ...rest } = given
  const against = rest.reference === undefined ? '' : ` against ${brief(rest.reference)}`
  const task: Task = { id: 'case', prompt, ...rest }
  const episode = textEpisode(task, text)
  return [
    `${expected}: ${name ?? brief(answer) + against}`,
    async ({ verifier }) => {
      const verdict = await verifier.verify({ answer, task, episode })
      const got = `got ${JSON.stringify(verdict)}`
      assert.equal(verdict?.verdict, expected, `Expected ${expected}, but ${got}`)
      const isShare = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value <= 1
      const scored = expected === 'unscorable' ? verdict.score === null : isShare(verdict.score)
      assert(scored && isShare(verdict.confidence), `A score is in 0..1, or null if unscorable, but ${got}`)
      const fits = typeof reason === 'string' ? verdict.reason === reason : (reason ?? /./).test(verdict.reason ?? '')
      assert(fits, `Expected ${reason ? `the reason ${reason}` : 'a reason'}, but ${got}`)
      if (score !== undefined)
        assert(Math.abs(verdict.score! - score) < 1e-6, `Expected the score ${score}, but ${got}`)
      const again = await verifier.verify({ answer, task, episode })
      assert.deepEqual(
        [again.verdict, again.score],
        [verdict.verdict, verdict.score],
        'A second call gave another verdict.',
      )
    },
  ]
}
