// Runs that were stored in each format must still open. Those that need PyTorch are resumed in test/full.
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { serve } from '@rlvr/plugin-dashboard'
import { describe, expect, onTestFinished, test } from 'vitest'
import { API } from '../plugins/dashboard/src/protocol.js'
import { filesBelow } from '../scripts/workspace.js'
import { scratch } from './support/scratch.js'
import { evaluatesExportsAndResumes, formats, isLora, restore, stored } from './support/stored-runs.js'
import { readJson, readLines, tinyProject, tinyRun } from './support/tiny-run.js'

describe.for(stored)('%s', (name) => {
  test('the dashboard reads its metrics, evaluations, findings and rollouts', async () => {
    const { cwd, summary } = restore(name)
    const dashboard = await serve(cwd, { port: 0 })
    onTestFinished(() => dashboard.close())
    const ask = async (path: string) => (await fetch(new URL(API + path, dashboard.url))).json()

    const run = await ask('run?run=run')
    expect(run).toMatchObject({ status: 'finished', problems: [] })
    expect(run.evaluations).toHaveLength(readdirSync(join(cwd, 'run/evaluations')).length)
    expect(run.audit.findings).toHaveLength(readJson(cwd, 'run/audit.json').findings.length)
    expect(run.table.steps).toHaveLength(summary.steps)
    const episodes = readLines(cwd, 'run/rollouts/step-000002.jsonl').filter(({ group }) => group === 1)
    expect((await ask('group?run=run&step=2&group=1')).episodes).toMatchObject(episodes.map(({ text }) => ({ text })))
  })

  test('the audit finds what it found then', async () => {
    const { cwd, succeed } = restore(name)
    const kindsOf = (findings: { kind: string }[]) => findings.map(({ kind }) => kind)
    const before = kindsOf(readJson(cwd, 'run/audit.json').findings)
    expect(before).toContain('cut-off')
    expect(kindsOf(await succeed(['audit', 'run']))).toEqual(expect.arrayContaining(before))
  })
})

test.for(stored.filter(isLora))('%s is evaluated, exported and resumed', (name) => evaluatesExportsAndResumes(name))

test('a run that had the ONNX engine on CUDA is evaluated, exported and resumed', () =>
  evaluatesExportsAndResumes('format-1/lora', undefined, (cwd) => {
    const [project, run] = [readJson(cwd, 'rlvr.config.json'), readJson(cwd, 'run/config.json')]
    project.plugins.push({ id: 'engine', options: { device: 'cuda' } })
    for (const engine of run.stages.map(({ plugins }) => plugins.find(({ id }) => id === 'engine'))) {
      engine.options.device = 'cuda'
      engine.setBy.device = 'rlvr.config.json'
    }
    writeFileSync(join(cwd, 'rlvr.config.json'), JSON.stringify(project))
    writeFileSync(join(cwd, 'run/config.json'), JSON.stringify(run))
  }))

/** Each version number in a run's JSON files, with its file's kind and its key. */
function versionsIn(run: string): string[] {
  const files = filesBelow(run).filter((file) => file.endsWith('.json'))
  return files.flatMap((file) => {
    const content = readJson(run, file)
    const versions = { '': content.format ?? content.formatVersion }
    for (const [id, state] of Object.entries<{ version?: number }>(content.state ?? {})) {
      Object.assign(versions, { [id]: state?.version })
    }
    const kind = file.replace(/step-[\w-]+/, 'STEP').replace(/^prompts.+/, 'prompts')
    return Object.entries(versions).flatMap(([key, version]) =>
      version === undefined ? [] : `${kind} ${key} ${version}`,
    )
  })
}

test('every format that a run is written in today has a stored run', async () => {
  const cwd = tinyProject(scratch(), [{ id: 'trackers', options: { tensorboard: true } }])
  await tinyRun(cwd, { steps: 1, out: 'run' })
  const known = stored.flatMap((name) => versionsIn(join(formats, name, 'run')))
  const today = versionsIn(join(cwd, 'run'))
  expect(today.length).toBeGreaterThan(6)
  expect(
    today.filter((version) => !known.includes(version)),
    'Run scripts/store-runs.js',
  ).toEqual([])
})
