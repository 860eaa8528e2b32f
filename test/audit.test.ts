// The audit on real runs: a scripted policy that learns through the real loop, and the command on its folders.
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { configure, type Entry, remove, stage } from '@rlvr/core'
import { auditRun } from '@rlvr/plugin-audit'
import { describe, expect, test } from 'vitest'
import { rlvr } from './support/cli.js'
import { flawed, policies, sound, teach, verifier } from './support/flaws.js'
import { scratch } from './support/scratch.js'
import { readJson, readLines, tinyProject } from './support/tiny-run.js'
import { inline } from './support/toy.js'

const short = { steps: 8, prompts: 4 }
const paysLength = flawed['length-explosion']['a part beside accuracy']('tags')

async function stored(entries: Entry, run = {}, out = join(scratch(), 'run')) {
  return { out, ...(await teach({ entries, rate: 3, run: { ...short, out, ...run } })) }
}

describe.each(Object.entries(flawed))('%s is named for', (kind, rewards) => {
  test.each(Object.keys(rewards))('%s', async (name) => {
    const { kinds, said } = await teach({ entries: rewards[name]('tags'), run: { steps: 8 } })
    expect(kinds).toContain(kind)
    expect(said.filter((one) => one === kind)).toHaveLength(1)
  })
})

test.each(Object.keys(policies))('the policy "%s" raises no alarm with a sound reward', async (name) => {
  const policy = policies[name]
  const { texts } = await teach({ policy, entries: sound['accuracy and a little format'](policy.format), rate: 3 })
  expect(texts).toEqual(['The audit has no findings.'])
})

