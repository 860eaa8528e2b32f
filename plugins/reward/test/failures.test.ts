import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { loadPlan } from '@rlvr/cli'
import { accepted, definePlugin, defineVerifier, Kernel, rejected } from '@rlvr/core'
import { describe, expect, test, vi } from 'vitest'
import { rlvr } from '../../../test/support/cli.js'
import { scratch } from '../../../test/support/scratch.js'
import moody from './fixtures/moody.js'
import { boot, box, drive, exact, task } from './support.js'

const fixtures = fileURLToPath(new URL('fixtures', import.meta.url))

async function isolated({ stage = 0, set = [] as string[], signal = new AbortController().signal, source = {} } = {}) {
  const plan = await loadPlan({ cwd: fixtures, set })
  Object.assign(plan.source!, source)
  const kernel = new Kernel(plan, { signal, reporter: { message() {}, progress() {} } })
  await kernel.enter(stage)
  return drive(kernel)
}

function isAlive(pid: number) {
  try {
    process.kill(pid, 0)
    // A zombie is dead, however long its adoptive parent takes to notice.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

const having = (fields) => ({ ...task, fields })
const patiently = { timeout: 30_000 }

describe('in a worker', () => {
  test('each failure is charged to the reply that caused it, and to no other', async () => {
    const { grade } = await isolated()
    const replies = ['wait', '42', 'loop', 'throw', 'wait', 'exit', 'nan', 'nothing', 'stray', '42']
    const verdicts = await Promise.all(replies.map(async (reply) => (await grade(reply)).verdict!))
    expect(verdicts.map(({ verdict, reason }) => `${verdict} ${reason.split(':')[0]}`)).toEqual([
      'rejected mismatch',
      'accepted match',
      'rejected timed out after 1 s',
      'rejected boom',
      'rejected mismatch',
      'rejected the process exited with code 0',
      'rejected malformed verdict',
      'rejected malformed verdict',
      'rejected stray error',
      'accepted match',
    ])
  })

  test('a row that fails without the reply, or an outage, is unscorable', async () => {
    const { grade } = await isolated({ set: ['run.retrySeconds=0.5'] })
    for (const always of ['throw', 'never']) {
      expect((await grade('41', having({ always }))).verdict).toMatchObject({ verdict: 'unscorable', score: null })
    }
    expect((await grade('refused')).verdict).toMatchObject({
      verdict: 'unscorable',
      reason: 'fetch failed (ECONNREFUSED)',
    })
  })

  test('a worker that is killed from outside costs the reply nothing', async () => {
    const { grade } = await isolated()
    const on = { ...having({ file: join(scratch(), 'killed') }), reference: 'once' }
    expect((await grade('once', on)).verdict?.verdict).toBe('accepted')
  })

  test('a worker that cannot start makes rows unscorable, with the cause', async () => {
    const { grade } = await isolated({ source: { module: 'data:text/javascript,throw new Error("no disk")' } })
    expect((await grade('42')).verdict).toMatchObject({
      verdict: 'unscorable',
      reason: 'a worker could not start: no disk',
    })
  })

  test('waiting calls overlap in a warm worker, up to `concurrency`, and it ends with the kernel', async () => {
    const { grade, kernel } = await isolated({ set: ['reward.workers=1', 'reward.concurrency=4', 'reward.timeout=60'] })
    const details = await Promise.all(Array.from({ length: 8 }, async () => (await grade('wait')).verdict!.details!))
    expect(Math.max(...details.map(({ inFlight }) => inFlight as number))).toBe(4)
    const pids = [...new Set(details.map(({ pid }) => pid as number))]
    expect(pids).toHaveLength(1)
    expect(pids).not.toContain(process.pid)
    await kernel.close()
    expect(isAlive(pids[0]!)).toBe(false)
  })

  test("a later stage's inline function runs there too", async () => {
    const { score } = await isolated({ stage: 1 })
    const [fine, stuck] = await score(['ok', 'loop'])
    expect(fine).toMatchObject({ total: 1, metadata: { inline: { details: expect.any(Number) } } })
    expect(fine!.metadata).not.toEqual({ inline: { details: process.pid } })
    expect(stuck).toMatchObject({ total: 0, metadata: { inline: { error: 'timed out after 1 s' } } })
  })

  test('an interrupt does not wait for the deadline', async () => {
    const controller = new AbortController()
    const { grade } = await isolated({ set: ['reward.timeout=3600'], signal: controller.signal })
    await grade('42')
    const stuck = grade('loop')
    setTimeout(() => controller.abort(), 50)
    await expect(stuck).rejects.toMatchObject({ name: 'AbortError' })
  })

  test.each(['SIGKILL', 'SIGINT'] as const)('%s to the command leaves no worker, nor its children', async (signal) => {
    const [file, rows] = [join(scratch(), 'pids'), join(scratch(), 'rows.jsonl')]
    writeFileSync(rows, JSON.stringify({ prompt: 'q', reference: '1', response: 'spawn', file }))
    const run = rlvr(['verify', join(fixtures, 'moody.js'), rows, '--set', 'reward.timeout=60'])
    const pids: number[] = await vi.waitFor(() => JSON.parse(readFileSync(file, 'utf8')), patiently)
    expect(pids.filter(isAlive)).toEqual(pids)
    run.child.kill(signal)
    await run
    await vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), patiently)
  })
})

