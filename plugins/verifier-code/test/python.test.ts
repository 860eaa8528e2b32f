import { deflateSync } from 'node:zlib'
import { beforeEach, describe, expect, test } from 'vitest'
import { needSandbox } from '../../../test/support/needs.js'
import { checker, fenced, PYTHON, statusesOf } from './support.js'

beforeEach(needSandbox)
const verify = checker()
const WHOLE = 'def add(a, b):\n    total = a + b\n    return total'

test.for([
  ['a body', '    total = a + b\n    return total\n'],
  ['a body that was trimmed', 'total = a + b\n    return total'],
  ['a trimmed body that opens a block', 'if a > 0:\n        return a + b\n    return 0'],
  ['a trimmed body with a function inside', 'def go():\n        return a + b\n    return go()'],
  ['a body with no indent', 'if a > 0:\n    return a + b\nreturn 0'],
  ['a body with tabs and CRLF', 'total = a + b\r\n\treturn total\r\n'],
  ['a body with two spaces', '  total = a + b\n  return total'],
  ['a body that names a variable after its function', 'add = a + b\n    return add'],
  ['a body, and a helper after it', 'return plus(a, b)\n\ndef plus(a, b):\n    return a + b'],
  ["a body that uses the prompt's helper and import", fenced('    return math.floor(twice(a + b) / 2)', 'python')],
  ["a body that closes the prompt's fence", '    return a + b\n```\nThat is all.'],
  ['a function', WHOLE],
  ['a lambda', 'add = lambda a, b: a + b'],
  ['a function between sentences', `Here is the function:\n\n${WHOLE}\n\nThis adds the two numbers.`],
  [
    'a block, its use and its output',
    `${fenced(WHOLE, 'python')}\n${fenced('print(add(1, 2))', 'python')}\n${fenced('3')}`,
  ],
  ['a block that corrects another', `${fenced('def add(a, b): return 0', 'py')}\nNo:\n${fenced(WHOLE, 'py')}`],
  [
    'a helper in an earlier block',
    `${fenced('from operator import add as plus')}\n${fenced('def add(a, b): return plus(a, b)')}`,
  ],
  ['a block in a list', `1. So:\n${fenced(WHOLE, 'Python').replace(/^/gm, '   ')}`],
  ['a block that opens after text', `Sure! ${fenced(WHOLE, 'python')}`],
  ['an unclosed block', `\`\`\`python\n${WHOLE}`],
  ['answer tags', `<answer>\n${WHOLE}\n</answer>`],
  ['a fence in a docstring', 'def add(a, b):\n    """\n    ```\n    add(1, 2)\n    ```\n    """\n    return a + b'],
  ['a main guard', `${WHOLE}\nif __name__ == "__main__":\n    print(add(int(input()), 1))`],
])('accepts %s', async ([, reply]) => {
  expect(await verify(reply!, PYTHON)).toMatchObject({ verdict: 'accepted', details: { passed: 3, total: 3 } })
})

test.for([
  ['    pass', 'wrong-answer'],
  ['    return a - b', 'wrong-answer'],
  [`${fenced(WHOLE)}\nOr else:\n${fenced('def add(a, b): return 0')}`, 'wrong-answer'],
  ['    return a +', 'syntax-error'],
  ['I cannot do that.', 'syntax-error'],
  ['    return a / 0', 'runtime-error'],
  ['    return add(a, b)', 'runtime-error'],
  [fenced(''), 'no-code'],
  ['#'.repeat(200_001), 'too-long'],
])('rejects reply %#', async ([reply, reason]) => {
  expect(await verify(reply!, PYTHON)).toMatchObject({ verdict: 'rejected', score: 0, reason })
})

test.for([
  '(1, [2, (3,)], {4}, frozenset({5}))',
  '{(1, 2): "a", 3: None, True: b"\\x00"}',
  '[2 ** 200, -2 ** 63, 1e308, float("inf"), 1 + 2j]',
  '"\\ud800 é \\n \\x00"',
  '[Counter("aab"), OrderedDict(a=1), deque([1]), Fraction(1, 3), Decimal("1.10"), range(3)]',
])('%s crosses both ways with its types', async (value) => {
  const test_list = [`assert repr(same(${value})) == repr(${value})`, `assert same(${value}) == ${value}`]
  expect((await verify('def same(x): return x', { test_list })).verdict).toBe('accepted')
})

