import { accepted, defineVerifier, type Entry, rejected, resolvePlan } from '@rlvr/core'
import { expect, test, vi } from 'vitest'
import { addressOf, placeOf, redisProblem } from '../src/address.js'
import { identityOf, nearestDifference } from '../src/identity.js'
import queue from '../src/index.js'
import type { QueueOptions } from '../src/options.js'

test.for([
  ['redis://cache', { host: 'cache', port: 6379, db: 0, tls: false, password: undefined }],
  [' rediss://me:p%2Fw@[::1]:7000/3\n', { host: '::1', port: 7000, db: 3, tls: true, username: 'me', password: 'p/w' }],
  ['redis://:p@w@cache/', { host: 'cache', password: 'p@w' }],
] as const)('reads %j', ([url, address]) => {
  expect(addressOf('queue', url)).toMatchObject(address)
  expect(placeOf(addressOf('queue', url))).not.toContain('@')
})

test.for([
  'hush:6379',
  'http://:hush@cache',
  'redis://hush:123/x@cache',
  'redis://:hush#@cache',
  'redis://:hush%@cache',
  'redis://cache?password=hush',
])('refuses %s without quoting it', (url) => {
  expect(() => addressOf('queue', url)).toThrow(/^queue.url is not a Redis URL(?!.*hush)/)
})

test('assumes no server', (t) => {
  vi.stubEnv('REDIS_URL', '')
  t.onTestFinished(() => void vi.unstubAllEnvs())
  expect(() => addressOf('queue', undefined)).toThrow('Set REDIS_URL, or the option queue.url')
})

test("a server's error never shows the password", () => {
  const address = addressOf('queue', 'redis://:hush-hush@cache')
  for (const text of ['ERR bad hush-hush', "ERR unknown command 'hello', with args beginning with: 'AUTH' 'hush-h"]) {
    expect(redisProblem(address, new Error(text))).not.toContain('hush')
  }
})

const plugin = (name: string, manifest: object) => ({
  name,
  kernel: '^1.0.0',
  schema: { type: 'object', additionalProperties: true } as const,
  setup() {},
  ...manifest,
})

async function identityWith(...entries: Entry[]) {
  const plugins = [
    plugin('sandbox', { provides: ['sandbox'] }),
    plugin('verifier', { provides: ['verifier'], requires: ['sandbox'], mayChange: ['workers'] }),
    plugin('reward', { provides: ['grader'] }),
    queue,
    ...entries,
  ]
  const plan = await resolvePlan({ plugins })
  return identityOf(plan, 0, plan.stages[0]!.instances.find(({ id }) => id === 'queue')!.options as QueueOptions)
}

test.for([
  ['verifier', { tolerance: 1 }, 'verifier.tolerance is unset here and 1 there'],
  ['verifier', { rules: [{ test: () => true }] }, 'verifier.rules.0.test differs'],
  ['verifier', { rules: {} }, 'verifier.rules is unset here and {} there'],
  ['sandbox', { memory: 64 }, 'sandbox.memory is unset here and 64 there'],
  ['reward', { timeout: 3 }, "the reward's timeout is unset here and 3 there"],
  ['queue', { revision: 2 }, 'revision is unset here and 2 there'],
] as const)('%s with %j is another queue', async ([id, options, difference]) => {
  const [ours, theirs] = [await identityWith(), await identityWith({ id, options })]
  expect(theirs.digest).not.toBe(ours.digest)
  expect(nearestDifference(ours, [theirs])).toBe(difference)
})

test('an inline function counts by its text', async () => {
  const [ours, theirs] = await Promise.all(
    [() => accepted(), () => rejected('no')].map((verify) =>
      identityWith(defineVerifier({ name: 'verifier', verify })),
    ),
  )
  expect(nearestDifference(ours!, [theirs!])).toBe('the code of verifier differs')
})

test("secrets, a machine's own options and the rest of the run leave the queue the same", async () => {
  const other = await identityWith(
    { id: 'verifier', options: { apiKey: 'hush', workers: 64 } },
    { id: 'queue', options: { url: 'redis://:hush@cache', deadline: 5 } },
    { id: 'run', options: { steps: 3 } },
  )
  expect(other).toEqual(await identityWith())
})