describe('in process', () => {
  test('a busy loop and a promise that never settles both meet the deadline', async () => {
    const { grade } = await boot({ timeout: 0.2 }, [moody])
    for (const reply of ['loop', 'never']) {
      expect((await grade(reply)).verdict).toMatchObject({ verdict: 'rejected', reason: 'timed out after 0.2 s' })
    }
    expect((await grade('42')).verdict?.details?.pid).toBe(process.pid)
  })

  test('a reference that is no answer does not shift the blame to the row', async () => {
    const digits = defineVerifier({ name: 'digits', verify: ({ answer }) => rejected(String(BigInt(answer))) })
    const { grade } = await boot({}, [digits])
    for (const reference of ['a worked solution', undefined]) {
      expect((await grade('junk', { ...task, reference })).verdict?.verdict).toBe('rejected')
    }
  })

  test('an extractor that throws follows the same rule', async () => {
    const extract = ({ text, task }) => ({ answer: JSON.parse(text)[task.fields.key] ?? '' })
    const json = definePlugin({
      name: 'json',
      kernel: '^1',
      provides: ['extractor'],
      setup: (ctx) => ctx.provide('extractor', { extract }),
    })
    const { grade } = await boot({}, [json, exact])
    expect((await grade('{', having({ key: 'a' }))).verdict?.verdict).toBe('rejected')
    expect((await grade('{"a": "42"}')).verdict?.verdict).toBe('unscorable')
  })

  test('an extractor that a reply sends into a loop is stopped, and the reply is rejected', async () => {
    const extract = ({ text }) => {
      while (text === 'loop');
      return { answer: text }
    }
    const looping = definePlugin({
      name: 'looping',
      kernel: '^1',
      provides: ['extractor'],
      setup: (ctx) => ctx.provide('extractor', { extract }),
    })
    const { grade } = await boot({ timeout: 1 }, [looping, exact])
    expect((await grade('loop')).verdict).toMatchObject({ verdict: 'rejected', reason: 'timed out after 1 s' })
    expect((await grade('42')).verdict?.verdict).toBe('accepted')
  })

  test('a part that fails never pays, even as a penalty', async () => {
    const score = ({ text }) => Number(text)
    expect(await (await boot({ parts: { n: score } }, [])).totals(['2', 'x', '-3'])).toEqual([2, -3, -3])
    expect(await (await boot({ parts: { n: { score, weight: -1 } } }, [])).totals(['2', 'x', '5'])).toEqual([
      -2, -5, -5,
    ])
  })

  test.each([() => undefined, () => '1', () => Number.POSITIVE_INFINITY, { scoreGroup: () => [1, 2, 3] }])(
    'a part that fails on any reply makes the episode unscorable (%#)',
    async (broken) => {
      const { totals, warnings } = await boot({ parts: { broken } }, [])
      expect(await totals(['a', 'b'])).toEqual([null, null])
      expect(warnings).toEqual([expect.stringMatching(/^Task t: part broken: malformed value/)])
    },
  )
})

