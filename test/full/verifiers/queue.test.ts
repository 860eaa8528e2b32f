import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { filesBelow } from '../../../scripts/workspace.js'
import { rlvr } from '../../support/cli.js'
import {
  journalOf,
  queueProject,
  startRedis,
  startTrainer,
  startWorker,
  surviveFaults,
  until,
} from '../../support/queue.js'
import { scratch } from '../../support/scratch.js'
import { outcomeOf, tinyProject, tinyRun } from '../../support/tiny-run.js'

test.for([true, false])('10,000 verifications each count once through faults (persistence: %s)', async (keep, t) => {
  const started = performance.now()
  const { runs } = await surviveFaults(t, 10_000, keep)
  console.log(`Persistence ${keep}: ${runs} runs in ${((performance.now() - started) / 1000).toFixed(1)} s`)
})

test('a run through a queue equals the local run, resumes, and stores no password', async (t) => {
  const { url } = await startRedis(t)
  const [local, queued] = [tinyProject(scratch()), tinyProject(scratch(), ['@rlvr/plugin-queue'])]
  const set = ['--set', `queue.url=${url}`]
  const worker = await startWorker(queued, set)
  const train = (...args: string[]) => rlvr(['train', '--out', 'run', ...set, ...args], { cwd: queued })
  await tinyRun(local, { out: 'run', steps: 2 })
  const first = await train('--steps', '1')
  const second = await train('--steps', '2', '--resume', '--set', 'queue.maxJobs=2')
  expect([first.code, second.code]).toEqual([0, 0])
  const [ours, theirs] = [queued, local].map((folder) => outcomeOf(join(folder, 'run')))
  expect([ours!.rollouts, ours!.adapter]).toEqual([theirs!.rollouts, theirs!.adapter])

  worker.child.kill('SIGINT')
  const { stdout, stderr, lines } = await worker.ended
  expect(lines().at(-1).verdicts).toBeGreaterThan(0)
  const files = filesBelow(join(queued, 'run')).map((file) => readFileSync(join(queued, 'run', file), 'latin1'))
  expect([...files, first.stdout, first.stderr, second.stderr, stdout, stderr].join()).not.toContain('w0rd')
})

test('a job that keeps killing workers is given up, and those beside it are not', async (t) => {
  const redis = await startRedis(t)
  const folder = queueProject(redis.url, { wait: 120 })
  const { grade } = await startTrainer(folder)
  const fields = { gate: join(folder, 'gate') }
  const verdicts = Promise.all(['2', 'crash', '3', '1+1'].map((answer, at) => grade(`t${at}`, answer, { fields })))
  let worker = await startWorker(folder, ['--concurrency', '4'])
  await until(() => journalOf(folder).length === 4)
  writeFileSync(fields.gate, '')
  let deaths = 0
  while (await Promise.race([verdicts.then(() => false), worker.ended])) {
    deaths++
    worker = await startWorker(folder, ['--concurrency', '4'])
  }
  expect(deaths).toBe(3)
  expect(await verdicts).toMatchObject([
    { verdict: 'accepted' },
    {
      verdict: 'unscorable',
      reason: expect.stringContaining('a worker was lost each time that it ran this job (3 in all)'),
    },
    { verdict: 'rejected' },
    { verdict: 'accepted' },
  ])
})
