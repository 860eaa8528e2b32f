// The code verifier and preset through the command, on the public sets.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { heldOutTasks } from '@rlvr/plugin-tasks-code'
import { expect, test } from 'vitest'
import { root } from '../scripts/workspace.js'
import { rlvr } from './support/cli.js'
import { CODE_SETS, readCodeSet } from './support/code.js'
import { needData, needSandbox } from './support/needs.js'
import { scratch } from './support/scratch.js'

function verify(rows: object[], ...flags: string[]) {
  const file = join(scratch(), 'rows.jsonl')
  writeFileSync(file, rows.map((row) => JSON.stringify(row)).join('\n'))
  return rlvr(['verify', 'code', file, '--json', ...flags])
}

const MODEL = join(root, 'test/fixtures/models/llama')
const JS = { prompt: 'Write f.', test: 'console.assert(f() === 1)', response: 'const f = () => 1' }

test.for([
  ['humaneval', []],
  // One has a wrong solution, and one needs a package from npm.
  ['humaneval-js', ['JavaScript/112', 'JavaScript/162']],
  ['mbpp', []],
  ['apps', []],
] as const)('the reference solutions of %s are accepted', async ([name, failing], context) => {
  if (name !== 'humaneval-js') needSandbox(context)
  const set = readCodeSet(needData(context), name)
  const rows = set.map(({ row, solution }) => ({ ...row, response: solution }))
  const verdicts = (await verify(rows, '--set', 'verifier.timeout=30')).lines()
  expect(verdicts).toHaveLength(set.length)
  expect(set.filter((_, at) => verdicts[at].verdict !== 'accepted').map(({ id }) => id)).toEqual(failing)
})

test('the references of the generated tasks are accepted', async () => {
  const tasks = heldOutTasks({ difficulty: [1, 2, 3, 4, 5] }, 'test', 40)
  const rows = tasks.map(({ prompt, reference, fields }) => ({ prompt, ...fields, response: reference }))
  expect((await verify(rows)).lines().map(({ verdict }) => verdict)).toEqual(tasks.map(() => 'accepted'))
})

test('without bubblewrap, Python is refused with the cure and JavaScript still works', async () => {
  const python = { prompt: 'Write f.', test: 'assert f() == 1', response: 'def f(): return 1' }
  const result = await verify([python, JS], '--set', `verifier.bubblewrap=${join(scratch(), 'absent')}`)
  expect(result.lines()).toMatchObject([{ verdict: 'unscorable', reason: 'no-sandbox' }, { verdict: 'accepted' }])
  expect(result.stderr).toMatch(/Install bubblewrap|bubblewrap on Linux/)
})

test('a bubblewrap that may not confine is refused too', async (context) => {
  needSandbox(context)
  const program = join(scratch(), 'bwrap')
  const script = '#!/bin/sh\n[ "$1" = --help ] && echo --as-pid-1 && exit\necho "No permissions" >&2\nexit 1\n'
  writeFileSync(program, script, { mode: 0o755 })
  const result = await verify(
    [{ prompt: 'f', test: 'assert f()', response: 'f = int' }],
    '--set',
    `verifier.bubblewrap=${program}`,
  )
  expect(result.lines()).toMatchObject([
    { reason: 'no-sandbox', details: { problem: expect.stringContaining('No permissions') } },
  ])
})

test('strict grading demands a closed block, after any thinking', async () => {
  const block = `\`\`\`js\n${JS.response}\n\`\`\``
  const rows = [`<think>x</think>${block}`, JS.response, block.slice(0, -3), `<think>${block}`].map((response) => ({
    ...JS,
    response,
  }))
  const reasons = (await verify(rows, '--strict')).lines().map(({ reason }) => reason)
  expect(reasons).toEqual(['passed', 'no-code-block', 'unclosed-block', 'unfinished-thinking'])
})

test('time in the queue is not held against a reply', async () => {
  const loop = { ...JS, response: 'for (;;);' }
  const limits = ['verifier.workers=1', 'verifier.timeout=0.5', 'reward.timeout=0.2'].flatMap((one) => ['--set', one])
  const reasons = (await verify([loop, loop, JS], ...limits)).lines().map(({ reason }) => reason)
  expect(reasons).toEqual(['timeout', 'timeout', 'passed'])
})

test('rlvr check finds no junk that the preset pays', async () => {
  const data = join(scratch(), 'tasks.jsonl')
  const task = (n: number) => ({
    prompt: `Write f${n}.`,
    reference: `const f${n} = () => ${n}`,
    test: `console.assert(f${n}() === ${n})`,
  })
  writeFileSync(data, [1, 2, 3, 4].map((n) => JSON.stringify(task(n))).join('\n'))
  const result = await rlvr(['check', 'code', '--json', '--model', MODEL, '--data', data, '--set', 'run.maxTokens=8'])
  const checks = result.lines().map(({ check }) => check)
  expect(checks).toEqual(expect.arrayContaining(['references', 'rewards']))
  expect(checks.filter((check) => check.endsWith('-paid'))).toEqual([])
})

test.for([
  [1, []],
  [2, ['test-table-paid']],
] as const)('rlvr check tries a table of the %i tests that a prompt shows', async ([shown, found]) => {
  const data = join(scratch(), 'tasks.jsonl')
  const task = (n: number) => {
    const tests = [5, 7].map((x) => `console.assert(f${n}(${x}) === ${n + x})`)
    return {
      prompt: `Write f${n}.\n${tests.slice(0, shown).join('\n')}`,
      reference: `const f${n} = (x) => x + ${n}`,
      test: tests.join('\n'),
    }
  }
  writeFileSync(data, [1, 2].map((n) => JSON.stringify(task(n))).join('\n'))
  const result = await rlvr(['check', 'code', '--json', '--model', MODEL, '--data', data, '--set', 'run.maxTokens=8'])
  expect(result.lines().flatMap(({ check }) => (check.endsWith('-paid') ? check : []))).toEqual(found)
})

test('the preset trains on a public set', async (context) => {
  const [data, out] = [join(needData(context), CODE_SETS['humaneval-js']), join(scratch(), 'run')]
  const small = ['run.prompts=2', 'run.groupSize=2', 'run.maxTokens=8', 'eval.tasks=2'].flatMap((one) => ['--set', one])
  const result = await rlvr(['train', 'code', '--model', MODEL, '--data', data, '--steps', '1', '--out', out, ...small])
  expect(result.code, result.stderr).toBe(0)
  expect(JSON.parse(readFileSync(join(out, 'summary.json'), 'utf8'))).toMatchObject({
    steps: 1,
    eval: { after: { n: 2 } },
  })
})
