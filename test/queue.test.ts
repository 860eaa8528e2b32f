// What a user does with a queue. The faults are in queue-faults.test.ts.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { rlvr } from './support/cli.js'
import { needSandbox } from './support/needs.js'
import { journalOf, queueProject, startRedis, startTrainer, startWorker, sums, until } from './support/queue.js'
import { scratch } from './support/scratch.js'

const CONFIG = `
import { accepted, defineConfig, defineVerifier, rejected } from 'rlvr'

const inline = defineVerifier({
  name: 'inline',
  answerKind: 'reply',
  verify: ({ answer }): ReturnType<typeof accepted> =>
    answer === 'yes' ? accepted(process.env.MACHINE) : rejected('mismatch'),
})

export default defineConfig({
  plugins: [
    '@rlvr/plugin-extract',
    inline,
    { use: '@rlvr/plugin-verifier-math', id: 'math' },
    { use: '@rlvr/plugin-verifier-code', id: 'code' },
    { use: '@rlvr/plugin-reward#route', id: 'verifier', options: { domains: { math: 'math', code: 'code', inline: 'inline' } } },
    '@rlvr/plugin-queue',
    '@rlvr/plugin-reward',
  ],
})
`

test('built-in, sandboxed and inline verifiers run on a worker that has its own copy of the config', async (t) => {
  needSandbox(t)
  const { url } = await startRedis(t)
  const [here, there] = [scratch(), scratch()]
  writeFileSync(join(here, 'rlvr.config.ts'), CONFIG)
  writeFileSync(join(there, 'rlvr.config.ts'), CONFIG.replaceAll('\n', '\r\n'))
  const code = { domain: 'code', prompt: 'Write f.', test: 'assert f(2) == 4' }
  const rows = [
    { domain: 'math', prompt: 'Half?', reference: '1/2', response: 'It is \\boxed{0.5}' },
    { ...code, response: '```python\ndef f(x): return 2 * x\n```' },
    { ...code, response: '```python\ndef f(x): return x\n```' },
    { domain: 'inline', prompt: 'Well?', response: 'yes' },
  ]
  writeFileSync(join(here, 'rows.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'))

  const worker = await startWorker(there, ['--set', 'code.workers=1'], { REDIS_URL: url, MACHINE: 'there' })
  const args = ['verify', 'rlvr.config.ts', 'rows.jsonl', '--json', '--set', 'code.bubblewrap=/missing']
  const verdicts = (await rlvr(args, { cwd: here, env: { REDIS_URL: url } })).lines()
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(['accepted', 'accepted', 'rejected', 'accepted'])
  expect(verdicts[3].reason).toBe('there')

  worker.child.kill('SIGTERM')
  const { code: exit, lines } = await worker.ended
  expect([exit, lines().at(-1)]).toEqual([0, { type: 'stopped', verdicts: 4 }])
})

test('a worker whose copy of an imported file is out of date gets no jobs', async (t) => {
  const { url } = await startRedis(t)
  const [here, there] = ['yes', 'no'].map((word) => {
    const folder = queueProject(url, {}, [
      { id: 'verifier', remove: true },
      { use: './mine.mjs', id: 'verifier' },
    ])
    writeFileSync(join(folder, 'word.mjs'), `export const word = '${word}'`)
    writeFileSync(
      join(folder, 'mine.mjs'),
      `import { accepted, defineVerifier } from 'rlvr'
      import { word } from './word.mjs'
      export default defineVerifier({ name: 'mine', bounded: true, verify: () => accepted(word) })`,
    )
    return folder
  })
  await startWorker(there!)
  const hasty = await startTrainer(here!, ['queue.wait=0.1'])
  await until(async () => (await hasty.grade('a', 'yes')).reason.includes('the code of verifier differs'))
  await startWorker(here!)
  expect((await (await startTrainer(here!)).grade('a', 'yes')).reason).toBe('yes')
})

test('a worker on which the verifier is unavailable hands its jobs on, while any other has not tried', async (t) => {
  const folder = queueProject((await startRedis(t)).url)
  await startWorker(folder, [], { SUMS_BROKEN: '1' })
  const { grade } = await startTrainer(folder)
  expect(await grade('alone', '2')).toMatchObject({ verdict: 'unscorable', reason: 'no-abacus' })
  await startWorker(folder, ['--concurrency', '1'])
  const verdicts = await Promise.all(Array.from({ length: 20 }, (_, at) => grade(`t${at}`, '2')))
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(Array(20).fill('accepted'))
})