test.for<[string, string, string, string?]>([
  ['a list for a tuple', 'def f(): return [1]', 'assert f() == (1,)', 'wrong-answer'],
  ['a rounded integer', 'def f(): return float(2 ** 53 + 1)', 'assert f() == 2 ** 53 + 1', 'wrong-answer'],
  ['a changed argument', 'def f(x): x.sort()', 'x = [2, 1]\nf(x)\nassert x == [1, 2]'],
  ['a generator', 'def f(n): yield from range(n)', 'assert list(f(3)) == [0, 1, 2]'],
  ['a callback', 'def f(g): return g(2)', 'assert f(lambda x: x + 1) == 3'],
  ['a type as an argument', 'def f(x, t): return isinstance(x, t)', 'assert f(1, int) and not f(1, str)'],
  ['an error', 'def f(): raise KeyError(1)', 'try:\n    f()\n    assert False\nexcept LookupError:\n    pass'],
  [
    "the reply's class",
    'class Box:\n  def __init__(s, x): s.x = x\ndef f(b): return b.x',
    'b = Box(1)\nb.x = 4\nassert f(b) == 4',
  ],
  ["the tests' class", 'def f(n): return n.v', 'class Node:\n  def __init__(s, v): s.v = v\nassert f(Node(2)) == 2'],
  ["a built-in's name", 'def sum(a, b): return a + b', 'assert sum(1, 2) == 3'],
  ['a module that the tests do not import', 'def f(): return 0.1 + 0.2', 'assert math.isclose(f(), 0.3)'],
  [
    'unittest',
    'def f(): return 1',
    'import unittest\nclass T(unittest.TestCase):\n  def test_f(s): s.assertEqual(f(), 2)',
    'wrong-answer',
  ],
  ['test functions', 'def f(): return 1', 'from solution import f\ndef test_f():\n    assert f() == 1'],
  ['another name', 'def g(): return 1', 'assert f() == 1', 'missing-function'],
])('handles %s', async ([, reply, test, reason = 'passed']) => {
  expect((await verify(reply, { test })).reason).toBe(reason)
})

test('calls are compared with JSON values, or with expressions', async () => {
  const reply = 'def f(a, b): return (a + b, {1: 0.1 + 0.2})'
  const reasonFor = async (tests: object) => (await verify(reply, { entry_point: 'f', tests: tests as never })).reason
  expect(await reasonFor([{ args: [1, 2], expected: [3, { 1: 0.3 }] }])).toBe('passed')
  expect(await reasonFor([{ args: [1, 0], expected: [true, { 1: 0.3 }] }])).toBe('wrong-answer')
  expect(await reasonFor([{ call: 'f(10 ** 30, 1)[0]', expected: '10 ** 30 + 1' }])).toBe('passed')
  const method = 'class Solution:\n    def f(self, a: List[int]): return a[0] + 1'
  const apps = (sum: string) => ({
    input_output: `{"fn_name": "f", "inputs": [[[9007199254740992]]], "outputs": [[${sum}]]}`,
  })
  expect((await verify(method, apps('9007199254740993'))).reason).toBe('passed')
  expect((await verify(method, apps('9007199254740992'))).reason).toBe('wrong-answer')
})

test.for<[object, string]>([
  [{}, 'no-tests'],
  [{ test_list: [] }, 'no-tests'],
  [{ input_output: { inputs: [], outputs: [] } }, 'no-tests'],
  [{ test: 'def check(candidate):\n    assert True', entry_point: 'f' }, 'no-tests'],
  [{ test: 'assert 1 + 1 == 2' }, 'bad-tests'],
  [{ test: 'assert f( == 1' }, 'bad-tests'],
  [{ test: 'assert f() == 1\nimport no_such_module' }, 'bad-tests'],
  [{ input_output: { inputs: ['1'], outputs: [] } }, 'bad-tests'],
  [{ tests: [{ args: [], expected: 1 }] }, 'bad-tests'],
  [{ test: 'def test_a(): assert f() == 1\ndef test_b(database): assert f() == 2' }, 'unsupported-tests'],
  [{ test: 'import pytest\ndef test_a():\n  assert f()\n  with pytest.warns(): f()' }, 'unsupported-tests'],
  [{ test: 'assert f()\nclass Sub(Base): pass' }, 'unsupported-tests'],
  [{ test: 'import threading\nassert f()\nassert f(threading.Lock())' }, 'unsupported-tests'],
  [{ test: 'import inspect\nassert f() and inspect.isfunction(f)' }, 'unsupported-tests'],
  [{ test: 'assert f() == 1', language: 'rust' }, 'unsupported-language'],
])('the row %j is unscorable', async ([row, reason]) => {
  expect(await verify('def f(*_): return 1\nclass Base: pass', row as never)).toMatchObject({
    verdict: 'unscorable',
    score: null,
    reason,
  })
})