describe('a passing fault', () => {
  const flaky = (fails: (answer: string, call: number) => unknown) => {
    let calls = 0
    return defineVerifier({
      name: 'flaky',
      async verify({ answer }) {
        await fails(answer, ++calls)
        return accepted()
      },
    })
  }
  const failing = (message: string) => Promise.reject(new Error(message))

  test.each([
    ['a 429 on every fifth call', (_, call) => call % 5 === 0 && failing('HTTP 429')],
    ['a 503 on the first sixty', (_, call) => call <= 60 && failing('HTTP 503')],
    ['any error on every third', (_, call) => call % 3 === 0 && failing('boom')],
    ['a hang', (_, call) => call === 3 && new Promise(() => {})],
  ])('costs no right completion its reward: %s', async (_, fails) => {
    const { totals } = await boot({ timeout: 0.2 }, [flaky(fails)])
    expect(await totals(Array(20).fill('42.0'))).toEqual(Array(20).fill(1))
  })

  test('in a reward function is tried again too', async () => {
    let calls = 0
    const { totals } = await boot({ parts: { own: () => (calls++ === 0 ? failing('boom') : 1) } }, [])
    expect(await totals(['a', 'b'])).toEqual([1, 1])
  })

  test('is not blamed on the completion because the reference needs no server', async () => {
    const { grade } = await boot({}, [flaky((answer) => answer !== '42' && failing('HTTP 500'))])
    expect((await grade('42.0')).verdict?.verdict).toBe('unscorable')
  })

  test.each(['HTTP 429', 'junk'])('cannot be staged by the completion "%s"', async (text) => {
    const { grade } = await boot({}, [
      flaky((answer) => answer === text && failing(text === 'junk' ? 'HTTP 500' : text)),
    ])
    expect((await grade(text)).verdict?.verdict).toBe('rejected')
  })
})

describe('too many failures', () => {
  async function training(options = {}, plugins?) {
    const booted = await boot(options, plugins)
    await booted.kernel.emit('runStart', { resumed: false })
    const step = async (groups: [string[], typeof task?][]) => {
      await Promise.all(groups.map(([replies, on]) => booted.score(replies, on)))
      await booted.kernel.emit('reward', [])
    }
    return { ...booted, step }
  }
  const good = (count: number) => Array(count).fill([[box('42'), box('1')]])
  const bad = (count: number) => Array(count).fill([[box('42'), box('1')], { id: 'row-7', prompt: '' }])

  test('a few bad rows do not stop a run, and many do, with the cause', async () => {
    const { step } = await training()
    await step(bad(2))
    for (let at = 0; at < 20; at++) await step([...good(7), ...bad(1)])
    await step(bad(8))
    await expect(step(bad(8))).rejects.toThrow(/44 of the last 128 episodes.*row-7.*no-reference.*maxFailures/)
  })

  test('replies that make the verifier throw count too', async () => {
    const { step } = await training({}, [moody])
    await expect(step(Array(8).fill([['throw', '42']]))).rejects.toThrow(/8 of the last 16.*verifier moody: boom/)
  })

  test('maxFailures 1 never stops', async () => {
    const { step } = await training({ maxFailures: 1 })
    await expect(step(bad(20))).resolves.toBeUndefined()
  })

  test('a verifier that always hangs stops the run before the step is out', async () => {
    const { step } = await training({ timeout: 0.01 }, [moody])
    await expect(step([[Array(64).fill('never')]])).rejects.toThrow(/in a row.*timed out.*reward\.timeout/)
  })

  test('the count survives a resume', async () => {
    const [first, second, state] = [await training(), await training(), {}]
    await first.step(bad(2))
    await first.kernel.emit('checkpoint', state)
    await second.kernel.emit('restore', JSON.parse(JSON.stringify(state)))
    await expect(second.step(bad(1))).rejects.toThrow(/6 of the last 6/)
  })
})
