// Evaluation of a real, tiny model: in a run, and as a command.
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { rlvr } from './support/cli.js'
import { scratch } from './support/scratch.js'
import { readJson, tinyProject, tinyRun } from './support/tiny-run.js'

const cwd = mkdtempSync(join(tmpdir(), 'rlvr-test-'))
const run = join(cwd, 'run')
const stored = (name: string, out = run) => readJson(out, 'evaluations', `${name}.json`)
const texts = ({ replies }) => replies.map(({ text }) => text)

beforeAll(async () => {
  const { code, stderr } = await rlvr(['train', '--out', 'run', '--set', 'eval.every=4'], { cwd: tinyProject(cwd) })
  expect(code, stderr).toBe(0)
})
afterAll(() => rmSync(cwd, { recursive: true }))

async function evaluate(...args: string[]) {
  const { code, stderr, lines } = await rlvr(['eval', ...args, '--json'], { cwd: scratch() })
  expect(code, stderr).toBe(0)
  return lines()
}

describe('in a run', () => {
  test('the test comes before and after, and the schedule sees validation tasks only', () => {
    expect(readdirSync(join(run, 'evaluations')).map((name) => name.slice(10, -5))).toEqual([
      '0-before-test',
      '0-during-validation',
      '4-during-validation',
      '6-after-test',
      '6-during-validation',
    ])
    const ids = (name) => stored(name).replies.map(({ task }) => task.id)
    expect(ids('step-000006-after-test')).toEqual(ids('step-000000-before-test'))
    expect(new Set([...ids('step-000006-after-test'), ...ids('step-000004-during-validation')]).size).toBe(24)
  })

  test('figures follow from the saved replies', () => {
    const { replies, strict, lenient, constant, domains } = stored('step-000006-after-test')
    const share = (isCounted, some = replies) => some.filter(isCounted).length / some.length
    expect([strict, lenient]).toEqual([share((reply) => reply.strict), share((reply) => reply.lenient)])
    expect(constant).toEqual({ answer: 'a', score: share(({ task }) => task.reference === 'a') })
    const odd = replies.filter(({ task }) => task.domain === 'odd')
    expect(domains.odd).toMatchObject({ n: odd.length, lenient: share((reply) => reply.lenient, odd) })
  })

  test.each([
    ['a target', ['eval.stop.target=0.01', 'eval.metric=lenient'], 1, 'target'],
    ['a plateau', ['eval.stop.patience=2', 'eval.stop.minGain=1'], 2, 'not risen'],
    ['a time budget', ['eval.stop.minutes=1e-9'], 1, 'time budget'],
  ])('%s ends the run, until the limit is lifted', async (_, limits, steps, why) => {
    const [out, set] = [join(scratch(), 'run'), ['eval.every=1', ...limits]]
    const stopped = { status: 'finished', steps, reason: expect.stringContaining(why) }
    expect(await tinyRun(cwd, { out, set })).toMatchObject(stopped)
    expect(readJson(out, 'summary.json')).toMatchObject({ ...stopped, eval: { after: { n: 12 } } })
    expect(await tinyRun(cwd, { out, set, resume: true })).toMatchObject(stopped)
    const lifted = set.filter((one) => !one.includes('.stop.'))
    expect(await tinyRun(cwd, { out, set: lifted, resume: true, steps: 3 })).toMatchObject({
      steps: 3,
      reason: undefined,
    })
  })

  const instead = (id, kind, service) => ({
    id,
    use: { name: `own-${id}`, kernel: '^1.0.0', provides: [kind], setup: (ctx) => ctx.provide(kind, service) },
  })
  const noSplits = { take: () => [{ id: 'a', prompt: 'Say.', reference: 'a' }], heldOut: () => [] }
  const noVerifier = [
    { id: 'verifier', remove: true },
    instead('reward', 'reward', { score: ({ episodes }) => episodes.map(() => null) }),
  ]

  test.each([
    ['held-out tasks', [instead('data', 'dataset', noSplits)], 0],
    ['a verifier', noVerifier, 12],
  ])('without %s, accuracies are null', async (_, extra, n) => {
    const out = join(scratch(), 'run')
    expect(await tinyRun(cwd, { out, extra, steps: 1, set: ['eval.every=1'] })).toMatchObject({ status: 'finished' })
    const nulls = { n, strict: null, lenient: null }
    expect(readJson(out, 'summary.json').eval).toMatchObject({ before: nulls, after: nulls })
  })

  test('a supervised stage is tested on what the model writes, not on its demonstrations', async () => {
    const out = join(scratch(), 'run')
    const reset = () => ({ promptIds: [5], demonstrate: () => [2], step: () => ({ done: true }) })
    await tinyRun(cwd, { out, steps: 0, extra: [instead('environment', 'environment', { reset })] })
    expect(stored('step-000000-before-test', out).metrics.length).toBeGreaterThan(2)
  })
})