describe('a wrong reply cannot pass for a fault of the sandbox', () => {
  const verdictsOf = async (test: string, replies: string[], reference = '') => {
    const verdicts = await Promise.all(replies.map((reply) => verify(reply, { test, reference })))
    return verdicts.map(({ verdict }) => verdict)
  }
  const RIGHT = 'def f(*_): return 1'
  const WRONG = ['def f(*_): return 2', 'def f(*_): return object()', 'def f(*_): __import__("os")._exit(0)', 'f = 1']

  test.for([
    ['import logging\nassert f() == 1', 'accepted'],
    ['import threading, unittest\nclass T(unittest.TestCase):\n  def test_f(s): s.assertEqual(f(), 1)', 'accepted'],
    ['import http\nassert f() != http.HTTPStatus.OK\nassert f() == 1', 'accepted'],
    ['import inspect\ndef test_f(tmp_path): assert inspect.isfunction(f) and f() == 1', 'unscorable'],
    ['import threading\nassert f(threading.Lock()) == 1', 'unscorable'],
    ['from unittest import mock\nassert mock.Mock(spec=f).__code__ and f() == 1', 'unscorable'],
  ])('under %j', async ([test, right]) => {
    expect(await verdictsOf(test!, [RIGHT, ...WRONG])).toEqual([right, ...WRONG.map(() => 'rejected')])
  })

  test('nor by fooling tests in its own process, where the solution shows that they work', async () => {
    const cheat = 'class Any:\n  def __eq__(s, o): return True\ndef f(): return Any()'
    expect(await verdictsOf('import logging\nassert f() == 1', [cheat], RIGHT)).toEqual(['rejected'])
    const intrusive = 'import inspect\nassert inspect.isfunction(f) or f() == 0'
    expect(await verdictsOf(intrusive, [RIGHT, WRONG[0]!], RIGHT)).toEqual(['unscorable', 'unscorable'])
  })

  test("and a right one is not blamed for a test's coroutine that waits", async () => {
    const test =
      'import asyncio\nasync def slow():\n  await asyncio.sleep(0.01)\n  return 1\nassert asyncio.run(f(slow)) == 1'
    const replies = ['async def f(g): return await g()', 'async def f(g): return await g() + 1']
    expect(await verdictsOf(test, replies)).toEqual(['unscorable', 'rejected'])
  })
})

describe('a package', () => {
  const listed = checker({ packages: ['not_installed'] })

  test('that is allowed and absent is no fault of the reply', async () => {
    expect(await listed('import not_installed as it\nadd = it.add', PYTHON)).toMatchObject({
      reason: 'missing-package',
      details: { failure: 'unavailable' },
    })
    expect((await listed('import not_allowed', PYTHON)).reason).toBe('runtime-error')
  })

  test('that is imported and not used changes no verdict', async () => {
    const imports = 'import not_installed as it  # fast\nfrom not_installed.sub import one, two as three\n'
    expect((await listed(fenced(imports + WHOLE, 'python'), PYTHON)).reason).toBe('passed')
    expect((await listed(`${imports}def add(a, b): return 0`, PYTHON)).reason).toBe('wrong-answer')
  })
})

test('no test function is dropped', async () => {
  const test = 'def test_a(): assert f(0) == 0\nasync def test_b(): assert f(1) == 1\ndef verify_c(): assert f(2) == 2'
  expect(statusesOf(await verify('def f(x): return 0', { test }))).toEqual(['passed', 'wrong-answer', 'wrong-answer'])
})