test('a reply that breaks the verifier is judged as it is locally, and the worker lives on', async (t) => {
  const { url } = await startRedis(t)
  const folder = queueProject(url, {}, [{ id: 'verifier', options: { bounded: false } }])
  await startWorker(folder, ['--concurrency', '1'])
  const { grade } = await startTrainer(folder)
  expect(await grade('a', 'crash')).toMatchObject({ verdict: 'rejected', details: { failure: 'crash' } })
  expect(await grade('b', 'throw')).toMatchObject({ verdict: 'rejected', reason: 'cannot add that' })
  expect(await grade('c', 'throw', { reference: 'throw' })).toMatchObject({ verdict: 'unscorable' })
  expect(await grade('d', '1+1')).toMatchObject({ verdict: 'accepted' })
})

test("a queue beside a verifier that needs a worker process is not held to the reward's timeout", async (t) => {
  const { url } = await startRedis(t)
  const folder = queueProject(url, { wait: 0.5 }, [
    { use: sums, id: 'other', options: { bounded: false, journal: join(scratch(), 'journal') } },
    { use: '@rlvr/plugin-reward#route', options: { domains: { near: 'other' }, fallback: 'queue' } },
    { id: 'reward', options: { timeout: 0.001 } },
  ])
  const { grade } = await startTrainer(folder)
  expect(await grade('a', '1+1')).toMatchObject({ verdict: 'unscorable', details: { in: 'queue' } })
  const patient = await startTrainer(folder, ['reward.timeout=120'])
  expect(await patient.grade('b', 'crash', { domain: 'near' })).toMatchObject({ verdict: 'rejected' })
})

test('Redis holds only so many jobs, only for so long, and a stopped worker hands its own back', async (t) => {
  const redis = await startRedis(t)
  const folder = queueProject(redis.url, { maxJobs: 5, maxSize: 1, lease: 600, retries: 0 })
  const first = await startWorker(folder, ['--concurrency', '2'])
  const { grade, interrupt } = await startTrainer(folder)
  const held = (name: string, size: number) => ({ prompt: 'x'.repeat(size), fields: { gate: join(folder, name) } })

  const small = Array.from({ length: 20 }, (_, at) => grade(`small${at}`, '2', held('gate', 10)))
  await until(() => journalOf(folder).length === 2)
  expect(redis.jobs()).toHaveLength(5)
  await until(() => redis.ask('keys', '*').every((key) => redis.ask('ttl', key)[0] !== '-1'))
  first.child.kill('SIGTERM')
  expect((await first.ended).code).toBe(0)
  writeFileSync(join(folder, 'gate'), '')
  await startWorker(folder, ['--concurrency', '8'])
  expect((await Promise.all(small)).map(({ verdict }) => verdict)).toEqual(small.map(() => 'accepted'))
  await until(() => redis.jobs().length === 0)

  expect((await grade('huge', '2', held('gate', 1 << 20))).reason).toMatch(/over 1 MiB. Raise queue.maxSize/)
  const large = Promise.allSettled([1, 2, 3].map((at) => grade(`large${at}`, '2', held('shut', 400_000))))
  await until(() => journalOf(folder).filter(({ id }) => id.startsWith('large')).length === 2)
  expect(redis.jobs()).toHaveLength(2)
  interrupt()
  expect((await large).map(({ status }) => status)).toEqual(['rejected', 'rejected', 'rejected'])
})

test('a worker refuses a wrong config, and shows no password', async (t) => {
  const { url, port } = await startRedis(t)
  const folder = queueProject(url)
  const cases: [string[], RegExp][] = [
    [['--set', `queue.url=redis://:n0t-w0rd@127.0.0.1:${port}`], /refused the user or password/],
    [['r1-zero'], /The config has no queue/],
    [['--concurrency', 'many'], /--concurrency must be a whole number/],
  ]
  for (const [args, message] of cases) {
    const { code, stderr } = await rlvr(['worker', ...args], { cwd: folder })
    expect([code, stderr]).toEqual([2, expect.stringMatching(message)])
    expect(stderr).not.toContain('w0rd')
  }
})
