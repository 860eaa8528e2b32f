import { describe, expect, test } from 'vitest'
import { type Fault, faultOf, Retries, withDeadline } from '../src/index.js'

const error = (message: string, more = {}) => Object.assign(new Error(message), more)

describe('an outage', () => {
  test.each([
    error('HTTP 429'),
    error('429 You have sent too much'),
    error('Request failed with status code 503'),
    error('the grader answered 502'),
    error('Rate limit exceeded'),
    error('no', { status: 429 }),
    error('no', { response: { status: 504 } }),
    error('fetch failed', { cause: { code: 'ENOTFOUND', hostname: 'grader.test' } }),
    error('Connection error.', { cause: error('fetch failed', { cause: { code: 'ECONNRESET' } }) }),
  ])('is known by %s', (thrown) => {
    expect(faultOf(thrown, { answer: '7', tokens: [429, 503] })).toMatchObject({
      kind: 'infrastructure',
      external: true,
    })
  })

  test.each([
    [error('HTTP 400'), ''],
    [error('HTTP 500'), ''],
    [error('Unexpected token at position 429'), ''],
    [error('cannot read "HTTP 429"'), 'HTTP 429'],
    [error('unknown move: Too Many Requests'), 'too many requests'],
    [error('fetch failed', { cause: { code: 'ENOTFOUND', hostname: 'made.up' } }), { url: 'http://made.up/' }],
    [null, ''],
  ])('is not %s, given %j', (thrown, input) => {
    expect(faultOf(thrown, input).kind).toBe('error')
  })
})

describe('a deadline', () => {
  test('ends a wait and a busy loop, and spares the call that the loop held up', async () => {
    const spin = () => {
      for (;;);
    }
    const patient = withDeadline(() => new Promise((done) => setTimeout(done, 1600, 'late')), { seconds: 1.4 })
    expect(await withDeadline(spin, { seconds: 1.5 })).toMatchObject({ fault: { kind: 'timeout' } })
    expect(await patient).toEqual({ value: 'late' })
    expect(await withDeadline(() => new Promise(() => {}), { seconds: 0.01 })).toEqual({
      fault: { kind: 'timeout', message: 'timed out after 0.01 s' },
    })
  })

  test('does not run out for calls in a queue that moves', async () => {
    const queue = {}
    const calls = [1, 2, 3, 4, 5, 6, 7, 8].map((place) =>
      withDeadline(() => new Promise((done) => setTimeout(done, 200 * place, place)), { seconds: 1, queue }),
    )
    expect((await Promise.all(calls)).at(-1)).toEqual({ value: 8 })
  })
})

describe('retries', () => {
  const outage: Fault = { kind: 'infrastructure', message: 'HTTP 429', external: true }
  async function tries(retries: Retries, fault: Fault, failures: number, seconds = 600) {
    let calls = 0
    const outcome = await retries.run(async () => (++calls > failures ? { value: 1 } : { fault }), { seconds })
    return [calls, !outcome.fault]
  }

  test('last longer for an outage than for an error, and for a service that has been flaky', async () => {
    const [retries, timeout] = [new Retries(), { kind: 'timeout', message: '' } as const]
    expect(await tries(retries, { kind: 'error', message: 'boom' }, 9)).toEqual([5, false])
    expect(await tries(retries, timeout, 9)).toEqual([2, false])
    expect(await tries(retries, outage, 5)).toEqual([6, true])
    expect(await tries(retries, timeout, 9)).toEqual([4, false])
  })

  test('stop for code that has never worked, until it does', async () => {
    const [retries, timeout] = [new Retries(), { kind: 'timeout', message: '' } as const]
    const counts = []
    for (const failures of [9, 9, 9, 9, 0, 9]) counts.push((await tries(retries, timeout, failures))[0])
    expect(counts).toEqual([2, 2, 2, 1, 1, 2])
  })

  test('stop for a service that stays down, and with no patience', async () => {
    const retries = new Retries()
    expect((await tries(retries, outage, Infinity, 0.2))[0]).toBeGreaterThan(1)
    expect(await tries(retries, outage, Infinity, 0.1)).toEqual([1, false])
    expect(await tries(new Retries(), outage, 1, 0)).toEqual([1, false])
  })
})
