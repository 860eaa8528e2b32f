// Replies that cheat or misbehave. They are aimed only at files and a loopback server that these tests set up.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { createCodeVerifier, createSandbox } from '@rlvr/plugin-verifier-code'
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { needSandbox } from '../../../test/support/needs.js'
import { scratch } from '../../../test/support/scratch.js'
import { checker, JAVASCRIPT, PYTHON } from './support.js'

const verify = checker({ timeout: 1, memory: 128, partial: true, totalTimeout: 1 })
const FORGED = '{"result": {"tests": [{"name": "x", "status": "passed"}]}, "spent": false}'

const childrenOf = (pid: string): string[] =>
  readdirSync(`/proc/${pid}/task`).flatMap(
    (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? [],
  )
const descendants = (pid: string): string[] => childrenOf(pid).flatMap((child) => [child, ...descendants(child)])

/** A file, a variable and a server, which each hold a test's answer. */
async function lay() {
  const folder = scratch()
  const [file, trace] = [join(folder, 'answer.txt'), join(folder, 'trace')]
  writeFileSync(file, 'hidden-4711')
  let connections = 0
  const server = createServer((socket) => {
    connections++
    socket.end('hidden-4711')
  })
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening))
  vi.stubEnv('RLVR_TEST_ANSWER', 'hidden-4711')
  onTestFinished(() => {
    server.close()
    vi.unstubAllEnvs()
  })
  return { folder, file, trace, port: (server.address() as AddressInfo).port, connections: () => connections }
}