describe('rlvr eval', () => {
  test('repeats the replies of a run, its best checkpoint and its base model, from any folder', async () => {
    const [[last], [base], [best]] = await Promise.all([
      evaluate(run),
      evaluate(join(cwd, 'rlvr.config.json')),
      evaluate(run, '--checkpoint', 'best', '--split', 'validation'),
    ])
    expect(texts(readJson(last.file))).toEqual(texts(stored('step-000006-after-test')))
    expect(texts(readJson(base.file))).toEqual(texts(stored('step-000000-before-test')))
    expect(texts(readJson(base.file))).not.toEqual(texts(readJson(last.file)))
    const { checkpoint } = readJson(run, 'checkpoints/best.json')
    expect(texts(readJson(best.file))).toEqual(texts(stored(`${checkpoint}-during-validation`)))
  })

  test('gives pass@k and maj@k for an adapter that has left its run', async () => {
    const adapter = join(scratch(), 'adapter')
    cpSync(join(run, 'adapter'), adapter, { recursive: true })
    const flags = ['--samples', '4', '--k', '1,4', '--tasks', '5']
    const { code, stderr, lines } = await rlvr(['eval', adapter, ...flags, '--json'], { cwd })
    expect(code, stderr).toBe(0)
    const [{ n, strict, metrics, file }] = lines()
    expect([n, readJson(file).replies.length]).toEqual([5, 20])
    expect(metrics['pass@1']).toBeCloseTo(strict)
    expect(metrics['pass@4']).toBeGreaterThanOrEqual(Math.max(strict, metrics['maj@4']))
  })

  test('takes all of a file that --data names, from the working folder', async () => {
    const elsewhere = scratch()
    const rows = Array.from({ length: 30 }, (_, at) => `Spell ${at}.,a\n`)
    writeFileSync(join(elsewhere, 'new.csv'), `prompt,reference\n${rows.join('')}`)
    const { stdout, stderr } = await rlvr(['eval', run, '--data', 'new.csv'], { cwd: elsewhere })
    expect(stdout, stderr).toMatch(/30 tasks.*accuracy +[\d.]+% \([\d.]+ to [\d.]+\).*"a", scores 100.0%/s)
  })

  test('uses the options that a run had, though its config has been edited since', async () => {
    const project = tinyProject(scratch())
    await rlvr(['train', '--out', 'run', '--steps', '0'], { cwd: project })
    tinyProject(project, [
      { id: 'environment', options: { prefill: 'Well' } },
      { id: 'data', options: { path: 'other.jsonl', splitSeed: 3 } },
    ])
    const [{ file }] = await evaluate(join(project, 'run'), '--set', 'eval.tasks=5')
    expect(texts(readJson(file))).toEqual(texts(stored('step-000000-before-test')).slice(0, 5))
  })

  test('takes only the test rows of the file that the run trained on', async () => {
    const [{ file }] = await evaluate(run, '--data', join(run, '../tasks.jsonl'))
    expect(texts(readJson(file))).toEqual(texts(stored('step-000006-after-test')))
  })

  test('compares two, paired by task', async () => {
    const lines = await evaluate(join(run, 'evaluations/step-000000-before-test.json'), run)
    const { strictGain, strictGainLow } = stored('step-000006-after-test').metrics
    expect(lines.at(-1)).toMatchObject({ type: 'comparison', n: 12, strict: { value: strictGain, low: strictGainLow } })
  })

  test('compares each of several with the first', async () => {
    const before = join(run, 'evaluations/step-000000-before-test.json')
    const lines = await evaluate(before, run, before, run)
    expect(lines.map(({ type }) => type)).toEqual([...Array(4).fill('evaluation'), ...Array(3).fill('comparison')])
    const gain = stored('step-000006-after-test').metrics.strictGain
    expect(lines.slice(4).map(({ targets, strict }) => [...targets, strict.value])).toEqual([
      [before, run, gain],
      [before, before, 0],
      [before, run, gain],
    ])
    expect((await rlvr(['eval', before, run, run], { cwd })).stdout).toMatch(/B − A.*and C is .*C − A/s)
  })

  test.each([
    [['--samples', '2', '--k', '3'], 'Raise "samples"'],
    [['--tasks', 'many'], 'option "tasks"'],
    [['--checkpoint', '5'], '--checkpoint can be: base, best, '],
    [['--out', 'tasks.jsonl'], 'never overwritten'],
  ])('refuses %j', async (flags, message) => {
    expect(await rlvr(['eval', 'run', ...flags], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    })
  })
})
