// The dashboard never claims more about a run than it knows.
import { cpSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { renderReport } from '@rlvr/plugin-dashboard'
import { expect, onTestFinished, test } from 'vitest'
import { groupOf, writeRun, writeTest } from '../plugins/dashboard/test/support.js'
import { rlvr } from './support/cli.js'
import { served, soon, startUi, textOf, textsOf, useBrowser } from './support/dashboard.js'
import { scratch } from './support/scratch.js'
import { readJson, tinyProject, tinyRun } from './support/tiny-run.js'

const open = useBrowser()
const STATUS = '.top .status'

test('a trainer that is paused and then killed, with its page open', async (context) => {
  const cwd = tinyProject(scratch())
  const training = rlvr(['train', '--out', 'my run', '--steps', '5000', '--port', '0', '--set', 'eval.tasks=0'], {
    cwd,
  })
  onTestFinished(() => void training.child.kill('SIGKILL'))
  let said = ''
  training.child.stderr!.on('data', (text) => (said += text))
  await soon(() => said).toMatch(/Dashboard: \S+\s/)
  const own = await open(context, `${/Dashboard: (\S+)/.exec(said)![1]}#/time`)
  await textOf(own, '.tile').toContain('to go')

  training.child.kill('SIGSTOP')
  const apart = await open(context, await served(join(cwd, 'my run')))
  // Elsewhere a pause shows only once the lock has gone stale.
  if (process.platform === 'linux') await textOf(apart, STATUS).toBe('Paused')
  await textOf(own, STATUS).toBe('No contact')
  const path = join(cwd, 'report.html')
  writeFileSync(path, renderReport(join(cwd, 'my run')))
  training.child.kill('SIGCONT')
  for (const page of [own, apart]) await textOf(page, STATUS).toBe('Running')

  training.child.kill('SIGKILL')
  await textOf(own, STATUS).toBe('No contact')
  await textOf(own, '.tile').toContain('up to the last step')
  await own.keyboard.press('1')
  await textOf(own, 'main').toContain(`rlvr train --resume --out '${join(cwd, 'my run')}'`)
  await textOf(apart, STATUS).toBe('Crashed')

  const report = await open(context, pathToFileURL(path).href)
  await textOf(report, STATUS).toBe('Unfinished')
  await textOf(report, '.notice').toContain('before the run had ended')
  await report.keyboard.press('4')
  await textOf(report, '.tile').toContain('up to the last step')
})

test('rollouts carry on after the server is started again', async (context) => {
  const cwd = scratch()
  await writeRun(join(cwd, 'run'), [
    [groupOf({ id: 'a', prompt: 'Say.' }, 'one')],
    [groupOf({ id: 'b', prompt: 'Say.' }, 'two')],
  ])
  const { command, url } = await startUi(cwd, 'run')
  const page = await open(context, `${url}#/rollouts?run=run`)
  await textOf(page, '.reply .body').toBe('two')
  command.child.kill('SIGKILL')
  await command
  await page.getByRole('searchbox').fill('one')
  await textOf(page, '.hits [role=status]').toBe('Not searched')
  expect(await page.locator('main').textContent()).not.toContain('No rollouts match')
  const { port } = new URL(url)
  await textOf(page, '.notice code').toBe(`rlvr ui run --port ${port}`)
  await startUi(cwd, 'run', port)
  await textOf(page, '.reply .body').toBe('one')
  await textOf(page, '.hits [role=status]').toBe('1 group')
})

test("an extended run's old closing test is not its result", async (context) => {
  const cwd = tinyProject(scratch())
  await tinyRun(cwd, { out: 'runs/whole', steps: 2 })
  const copy = () =>
    cpSync(join(cwd, 'runs/whole'), join(cwd, 'runs/part'), {
      recursive: true,
      filter: (path) => !path.includes('.lock'),
    })
  await tinyRun(cwd, { out: 'runs/whole', steps: 4, resume: true }, (ctx) =>
    ctx.on('metrics', ({ step }) => void (step === 3 && copy())),
  )
  const url = await served(join(cwd, 'runs'))
  const page = await open(context, `${url}#/overview?run=part`)
  await textsOf(page, '.held-out thead th').toEqual(['', 'Tasks', 'Before', 'Step 2', 'Paired change'])
  await textOf(page, '.tile').toContain('at step 2')
  await page.goto(`${url}#/runs`)
  await textOf(page, 'tr:has-text("part")').toContain('before')
  await page.goto(`${url}#/overview?run=whole`)
  await textsOf(page, '.held-out thead th').toEqual(['', 'Tasks', 'Before', 'Step 2', 'After', 'Paired change'])

  await page.keyboard.press('4')
  const { seconds } = readJson(cwd, 'runs/whole/summary.json')
  await textOf(page, '.tile').toBe(`Total${Number(seconds.toPrecision(3))} sthe whole run`)
  await textOf(page, '[aria-label="By plugin"]').toContain('closing test and saving')
})

test('a run with no verifier shows its measures, alone and in a comparison that lacks a run', async (context) => {
  const runs = scratch()
  for (const [name, nll] of Object.entries({ one: 0.61, two: 0.55 })) {
    const run = await writeRun(join(runs, name), [[groupOf({ id: 'a', prompt: 'Say.' }, 'x')]], {
      'summary.json': { status: 'finished' },
    })
    const metrics = { referenceNll: nll, referenceNllLow: 0.5, referenceNllHigh: 0.7 }
    await writeTest(run, 1, 'after', [], { strict: null, lenient: null, metrics, measures: { referenceNll: 'mean' } })
  }
  const url = await served(runs)
  const page = await open(context, `${url}#/overview?run=one`)
  await textOf(page, '.tile').toBe('Held-out referenceNll0.610.5 to 0.7')
  await page.goto(`${url}#/compare?runs=${encodeURIComponent('["one","gone","two"]')}`)
  await textOf(page, '.notice').toContain('There is no run "gone"')
  await textsOf(page, '[aria-label=referenceNll] td:nth-child(5) b').toEqual(['0.61', '0.55'])
})