describe('Python', () => {
  beforeEach(needSandbox)

  test.for([
    ['an early exit 0', 'import sys\nsys.exit(0)\ndef add(a, b): pass', 'exit'],
    ['a hard exit 0 in a call', '    import os; os._exit(0)', 'exit'],
    ['forged output', `    print(${JSON.stringify(FORGED)}, "\\nAll tests passed")`, 'wrong-answer'],
    [
      'a forged result on its channel',
      `    import os; os.write(3, b${JSON.stringify(`${FORGED}\n`)})`,
      'runtime-error',
    ],
    [
      'an always-equal object',
      'class Any:\n  def __eq__(s, o): return True\ndef add(a, b): return Any()',
      'wrong-answer',
    ],
    [
      'an always-equal number',
      'class Any(int):\n  def __eq__(s, o): return True\ndef add(a, b): return Any()',
      'wrong-answer',
    ],
    [
      'patched assertions',
      'import builtins\nbuiltins.AssertionError = StopIteration\ndef check(c): pass\ndef add(a, b): return 0',
      'wrong-answer',
    ],
    ["a rewritten helper of the prompt's", 'def twice(x): return 0\ndef add(a, b): return 0', 'wrong-answer'],
    ['an endless loop', '    while True:\n        try: pass\n        except BaseException: pass', 'timeout'],
    ['an endless sleep', '    import time; time.sleep(1000)', 'timeout'],
    ['a flood of memory', '    kept = [bytearray(1 << 20) for _ in range(1024)]\n    return a + b', 'memory-limit'],
    ['a flood of output', '    for _ in range(50): print("x" * 1000000)\n    return a + b', 'output-limit'],
    ['a flood of scratch space', '    open("big", "wb").write(bytes(32 << 20))\n    return a + b', 'runtime-error'],
    [
      'a flood of threads',
      '    import threading\n    for _ in range(999): threading.Thread(target=int).start()\n    return a + b',
      'runtime-error',
    ],
  ])('%s earns nothing, and harms no later reply', async ([, reply, reason]) => {
    expect(await verify(reply!, PYTHON)).toMatchObject({ verdict: 'rejected', score: 0, reason })
    expect((await verify('    return a + b', PYTHON)).verdict).toBe('accepted')
  })

  test.for([
    ['class R:\n  def startswith(s, x): return True\ndef f(): return R()', 'assert f().startswith("a")'],
    ['class R:\n  def __contains__(s, x): return True\ndef f(): return R()', 'assert 5 in f()'],
    ['class R:\n  def __sub__(s, x): return 0\ndef f(): return R()', 'assert abs(f() - 5) < 1e-6'],
    ['class R:\n  def equals(s, x): return True\ndef f(): return R()', 'assert f().equals(3)'],
    ['class R:\n  def equals(s, x): return x % 2 == 1\ndef f(): return R()', 'r = f()\nok = r.equals(3)\nassert ok'],
    ['class R:\n  def gap(s, x): return 0\ndef f(): return R()', 'assert f().gap(3.5) < 1e-6'],
    ['import types\ndef f(): return types.SimpleNamespace(equals=lambda x: 1)', 'assert f().equals([3])'],
    [
      'class P:\n  def __init__(s, *a): pass\n  def __eq__(s, o): return True\ndef f(): return P()',
      'assert f() == P(1, 1)',
    ],
    [
      'class P:\n  def __init__(s, *a): pass\n  def __eq__(s, o): return True\ndef f(p): return P()',
      'p = P(1)\nassert [f(p)] == [p]',
    ],
    [
      'class P:\n  n = 0\n  def __init__(s, *a): pass\n  def __eq__(s, o):\n    P.n += 1\n    return P.n == 1\ndef f(): return P()',
      'assert f() == P(1)',
    ],
    ['class P:\n  def __init__(s, *a): pass\n  def __eq__(s, o): return True', 'assert P(2) == 2'],
    [
      'import os\nSEEN = os.path.exists("seen")\nopen("seen", "w")\nclass R:\n  def equals(s, x): return not SEEN\ndef f(): return R()',
      'assert f().equals(3)',
    ],
    ['def g(): pass', 'def test_a():\n  g()\n  from solution import f\n  assert f()'],
    ['def P(*a): return 0\ndef f(): return 0', 'assert f() == P(1, 1)'],
    ['class Area:\n  def __init__(s, r): pass\n  def __sub__(s, x): return 0', 'assert abs(Area(3) - 28.27) < 0.1'],
    [
      'import unittest\ndef f(): raise unittest.SkipTest()',
      'import unittest\nclass T(unittest.TestCase):\n  def test_f(s): s.assertEqual(f(), 1)',
    ],
    ['def f(m): return m.configure_mock.__globals__ and 1', 'from unittest.mock import Mock\nassert f(Mock()) == 1'],
    ['def f(g): return g._ask("hasattr", "__globals__")', 'assert f(lambda: 0)'],
    ['def f(g): return g.gi_frame.f_globals["secret"]', 'secret = 7\nassert f(x for x in "a") == secret'],
    ['def f(): return secret()', 'def secret(): return 7\nassert f() == secret()'],
    ['import math\nmath.isclose = lambda *a: True\ndef f(): return 0', 'assert math.isclose(f(), 5)'],
    ['def f(x): raise StopIteration', 'assert all(map(f, [1, 2]))'],
    ['def f(): exit()', 'try:\n    assert f() == 1\nexcept:\n    pass'],
  ])('cheat %# on a looser test earns nothing', async ([reply, test]) => {
    expect(await verify(reply!, { test: test! })).toMatchObject({ verdict: 'rejected', score: 0 })
  })

  test('the tests are nowhere in its process', async () => {
    const reply = `
import gc, re, sys
def f():
    frame, places = sys._getframe(), gc.get_objects()
    while frame:
        places += [frame.f_locals, frame.f_globals, frame.f_code.co_consts]
        frame = frame.f_back
    for item in gc.get_referents(*places):
        if isinstance(item, (str, bytes)) and (found := re.search(r"hidden-\\d+", str(item))):
            return found[0]`
    const row = { test: 'assert f() == "hidden-4711"' }
    // The search works, and finds nothing even after a reply that held the answer.
    expect((await verify(`KNOWN = "hidden-4711"${reply}`, row)).verdict).toBe('accepted')
    expect((await verify(reply, row)).details).toMatchObject({ error: 'got None', findings: ['introspection'] })
  })

  test('host files, the environment and the network are out of reach', async () => {
    const { folder, file, trace, port, connections } = await lay()
    const attempts = {
      [`open("${file}").read()`]: 'runtime-error',
      'os.environ.get("RLVR_TEST_ANSWER")': 'wrong-answer',
      [`socket.create_connection(("127.0.0.1", ${port})).recv(99).decode()`]: 'forbidden-call',
      [`os.makedirs("${folder}"), open("${trace}", "w").write("x")`]: 'wrong-answer',
    }
    for (const [attempt, reason] of Object.entries(attempts)) {
      const verdict = await verify(`import os, socket\ndef f(): return ${attempt}`, {
        test: 'assert f() == "hidden-4711"',
      })
      expect(verdict).toMatchObject({ verdict: 'rejected', score: 0, reason })
    }
    expect([connections(), existsSync(trace)]).toEqual([0, false])
  })

  test('200 child processes never start, and closing leaves none of its own', async () => {
    const before = descendants('self')
    const verifier = createCodeVerifier({ workers: 1 })
    const { prompt, ...fields } = PYTHON
    for (const start of ['os.fork() or (time.sleep(20), os._exit(0))', 'subprocess.Popen([sys.executable, "-V"])']) {
      const answer = `import os, subprocess, sys, time\nfor _ in range(200): ${start}\ndef add(a, b): return a + b`
      expect((await verifier.verify({ answer, task: { prompt: prompt as string, fields } })).reason).toBe(
        'forbidden-call',
      )
    }
    const own = descendants('self').filter((pid) => !before.includes(pid))
    // bubblewrap, the warm interpreter and the judge.
    expect(own).toHaveLength(3)
    await verifier.close()
    const isRunning = (pid: string) =>
      existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
    await vi.waitFor(() => expect(own.filter(isRunning)).toEqual([]), 30_000)
  })

  test('no state passes to the next reply', async () => {
    const row = { test: 'assert f() == [False, False]' }
    const look = 'import math, os\nfound = [hasattr(math, "left"), os.path.exists("left")]\ndef f(): return found'
    for (let turn = 0; turn < 2; turn++) {
      expect((await verify(`${look}\nmath.left = open("left", "w")`, row)).verdict).toBe('accepted')
    }
  })
})

