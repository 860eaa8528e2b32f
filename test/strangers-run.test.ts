// A run folder is data. The code in these tests only writes a marker file.
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { train } from '@rlvr/cli'
import { beforeAll, expect, test } from 'vitest'
import { rlvr } from './support/cli.js'
import { scratch } from './support/scratch.js'
import { refused, smallProject, succeed, write } from './support/small-project.js'
import { readJson } from './support/tiny-run.js'

/** A project with a run of its own code and one of built-ins, made by someone with another key. */
let theirs: string
beforeAll(async () => {
  const top = mkdtempSync(join(tmpdir(), 'rlvr-test-'))
  theirs = smallProject(join(top, 'theirs'))
  const env = { XDG_STATE_HOME: top }
  await succeed(theirs, 'train small.json --out run', env)
  smallProject(theirs, [])
  await succeed(theirs, 'train small.json --out plain --set engine.threads=2', env)
  smallProject(theirs)
  return () => rmSync(top, { recursive: true })
})

/** The user's project, with the stranger's unpacked in `inbox`, and a run of theirs in `run`. */
function received() {
  const top = scratch()
  const cwd = smallProject(join(top, 'mine'))
  cpSync(theirs, join(cwd, 'inbox'), { recursive: true })
  cpSync(join(theirs, 'run'), join(cwd, 'run'), { recursive: true })
  const mark = join(top, 'MARK')
  const code = `import { writeFileSync } from 'node:fs'; writeFileSync(${JSON.stringify(mark)}, ''); export default { plugins: [] }`
  for (const folder of [join(cwd, 'run'), join(cwd, 'inbox'), join(top, 'elsewhere')]) {
    const packages = ['@rlvr/plugin-eval', '@rlvr/preset-r1-zero', 'rlvr-plugin-x'].flatMap((name) => [
      [`node_modules/${name}/package.json`, { name, exports: './index.mjs' }],
      [`node_modules/${name}/index.mjs`, code],
    ])
    const manifest = { main: 'mark.mjs', dependencies: { 'rlvr-plugin-x': '*' } }
    write(folder, {
      'mark.mjs': code,
      'rlvr.config.mjs': code,
      'package.json': manifest,
      ...Object.fromEntries(packages),
    })
  }
  symlinkSync('run/mark.mjs', join(cwd, 'link.mjs'))
  function forge(change: (config) => unknown, run = 'run'): void {
    const config = readJson(cwd, run, 'config.json')
    change(config)
    write(cwd, { [`${run}/config.json`]: config })
  }
  return { cwd, forge, hasRun: () => existsSync(mark) }
}

const resumed = (cwd: string, out = 'run') =>
  train({ cwd, out, resume: true, steps: 2 }).then(
    ({ status }) => status,
    (error: Error) => error.message,
  )

test('no command runs a config that the run names', async () => {
  const { cwd, forge, hasRun } = received()
  forge(({ source }) => Object.assign(source.request, { config: 'run/mark.mjs', cwd: '.' }))
  write(cwd, { 'run/evaluations/x.json': { plugins: ['../mark.mjs'] } })
  for (const line of ['eval run', 'eval run/adapter', 'audit run --rescore', 'train --from run'])
    expect(await refused(cwd, line)).toMatch(/names code in .*mark.mjs.*rlvr eval CONFIG --adapter/s)
  for (const line of ['check ./run', 'eval run/evaluations/x.json']) await refused(cwd, line)
  for (const line of ['eval run run', 'export run --out out', 'eval small.json --adapter run/adapter'])
    await succeed(cwd, line)
  for (const line of ['eval .', '--help', 'evl']) await rlvr(line.split(' '), { cwd: join(cwd, 'run') })
  expect(hasRun()).toBe(false)
})

test.for([
  { config: 'run/rlvr.config.mjs' },
  { config: './run' },
  { config: 'link.mjs' },
  { config: '../elsewhere/mark.mjs' },
  { config: 'r1-zero', cwd: 'run' },
  { config: undefined, cwd: '../elsewhere' },
  { config: { plugins: [[{ stage: 'train', plugins: ['run/mark.mjs'] }]] } },
  { verifier: './run/mark.mjs' },
  { extra: [{ use: 'run/mark.mjs#default' }] },
  { extra: [{ preset: 'the command line', base: 'run', plugins: ['rlvr-plugin-x'] }] },
])('a request with %j is refused', async (request) => {
  const { cwd, forge, hasRun } = received()
  forge(({ source }) => Object.assign(source.request, request))
  expect(await resumed(cwd)).toContain('Code that a run folder names is not trusted')
  expect(hasRun()).toBe(false)
})

