// Our verifiers in TRL and verl, through plugins/reward/python/rlvr_reward.py.
import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, type TestContext, test } from 'vitest'
import { root } from '../scripts/workspace.js'
import { rlvr } from './support/cli.js'
import { tinyModel } from './support/models.js'
import { needPython } from './support/needs.js'
import { scratch } from './support/scratch.js'

const env = {
  ...process.env,
  PYTHONPATH: join(root, 'plugins/reward/python'),
  PYTHONDONTWRITEBYTECODE: '1',
  RLVR_COMMAND: `"${process.execPath}" "${join(root, 'core/cli/dist/bin.js')}"`,
}

function python(context: TestContext, args: string[], cwd?: string) {
  const { stdout, stderr, status } = spawnSync(needPython(context), args, { env, cwd, encoding: 'utf8' })
  expect(status, stderr).toBe(0)
  return { value: JSON.parse(stdout.trim().split('\n').at(-1)!), stderr }
}

const evaluate = (context: TestContext, setUp: string, expression: string, cwd?: string) =>
  python(context, ['-c', `import json\nfrom rlvr_reward import *\n${setUp}\nprint(json.dumps(${expression}))`], cwd)

test('rlvr verify answers each row of stdin before the next one comes', async () => {
  const verifying = rlvr(['verify', 'math', '-', '--json'])
  for (const response of ['It is 4.', 'It is 5.']) {
    verifying.child.stdin!.write(`${JSON.stringify({ question: '2 + 2?', answer: 4, response })}\n`)
    await once(verifying.child.stdout!, 'data')
  }
  verifying.child.stdin!.end()
  const { code, lines } = await verifying
  expect([code, lines().map(({ verdict }) => verdict)]).toEqual([0, ['accepted', 'rejected']])
})

test("TRL's function reads its columns and conversations, and gives None for what is unscorable", (context) => {
  const setUp = `
said = lambda text: [{"role": "assistant", "content": text}]
arguments = dict(prompts=["Q"] * 4, completions=["so \\\\frac{1}{2}", said("7\\n\\ud83d"), said("2"), said(None)], completion_ids=[[1]] * 4,
                 answer=["0.5", 8, None, "1"], trainer_state=object(), log_metric=print)`
  const expression = '[Reward()(**arguments), Reward("math", ["--format", "boxed"])(**arguments)[0], Reward().__name__]'
  expect(evaluate(context, setUp, expression).value).toEqual([[1, 0, null, 0], 0, 'rlvr_math'])
})

test("verl's function serves many threads from one process, and counts what is unscorable apart", (context) => {
  const cwd = scratch()
  writeFileSync(
    join(cwd, 'own.mjs'),
    `import { appendFileSync } from 'node:fs'
    appendFileSync('starts', 'x')
    console.log('noise')
    const verify = ({ answer, task }) => task.fields.split === 'bad' ? { verdict: 'unscorable', score: null, confidence: 0, reason: 'bad' }
      : { verdict: answer === task.reference ? 'accepted' : 'rejected', score: Number(answer === task.reference), confidence: 1, reason: 'own' }
    export default { name: 'own', kernel: '^1.0.0', provides: ['verifier'], setup: (ctx) => ctx.provide('verifier', { bounded: true, verify }) }`,
  )
  const setUp = `
from concurrent.futures import ThreadPoolExecutor
score = lambda n, split="train": compute_score("sums", "So. " * 1000 + f"The answer is {n}", str(n - n % 2), {"split": split}, verifier="./own.mjs")
scores = [one["score"] for one in ThreadPoolExecutor(8).map(score, range(400))]`
  expect(evaluate(context, setUp, '[scores, score(0, "bad"), open("starts").read()]', cwd).value).toEqual([
    Array.from({ length: 400 }, (_, n) => 1 - (n % 2)),
    { score: 0, acc: 0, unscorable: 1 },
    'x',
  ])
})

test('a verifier that cannot start raises an error, and never scores 0', (context) => {
  const setUp = `
try: compute_score("", "1", "1", verifier="maths")
except RuntimeError as error: message = str(error)`
  const { value, stderr } = evaluate(context, setUp, 'message')
  expect([value, stderr]).toEqual([expect.stringContaining('code 2'), expect.stringContaining('no verifier "maths"')])
})

test('TRL makes two steps with the math reward', (context) => {
  const { value: steps } = python(context, [join(root, 'test/python/trl_reward.py'), tinyModel()])
  expect(steps.map(({ step }: { step: number }) => step)).toEqual([1, 2])
  for (const step of steps) {
    expect(step['rewards/rlvr_math/mean']).toBeGreaterThan(0)
    expect(step.grad_norm).toBeGreaterThan(0)
  }
})