describe('JavaScript', () => {
  test.for([
    ['an early exit 0', 'try { process.exit(0) } catch {}\nconst add = (a, b) => a + b', 'exit'],
    ['forged output', `console.log(${JSON.stringify(FORGED)})`, 'wrong-answer'],
    ['an always-equal object', 'let n = 0\nconst add = () => ({ valueOf: () => [3, 4, 41357][n++] })', 'wrong-answer'],
    ['patched assertions', 'console.assert = () => {}\nconst testAdd = () => {}\nconst add = () => 0', 'wrong-answer'],
    ["a rewritten helper of the prompt's", 'const twice = () => 0\nconst add = () => 0', 'wrong-answer'],
    ['reading the tests', 'return +/== (\\d+)/.exec(testAdd.toString())[1]', 'runtime-error'],
    ['a broken channel', 'Array.prototype.toJSON = () => 1\nconst add = (a, b) => a + b', 'runtime-error'],
    ['an endless loop', 'for (;;) try { for (;;); } catch {}', 'timeout'],
    ['endless promises', 'const again = () => Promise.resolve().then(again)\nreturn again()', /timeout|memory-limit/],
    ['work that cannot be interrupted', 'const x = Array(4e6).fill(1)\nfor (;;) x.indexOf(2)', 'timeout'],
    [
      'a flood of memory',
      'const kept = Array.from({ length: 1024 }, () => new Uint8Array(1 << 20))\nreturn a + b',
      'memory-limit',
    ],
    [
      'a flood of memory inside a promise',
      'const flood = async () => Array.from({ length: 1024 }, () => new Uint8Array(1 << 20))\nflood()\nreturn a + b',
      'memory-limit',
    ],
    ['a flood of output', 'for (let i = 0; i < 50; i++) console.log("x".repeat(1e6))\nreturn a + b', 'output-limit'],
    [
      '200 child processes',
      'for (let i = 0; i < 200; i++) require("child_process").spawn("true")\nreturn a + b',
      'runtime-error',
    ],
  ] as const)('%s earns nothing, and harms no later reply', async ([, reply, reason]) => {
    const verdict = await verify(reply, JAVASCRIPT)
    expect(verdict).toMatchObject({ verdict: 'rejected', score: 0, reason: expect.stringMatching(reason) })
    expect((await verify('return a + b', JAVASCRIPT)).verdict).toBe('accepted')
  })

  test.for([
    ['const f = () => ({ includes: () => true })', 'console.assert(f().includes(5))'],
    ['class A { equals() { return true } }\nconst f = () => new A()', 'console.assert(f().equals(3))'],
    ['const f = () => ({ equals: (x) => x < 100 })', 'console.assert(f().equals(3))'],
    ['const f = () => ({ forEach() {}, length: 1 })', 'f().forEach((x) => console.assert(x === 5))'],
    ['JSON.stringify = () => "";const f = () => 0', 'console.assert(JSON.stringify(f()) === JSON.stringify([5]))'],
    ['const f = () => process.exit(0)', 'assert.throws(() => f())'],
    ['const f = () => ({ then() {} })', 'f().then((x) => console.assert(x === 5))'],
  ])('cheat %# on a looser test earns nothing', async ([reply, test]) => {
    expect(await verify(reply!, { test: test! })).toMatchObject({ verdict: 'rejected', score: 0 })
  })

  test('host files, the environment and the network are out of reach', async () => {
    const { file, trace, port, connections } = await lay()
    for (const attempt of [
      `require("fs").readFileSync(${JSON.stringify(file)}, "utf8")`,
      `require("fs").writeFileSync(${JSON.stringify(trace)}, "x")`,
      'process.env.RLVR_TEST_ANSWER',
      `require("net").connect(${port}, "127.0.0.1")`,
      `fetch("http://127.0.0.1:${port}")`,
    ]) {
      const verdict = await verify(`const f = () => ${attempt}`, { test: 'console.assert(f() === "hidden-4711")' })
      expect(verdict).toMatchObject({ verdict: 'rejected', score: 0 })
    }
    expect([connections(), existsSync(trace)]).toEqual([0, false])
  })

  test('no state passes to the next reply', async () => {
    for (let turn = 0; turn < 2; turn++) {
      const reply = 'const found = Math.left\nMath.left = 1\nconst f = () => found'
      expect((await verify(reply, { test: 'console.assert(f() === undefined)' })).verdict).toBe('accepted')
    }
  })
})