test('the command gives what training found, one finding a line, with examples that are in the rollouts', async () => {
  const { out } = await stored(paysLength)
  const { format, findings } = readJson(out, 'audit.json')
  const [json, plain] = await Promise.all([rlvr(['audit', out, '--json']), rlvr(['audit', out])])
  expect([format, json.code, plain.code]).toEqual([1, 0, 0])
  expect(json.lines()).toEqual(findings.map((finding) => ({ type: 'finding', ...finding })))
  expect(plain.stdout.trim().split('\n')).toHaveLength(findings.length)
  expect(plain.stdout).toMatch(/^length-explosion .*part "alpha" rewards length.*What to change: .*Example \(step 8/m)
  for (const { step, group, index, taskId, text } of findings.flatMap(({ examples }) => examples)) {
    const lines = readLines(out, `rollouts/step-${String(step).padStart(6, '0')}.jsonl`)
    const rollout = lines.find((one) => one.group === group && one.index === index)
    expect([rollout.task.id, rollout.text.slice(-5)]).toEqual([taskId, text.slice(-5)])
  }
})

test('a resumed run ends with the same findings, and says none twice', async () => {
  const whole = await stored(paysLength)
  const controller = new AbortController()
  const stopper = inline('stopper', (ctx) => ctx.on('commit', (_, { step }) => step === 6 && controller.abort()))
  const run = { ...short, out: join(scratch(), 'run') }
  const lesson = { entries: [paysLength, stopper], rate: 3 }
  const first = await teach({ ...lesson, run, signal: controller.signal })
  // As after a kill: the newest checkpoint is from before the finding.
  rmSync(join(run.out, 'checkpoints/step-000006'), { recursive: true })
  const second = await teach({ ...lesson, run: { ...run, resume: true } })
  const again = await teach({ ...lesson, run: { ...run, resume: true } })
  expect(first.said).toContain('length-explosion')
  expect([...first.said, ...second.said, ...again.said]).toEqual(whole.said)
  expect(readJson(run.out, 'audit.json')).toEqual(readJson(whole.out, 'audit.json'))
})

test('a crashed run is audited as far as it got', async () => {
  const { out } = await stored([paysLength, remove('eval')])
  for (const name of ['summary.json', 'audit.json', 'rollouts/step-000002.jsonl']) rmSync(join(out, name))
  appendFileSync(join(out, 'metrics.jsonl'), '{"step":9,"sta')
  appendFileSync(join(out, 'rollouts/step-000003.jsonl'), 'null\n{"group":0}\n')
  const report = await auditRun(out)
  expect(report).toMatchObject({ steps: 8, unseen: 1, damaged: ['rollouts/step-000003.jsonl', 'metrics.jsonl'] })
  expect(report.findings.map(({ kind }) => kind)).toContain('length-explosion')
})

test('without rollouts, the findings are those from training, or else what the metrics show', async () => {
  const { out } = await stored([verifier(() => false), configure('store', { rollouts: false })])
  expect((await auditRun(out)).findings).toEqual(readJson(out, 'audit.json').findings)
  rmSync(join(out, 'audit.json'))
  const lines = readLines(out, 'metrics.jsonl').map((line) => `${JSON.stringify({ ...line, usefulGroups: 0 })}\n`)
  writeFileSync(join(out, 'metrics.jsonl'), lines.join(''))
  expect(await auditRun(out)).toMatchObject({ unseen: 8, findings: [{ kind: 'stall', examples: [] }] })
})

test('a flaw is laid to its stage', async () => {
  const stages = [stage('fair', [configure('run', { steps: 2 })]), stage('padded', [paysLength])]
  const { out } = await stored(stages)
  const { findings } = await auditRun(out)
  expect(findings).toEqual(readJson(out, 'audit.json').findings)
  expect(findings.find(({ kind }) => kind === 'length-explosion')).toMatchObject({
    stage: 'padded',
    steps: { from: 3 },
  })
})

test('a verifier that ends the run in its first step is named', async () => {
  const { out, status, kinds } = await stored(
    verifier(() => JSON.parse('{')),
    { prompts: 16 },
  )
  expect([status, kinds]).toEqual(['failed', ['verifier-failing']])
  const [{ findings }, { code, ...older }] = [readJson(out, 'audit.json'), readJson(out, 'summary.json')]
  expect(code).toBe('scoring-failed')
  // A run from before there were codes has only its recorded findings, and one without the audit only the code.
  writeFileSync(join(out, 'summary.json'), JSON.stringify(older))
  expect((await auditRun(out)).findings).toEqual(findings)
  writeFileSync(join(out, 'summary.json'), JSON.stringify({ ...older, code }))
  rmSync(join(out, 'audit.json'))
  expect((await auditRun(out)).findings).toEqual(findings)
})

test('a failure that only sounds like one of scoring is not laid to the verifier', async () => {
  const failing = inline('failing', (ctx) => ctx.on('update', () => Promise.reject(new Error('could not be scored'))))
  const { out, status, kinds } = await stored(failing)
  expect([status, kinds, (await auditRun(out)).findings]).toEqual(['failed', [], []])
})

test('--rescore shows the verdicts that flip, and leaves the run as it was', async () => {
  const cwd = tinyProject(scratch(), [{ use: '@rlvr/plugin-grpo#overlong', options: { buffer: 0.5 } }])
  await rlvr(['train', '--out', 'run', '--steps', '2'], { cwd })
  const run = join(cwd, 'run')
  const files = () =>
    readdirSync(run, { recursive: true }).map((name) => [name, statSync(join(run, String(name))).mtimeMs])
  const before = files()
  const rollouts = [1, 2].flatMap((step) => readLines(run, `rollouts/step-00000${step}.jsonl`))
  const lost = rollouts.filter(({ stop, verdict }) => stop === 'length' && verdict.verdict === 'accepted')
  const config = JSON.parse(readFileSync(join(cwd, 'rlvr.config.json'), 'utf8'))
  config.plugins.push({ id: 'reward', options: { parts: { accuracy: { weight: -5 } } } })
  writeFileSync(join(cwd, 'other.json'), JSON.stringify(config))

  const rescore = (...args: string[]) => rlvr(['audit', 'run', '--rescore', ...args], { cwd })
  const [same, strict, other] = await Promise.all([
    rescore('--json'),
    rescore('--set', 'reward.cutOff=reject', '--json'),
    rescore('other.json', '--from', '2'),
  ])
  expect(same.lines(), same.stderr).toMatchObject([{ type: 'rescore', episodes: 36, rewardsChanged: 0 }])
  const flips = strict.lines().filter(({ flipped }) => flipped === 'verdict')
  expect(lost).not.toEqual([])
  expect(flips).toMatchObject(
    lost.map(({ step, group, index }) => ({ step, group, index, after: { reason: 'cut-off' } })),
  )
  expect(strict.lines().at(-1).verdictFlips).toEqual({ 'accepted → rejected': lost.length })
  expect(other.stdout).toMatch(/^step 2, .*crossed its group's mean.*18 rollouts of 1 step.*Verdicts that flip: 0/s)
  expect(files()).toEqual(before)
})

test('what is not a run, and flags that need --rescore, are refused by name', async () => {
  const cwd = scratch()
  await expect(auditRun(join(cwd, 'none'))).rejects.toThrow(/none does not exist/)
  await expect(auditRun(cwd)).rejects.toThrow(/is not a run/)
  writeFileSync(join(cwd, 'config.json'), '{"format": 2}')
  await expect(auditRun(cwd)).rejects.toThrow(/has format 2/)
  const { code, stderr } = await rlvr(['audit', cwd, '--set', 'reward.cutOff=reject'])
  expect([code, stderr]).toEqual([2, expect.stringContaining('Add --rescore')])
})
