// However a run is cut short, resuming it gives what an unbroken run gives.
import { appendFileSync, cpSync, mkdtempSync, readdirSync, rmSync, truncateSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { rlvr } from './support/cli.js'
import { afterStep, cutShort, stepsIn, whileLoading, whileSaving } from './support/kills.js'
import { scratch } from './support/scratch.js'
import { outcomeOf, readJson, readLines, tinyProject, tinyRun } from './support/tiny-run.js'

const shared = [
  { id: 'eval', options: { every: 2 } },
  { id: 'loss', options: { kl: 0.05 } },
]
const cwd = mkdtempSync(join(tmpdir(), 'rlvr-test-'))
let unbroken: ReturnType<typeof outcomeOf>
let count = 0
const fresh = () => join(cwd, `run-${count++}`)
const checkpointsOf = (out: string) => readdirSync(join(out, 'checkpoints')).filter((name) => name !== 'best.json')

function copy(): string {
  const out = fresh()
  cpSync(join(cwd, 'unbroken'), out, { recursive: true })
  return out
}

async function expectExactResume(out: string, request = {}) {
  const resumed = await tinyRun(cwd, { out, resume: true, ...request })
  expect(resumed, resumed.reason).toMatchObject({ status: 'finished', steps: 6 })
  expect(outcomeOf(out)).toEqual(unbroken)
  expect(readJson(out, 'checkpoints/best.json')).toEqual(readJson(cwd, 'unbroken/checkpoints/best.json'))
  return resumed
}

beforeAll(async () => {
  await tinyRun(tinyProject(cwd, shared), { out: 'unbroken' })
  unbroken = outcomeOf(join(cwd, 'unbroken'))
  expect(unbroken.metrics.filter(({ gradNorm }) => gradNorm > 0)).toHaveLength(6)
})
afterAll(() => rmSync(cwd, { recursive: true }))

/** Presses Ctrl-C when the run first reports progress on `label` with `step` steps done. */
const during = (label: string, step: number) => (ctx, interrupt) => {
  ctx.host.reporter.progress = (progress) => progress.label.includes(label) && ctx.position.step === step && interrupt()
}

describe('Ctrl-C', () => {
  test.each([
    ['in the first test', during('test', 0), 0],
    ['while sampling', during('sampling', 3), 3],
    ['before an update', (ctx, interrupt) => ctx.on('advantages', (_, at) => void (at.step === 2 && interrupt())), 2],
    ['after an update', (ctx, interrupt) => ctx.on('update', (_, at) => void (at.step === 2 && interrupt())), 3],
    ['in a validation', during('validation', 4), 4],
    ['in the last validation', during('validation', 6), 6],
    ['in the last test', during('test', 6), 6],
  ])('%s loses no finished step', async (_, probe, steps) => {
    const out = fresh()
    expect(await tinyRun(cwd, { out }, probe)).toMatchObject({ status: 'interrupted', steps })
    expect(readJson(out, 'summary.json')).toMatchObject({
      status: 'interrupted',
      steps,
      eval: { after: { strict: null } },
    })
    const { said } = await expectExactResume(out)
    expect(said).toContain(steps > 0 ? `Resuming from the checkpoint of step ${steps}` : 'starts from the beginning')
  })

  test('between and inside stages', async () => {
    const project = tinyProject(scratch(), [
      ...shared,
      { stage: 'first', plugins: [{ id: 'run', options: { steps: 2 } }] },
      { stage: 'second', plugins: [{ id: 'run', options: { steps: 3, groupSize: 4 } }] },
    ])
    await tinyRun(project, { out: 'whole' })
    for (const probe of [during('test', 2), during('sampling', 2), during('sampling', 3)]) {
      expect(await tinyRun(project, { out: 'cut', resume: true }, probe)).toMatchObject({ status: 'interrupted' })
    }
    await tinyRun(project, { out: 'cut', resume: true })
    const whole = outcomeOf(join(project, 'whole'))
    expect(outcomeOf(join(project, 'cut'))).toEqual(whole)
    expect(whole.summary.eval.before.step).toBe(0)
    expect(whole.summary.eval.stages).toMatchObject([
      { stage: 'first', step: 2 },
      { stage: 'second', step: 5 },
    ])
  })
})

test('signals to the command: kills while loading and saving, then Ctrl-C, then a resume from elsewhere', async () => {
  const [project, out] = [
    tinyProject(scratch(), [
      ...shared,
      { id: 'run', options: { steps: 16 } },
      { id: 'checkpoint', options: { every: 1 } },
    ]),
    'run',
  ]
  expect(await cutShort(project, out, whileLoading)).toMatchObject({ signal: 'SIGKILL' })
  expect(await cutShort(project, out, whileSaving(2))).toMatchObject({ signal: 'SIGKILL' })
  const stopped = await cutShort(project, out, afterStep(stepsIn(join(project, out)) + 1), 0, 'SIGINT')
  const { steps } = readJson(project, out, 'summary.json')
  expect(stopped).toMatchObject({ code: 1, stderr: expect.stringContaining(`Step ${steps} is saved`) })

  const resumed = await rlvr(['train', '--resume', '--out', join(project, out)], { cwd: scratch() })
  expect(resumed.code, resumed.stderr).toBe(0)
  await tinyRun(project, { out: 'whole' })
  expect(outcomeOf(join(project, out))).toEqual(outcomeOf(join(project, 'whole')))
})

describe('a failure', () => {
  const failAt = (hook, step) => (ctx) =>
    ctx.on(hook, () => {
      if (ctx.position.step === step) throw new Error('broken')
    })

  test.each([
    ['before the update saves the last step', 'reward', true],
    ['after the update saves nothing that mixes two steps', 'update', false],
  ])('%s', async (_, hook, isSaved) => {
    const out = fresh()
    expect(await tinyRun(cwd, { out }, failAt(hook, 3))).toMatchObject({ status: 'thrown' })
    expect(readJson(out, 'summary.json')).toMatchObject({ status: 'failed', reason: expect.stringContaining('broken') })
    expect(checkpointsOf(out).includes('step-000003')).toBe(isSaved)
    await expectExactResume(out)
  })

  test('of repeated non-finite updates leaves the last good weights', async () => {
    const out = fresh()
    const poison = (ctx) =>
      ctx.on('advantages', (groups, { step }) => {
        if (step >= 3) for (const { episodes } of groups) episodes[0].advantage = Number.NaN
      })
    const { reason } = await tinyRun(cwd, { out, set: ['run.maxSkipped=1'] }, poison)
    expect(reason).toContain('not finite')
    expect(checkpointsOf(out)).toContain('step-000003')
    await expectExactResume(out)
  })

  test('to find room for a checkpoint keeps the one before, and says so', async () => {
    const out = fresh()
    const fullDisk = {
      name: 'full-disk',
      kernel: '^1.0.0',
      requires: ['learner'],
      setup(ctx) {
        const learner = ctx.get('learner')
        const { save } = learner
        learner.save = async (...args) => {
          await save(...args)
          if (ctx.position.step > 2) throw new Error('ENOSPC: no space left on device, write')
        }
      },
    }
    const set = ['checkpoint.every=1', 'checkpoint.keep=1']
    const { said } = await tinyRun(cwd, { out, set, extra: [fullDisk] }, during('sampling', 5))
    expect(said).toContain(
      'Step 4 was not saved: the disk is full. A resume would fall back to the checkpoint of step 2.',
    )
    expect(checkpointsOf(out)).toEqual(['step-000002'])
    await expectExactResume(out, { set: ['store.allowChanges=["full-disk"]'] })
  })
})

describe('a finished run', () => {
  const damage = (out, name) => truncateSync(join(out, 'checkpoints', name, 'learner/0.mean.safetensors'), 99)

  test('keeps its last checkpoint, and the best by validation', () => {
    const out = join(cwd, 'unbroken')
    const scores = [2, 4, 6].map((step) => readJson(out, `evaluations/step-00000${step}-during-validation.json`).strict)
    const best = readJson(out, 'checkpoints/best.json')
    expect(best).toMatchObject({ step: 2 + 2 * scores.indexOf(Math.max(...scores)), score: Math.max(...scores) })
    expect(checkpointsOf(out)).toEqual([...new Set([best.checkpoint, 'step-000006'])])
  })

  test('stays as it is on resume', async () => {
    const out = copy()
    await expectExactResume(out)
    expect(readJson(out, 'summary.json')).toEqual(readJson(cwd, 'unbroken/summary.json'))
  })

  test('goes on when --steps is raised', async () => {
    const out = fresh()
    await tinyRun(cwd, { out, steps: 4 })
    await tinyRun(cwd, { out, resume: true })
    expect({ ...outcomeOf(out), evaluations: [] }).toEqual({ ...unbroken, evaluations: [] })
  })

  test('that was told to keep two falls back from a damaged newest checkpoint, and says so', async () => {
    const out = fresh()
    await tinyRun(cwd, { out, set: ['checkpoint.keep=2'] })
    damage(out, 'step-000006')
    const { said } = await expectExactResume(out)
    expect(said).toMatch(/step-000006 is damaged \(learner.*checksum\)\. Falling back to the checkpoint of step/)
  })

  test.each([
    ['another seed', { seed: 5 }, () => {}, 'run.seed was 0, and is now 5'],
    ['fewer steps', { steps: 2 }, () => {}, 'already made 6 steps'],
    ['no intact checkpoint', {}, (out) => damage(out, 'step-000006'), 'no checkpoint is intact'],
    ['no checkpoints', {}, (out) => rmSync(join(out, 'checkpoints'), { recursive: true }), 'no checkpoint to resume'],
  ])('is untouched by a resume with %s', async (_, request, harm, message) => {
    const out = copy()
    harm(out)
    expect((await tinyRun(cwd, { out, resume: true, ...request })).reason).toContain(message)
    expect(outcomeOf(out)).toEqual(unbroken)
    expect(readJson(out, 'config.json')).toEqual(readJson(cwd, 'unbroken/config.json'))
  })

  test('is not resumed on edited data', async () => {
    const [project, out] = [tinyProject(scratch(), shared), copy()]
    appendFileSync(join(project, 'tasks.jsonl'), '{"prompt": "Say more.", "reference": "a", "domain": "odd"}\n')
    expect((await tinyRun(project, { out, resume: true })).reason).toContain('data.path has different contents')
    expect(readLines(out, 'metrics.jsonl')).toHaveLength(6)
  })
})
