// The verdicts against those of plain pytest, which runs the solution and its tests in one process.
import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createCodeVerifier } from '@rlvr/plugin-verifier-code'
import fc from 'fast-check'
import { expect, onTestFinished, type TestContext, test } from 'vitest'
import { needPython, needSandbox } from '../../../test/support/needs.js'
import { scratch } from '../../../test/support/scratch.js'

interface Program {
  name: string
  tests: string
  solution: string
}

/** Each program gets a fresh fork, as its module is always called `solution`. pytest's 5 means that no test was a function. */
const RUN_ALL = `
import os, sys, pytest
for at in range(int(sys.argv[1])):
    os.makedirs(f"case{at}", exist_ok=True)
    if os.fork() == 0:
        os.chdir(f"case{at}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.rename(f"../{at}.py", "solution.py"), os.rename(f"../test{at}.py", "test_it.py")
        os._exit(pytest.main(["-q", "-x", "--assert=plain", "-p", "no:cacheprovider"]))
    print(os.waitstatus_to_exitcode(os.wait()[1]) in (0, 5), flush=True)`

async function compare(context: TestContext, programs: Program[]): Promise<boolean[]> {
  needSandbox(context)
  const [python, cwd] = [needPython(context), scratch()]
  for (const [at, { tests, solution }] of programs.entries()) {
    writeFileSync(join(cwd, `${at}.py`), solution)
    writeFileSync(join(cwd, `test${at}.py`), `import types\nfrom solution import *\n${tests}`)
  }
  const env = { ...process.env, PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' }
  const { stdout, stderr } = spawnSync(python, ['-c', RUN_ALL, `${programs.length}`], { cwd, env, encoding: 'utf8' })
  const passes = stdout
    .trim()
    .split('\n')
    .map((line) => line === 'True')
  expect(passes, stderr).toHaveLength(programs.length)

  const verifier = createCodeVerifier({ python, workers: 1 })
  onTestFinished(verifier.close)
  const differences = []
  for (const [at, { name, tests, solution }] of programs.entries()) {
    const { verdict, details } = await verifier.verify({
      answer: solution,
      task: { fields: { test: `import types\n${tests}` } },
    })
    if (verdict !== (passes[at] ? 'accepted' : 'rejected'))
      differences.push([name, verdict, details?.error ?? details?.problem])
  }
  expect(differences).toEqual([])
  return passes
}

/** `«right|wrong»` marks where a solution goes wrong. */
const both = (name: string, tests: string, solution: string): Program[] =>
  ['$1', '$2'].map((pick) => ({ name, tests, solution: solution.replace(/«(.*?)\|(.*?)»/g, pick) }))

test('written programs', async (context) => {
  const programs = readFileSync(new URL('programs.txt', import.meta.url), 'utf8')
    .split(/^=== /m)
    .slice(1)
    .flatMap((block) => both(...(/^(.*)\n([\s\S]*)^---\n([\s\S]*)/m.exec(block)!.slice(1) as [string, string, string])))
  const passes = await compare(context, programs)
  expect(programs.filter((_, at) => passes[at] !== (at % 2 === 0)).map(({ name }) => name)).toEqual([])
})

const VALUES = ['#', '[#, 0]', '{"n": (#,)}', 'str(#)', 'Box(#)', '[Box(#)]', '{#}', '# / 4']
const CALLS = ['f(@)', 'Tool().add(@)', 'Tool.count(@)', 'make()(@)', 'next(each(@))', '(Tool() + @)']
const STYLES = [
  (got: string, want: string) => `assert ${got} == ${want}`,
  (got: string, want: string) => `def test_it():\n    expected = ${want}\n    assert ${got} in [expected]`,
  (got: string, want: string) =>
    `import unittest\nclass T(unittest.TestCase):\n    def test_it(self): self.assertEqual(${got}, ${want})`,
  (got: string, want: string) =>
    `import pytest\n@pytest.mark.parametrize("want", [${want}])\ndef test_it(want): assert not ${got} != want`,
  (got: string, want: string) =>
    `import pytest\n@pytest.fixture\ndef got(): return ${got}\nclass TestIt:\n    def test_it(self, got): assert got == ${want}`,
]

test('generated programs', async (context) => {
  const parts = fc.tuple(
    fc.constantFrom(...VALUES),
    fc.constantFrom(...CALLS),
    fc.constantFrom(...STYLES),
    fc.nat(50),
    fc.constantFrom('+ 1', '* 1', '* -1', '+ 0'),
  )
  const programs = fc.sample(parts, { seed: 11, numRuns: 40 }).map(([value, call, style, n, slip]): Program => {
    const tests = style(call.replace('@', `${n}`), value.replace('#', `${2 * n}`))
    const solution = `from dataclasses import dataclass
@dataclass
class Box:
    n: int
def f(n): return ${value.replace('#', `(2 * n ${slip})`)}
def make(): return f
def each(n): yield f(n)
class Tool:
    count = staticmethod(f)
    def add(self, n): return f(n)
    __add__ = add`
    return { name: `${tests} ${slip}`, tests, solution }
  })
  expect(new Set(await compare(context, programs)).size).toBe(2)
})