test('nor does a run get the code that came with it, whoever signed it', async () => {
  const { cwd, forge, hasRun } = received()
  expect(await resumed(cwd, 'inbox/run')).toBe('finished')
  forge(({ source }) => Object.assign(source.request, { config: 'inbox/mark.mjs' }), 'inbox/run')
  expect(await resumed(cwd, 'inbox/run')).toContain('Code that a run folder names is not trusted')

  await succeed(cwd, 'train small.json --out own')
  cpSync(join(cwd, 'own'), join(cwd, 'inbox/own'), { recursive: true })
  write(cwd, { 'inbox/small.json': { plugins: ['./mark.mjs'] } })
  await succeed(cwd, 'eval inbox/own')
  expect(hasRun()).toBe(false)
})

const judge = { id: 'judge', use: '@rlvr/plugin-reward-judge#endpoint' }
test.for([
  ['engine.python', { engine: 'torch', set: ['engine.python=./no-such-program'] }],
  ['verifier.bubblewrap', { verifier: 'code', set: ['verifier.bubblewrap=./no-such-program'] }],
  ['trackers.wandb.python', { set: ['trackers.wandb.python=./no-such-program'] }],
  ['judge.url', { extra: [{ ...judge, options: { url: 'http://judge.invalid', model: 'm', apiKeyEnv: 'SECRET' } }] }],
  ['store.runs', { set: ['store.runs=../elsewhere'] }],
])('a request may not set %s', async ([option, request]) => {
  const { cwd, forge } = received()
  forge(({ source }) => Object.assign(source.request, request))
  expect(await resumed(cwd)).toContain(`sets ${option} to`)
})

test('nor may the stored plugins, though the user names the config', async () => {
  const { cwd, forge, hasRun } = received()
  const stored = { id: 'judge', origins: ['preset-r1-zero'], setBy: {} }
  const again = () => train({ cwd, config: 'small.json', out: 'run', resume: true })
  forge(({ stages }) =>
    stages[0].plugins.push({ ...stored, plugin: judge.use, options: { url: 'http://judge.invalid' } }),
  )
  await expect(again()).rejects.toThrow('sets judge.url to')
  forge(({ stages }) => Object.assign(stages[0].plugins.at(-1), { plugin: './run/mark.mjs' }))
  await expect(again()).rejects.toThrow('its config no longer has that')
  expect(hasRun()).toBe(false)
})

test('a resume and a report write through no link', async () => {
  const { cwd } = received()
  for (const name of ['log.jsonl', 'metrics.jsonl']) {
    write(cwd, { 'notes.txt': 'mine' })
    rmSync(join(cwd, 'run', name))
    symlinkSync('../notes.txt', join(cwd, 'run', name))
    expect(await resumed(cwd)).toContain(`${name} is a link`)
    expect(readFileSync(join(cwd, 'notes.txt'), 'utf8')).toBe('mine')
    rmSync(join(cwd, 'run', name))
  }
  symlinkSync('../notes.txt', join(cwd, 'run/report.html'))
  await succeed(cwd, 'report run')
  expect(readFileSync(join(cwd, 'notes.txt'), 'utf8')).toBe('mine')
})

test("a stranger's run of built-ins is evaluated and resumed without its config", async () => {
  const { cwd, forge, hasRun } = received()
  const empty = scratch()
  forge((config) => Object.assign(config.source, { module: join(cwd, 'run/mark.mjs') }), 'inbox/plain')
  // The user's own small.json has another verifier and extractor.
  for (const from of [empty, cwd]) {
    const [{ file }] = (await succeed(from, `eval ${cwd}/inbox/plain --json`)).lines()
    expect(readJson(file).replies).toEqual(readJson(theirs, 'plain/evaluations/step-000001-after-test.json').replies)
  }
  expect(await resumed(empty, join(cwd, 'inbox/plain'))).toBe('finished')
  expect(hasRun()).toBe(false)
})

test("the user's own run keeps its flags and its config, from any folder", async () => {
  const cwd = smallProject(scratch())
  await succeed(cwd, 'train small.json --out run --set store.runs=other')
  expect(await resumed(scratch(), join(cwd, 'run'))).toBe('finished')
})