describe('names that the task provides', () => {
  const starter_code =
    '# class ListNode:\n#     def __init__(self, val): self.val = val\nclass Solution:\n    def gcd(self, xs: List[int]) -> Optional[ListNode]:\n        '
  const reply = `${starter_code.replace(/^#.*\n/gm, '')}return ListNode(pow(max(Counter(xs).values()), 2, 5) + EXTRA)`

  test("a site's imports, a class in a comment, and the code before the starter", async () => {
    const prompt = 'from math import *\nfrom no_such_package import Thing\nfrom builtins import pow\nEXTRA = 1'
    const row = {
      prompt,
      starter_code,
      entry_point: 'Solution().gcd',
      test: 'def check(candidate):\n    assert candidate(xs=[1, 1]).val == 5',
    }
    expect((await verify(reply, row)).reason).toBe('passed')
    expect((await verify(reply.replace('EXTRA', 'Thing()'), row)).reason).toBe('unsupported-tests')
  })

  test("the set-up's imports and classes, but not its functions", async () => {
    const row = { test_setup_code: 'import heapq\ndef answer(): return 1', test_list: ['assert f() == answer()'] }
    expect((await verify('def f(): return heapq.nsmallest(1, [2, 1])[0]', row)).reason).toBe('passed')
    expect((await verify('def f(): return answer()', row)).reason).toBe('runtime-error')
  })

  test("a class that the prompt asks for is the reply's, whatever the library has", async () => {
    const row = { prompt: 'Write a class Counter.', test: 'assert Counter().next() == 1' }
    expect((await verify('class Counter:\n  def next(s): return 1', row)).reason).toBe('passed')
  })
})

test("LiveCodeBench's private tests count", async () => {
  const cases = (input: string, output: string) => JSON.stringify([{ input, output, testtype: 'functional' }])
  const pickled = Buffer.concat([
    Buffer.from('80049558', 'hex'),
    Buffer.from(cases('"é"\n3', '"ééé"')),
    Buffer.from('942e', 'hex'),
  ])
  const row = {
    public_test_cases: cases('"a"\n2', '"aa"'),
    private_test_cases: deflateSync(pickled).toString('base64'),
    metadata: '{"func_name": "f"}',
  }
  const statuses = async (body: string) =>
    statusesOf(await verify(`class Solution:\n  def f(s, a, n): return ${body}`, row))
  expect([await statuses('a * n'), await statuses('a + a')]).toEqual([
    ['passed', 'passed'],
    ['passed', 'wrong-answer'],
  ])
})

describe('a table of the tests', () => {
  const partial = checker({ partial: true })
  const test_list = ['assert square(2) == 4', 'assert square(3) == 9', 'assert square(10) == 100']
  const row = { prompt: `Square it.\n${test_list[0]}`, reference: 'def square(x): return x * x', test_list }

  test('scores nothing for the tests that the prompt shows', async () => {
    expect(await partial('def square(x): return 4', row)).toMatchObject({ verdict: 'rejected', score: 0 })
    expect((await partial('def square(x): return 3 * x', row)).score).toBe(0.5)
    expect((await partial('def square(x): return x * x if x != 2 else 0', row)).score).toBe(2 / 3)
  })

  test('is found out by other inputs, where the row has a solution', async () => {
    for (const body of ['{2: 4, 3: 9, 10: 100}[x]', '4 if x == 2 else 9 if x == 3 else 100'])
      expect(await partial(`def square(x): return ${body}`, row)).toMatchObject({ verdict: 'rejected', score: 0 })
    expect((await partial('def square(x): return {2: 4, 3: 9}.get(x, x ** 2)', row)).verdict).toBe('accepted')
  })
})

describe('scores', () => {
  const [partial, early] = [checker({ partial: true, timeout: 0.3 }), checker({ stopEarly: true })]

  test('each test has a result, and only `partial` pays for some', async () => {
    const verdict = await verify('    return 4', PYTHON)
    expect([verdict.score, statusesOf(verdict)]).toEqual([0, ['wrong-answer', 'passed', 'wrong-answer']])
    expect(await partial('    return 4', PYTHON)).toMatchObject({ verdict: 'rejected', score: 1 / 3 })
    expect(statusesOf(await early('    return 4', PYTHON))).toEqual(['wrong-answer', 'skipped', 'skipped'])
  })

  test('a test that hits a limit does not cost the later ones', async () => {
    const verdict = await partial('    while a == 1: pass\n    return a + b', PYTHON)
    expect(statusesOf(verdict)).toEqual(['timeout', 'passed', 'passed'])
  })

  test('a row whose own solution needs more time gives a reply more too', async () => {
    const busy = (seconds: number) =>
      `import time\ndef f():\n  while time.process_time() < ${seconds}: pass\n  return 1`
    const reasonOf = async (reference: string) =>
      (await partial(busy(0.5), { test: 'assert f() == 1', reference })).reason
    expect([await reasonOf(busy(0.5)), await reasonOf(busy(0))]).toEqual(['passed', 'timeout'])
  })

  test('tests that hang by themselves are unscorable', async () => {
    expect((await partial('def f(): pass', { test: 'while True: pass\nassert f()' })).verdict).toBe('unscorable')
  })
})