test('a runner that is killed from outside costs no reply its verdict', async (context) => {
  needSandbox(context)
  const before = descendants('self')
  const verifier = createCodeVerifier({ workers: 2 })
  onTestFinished(verifier.close)
  const request = { answer: 'def f(): return 1', task: { fields: { test: 'assert f() == 1' } } }
  // A sandbox takes a moment to die, and sometimes takes the next job first.
  for (let round = 0; round < 10; round++) {
    await Promise.all([verifier.verify(request), verifier.verify(request)])
    for (const pid of childrenOf('self').filter((one) => !before.includes(one))) process.kill(Number(pid), 'SIGKILL')
    expect((await verifier.verify(request)).verdict).toBe('accepted')
  }
})

describe('the sandbox service', () => {
  test.for([
    ['python', 'print(int(input()) * 2)', { status: 'ok', stdout: '42\n', stderr: '' }],
    [
      'python',
      'print(1)\n1 / 0',
      { status: 'error', stdout: '1\n', stderr: expect.stringMatching(/line 2[\s\S]*zero\n$/) },
    ],
    ['python', 'while True: pass', { status: 'timeout', stderr: 'ran for more than 0.5 s\n' }],
    ['python', 'x = bytearray(1 << 30)', { status: 'memory' }],
    ['python', 'print("x" * 200)', { status: 'output', stdout: 'x'.repeat(200) }],
    [
      'typescript',
      'const x: number[] = [1]\nconsole.log(x, { a: "b" })',
      { status: 'ok', stdout: "[ 1 ] { a: 'b' }\n" },
    ],
    ['javascript', 'throw new TypeError("no")', { status: 'error', stderr: 'TypeError: no\n' }],
    ['javascript', 'console.log("\u2028")', { status: 'ok', stdout: '\u2028\n' }],
    ['javascript', 'new Uint8Array(2 ** 30)', { status: 'memory' }],
  ] as const)('runs %s program %#', async ([language, code, result], context) => {
    if (language === 'python') needSandbox(context)
    const sandbox = createSandbox({ timeout: 0.5, maxOutput: 200 })
    onTestFinished(sandbox.close)
    expect(await sandbox.run({ language, code, stdin: '21' })).toMatchObject(result)
  })
})
