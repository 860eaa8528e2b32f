// Each figure and origin on the dashboard is the true one.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { episodeOf, groupOf, writeRun } from '../plugins/dashboard/test/support.js'
import { served, soon, textOf, textsOf, useBrowser } from './support/dashboard.js'
import { scratch } from './support/scratch.js'
import { tinyProject, tinyRun } from './support/tiny-run.js'

const open = useBrowser()
const SHORT = { steps: 1, set: ['eval.tasks=0'] }
const task = { id: 'a', prompt: 'Say.' }
const DIFFERENCES = '[aria-label="Config differences"] tbody th'

test('origins, weights and the prompt are those of the run, and a short audit claims nothing', async (context) => {
  const parts = { format: { weight: 0.05 }, extra: { type: 'format', gate: 'accuracy' } }
  const environment = { system: 'Be brief.', examples: [{ prompt: 'Say hi.', reply: 'hi' }] }
  const cwd = tinyProject(scratch(), [
    { id: 'reward', options: { parts } },
    { id: 'environment', options: environment },
  ])
  await tinyRun(cwd, {
    out: 'run',
    steps: 1,
    set: [...SHORT.set, 'reward.parts.accuracy.weight=2', 'audit.cutOffShare=1'],
  })
  const page = await open(context, await served(join(cwd, 'run')))
  await textOf(page, '.flags').toContain('Too few groups to audit')
  await textOf(page, '.tile').toContain('Not evaluated')

  await page.keyboard.press('5')
  const rows = () =>
    page
      .locator('.config tbody tr')
      .evaluateAll((all) => all.map(({ cells }) => [cells[0].textContent, cells[2].textContent]))
  await soon(async () => Object.fromEntries(await rows())).toMatchObject({
    'reward.parts.accuracy.weight': '--set',
    'reward.parts.accuracy.type': 'preset-r1-zero',
    'reward.parts.format.weight': 'rlvr.config.json',
    verifier: 'rlvr.config.json',
    reward: 'preset-r1-zero',
  })

  await page.keyboard.press('2')
  await page.getByLabel('Verdict').selectOption('rejected')
  await textOf(page, '.reply:not(.aside) .facts').toMatch(
    /= accuracy 0 × 2 \+ format [01] × 0\.05 \+ extra – \(not measured: gated by accuracy\)/,
  )
  await page.keyboard.press('Escape')
  await page.keyboard.press('p')
  await textOf(page, '.task details[open] pre').toMatch(/Be brief\..*Say hi\..*hi.*Say \d+\./s)

  await page.keyboard.press('1')
  await page.getByRole('link', { name: 'Rollouts' }).click()
  await soon(() => page.getByLabel('Verdict').inputValue()).toBe('rejected')
})

test('a comparison sees other data under the same name, and stages as one difference', async (context) => {
  const cwd = tinyProject(scratch())
  await tinyRun(cwd, { out: 'runs/one', ...SHORT })
  const stages = [
    { stage: 'warm-up', plugins: [{ id: 'optimizer', options: { learningRate: 0.01 } }] },
    { stage: 'rl', plugins: [] },
  ]
  await tinyRun(cwd, { out: 'runs/staged', ...SHORT, extra: stages })
  appendFileSync(join(cwd, 'tasks.jsonl'), '{"prompt": "Say more.", "reference": "a"}\n')
  await tinyRun(cwd, { out: 'runs/other', ...SHORT })
  const url = await served(join(cwd, 'runs'))
  const comparing = (...runs: string[]) => `${url}#/compare?runs=${encodeURIComponent(JSON.stringify(runs))}`
  const page = await open(context, comparing('one', 'other'))
  await textsOf(page, DIFFERENCES).toEqual(['data.path (contents)'])
  await page.goto(comparing('one', 'staged'))
  await textsOf(page, DIFFERENCES).toEqual(['stages', 'optimizer.learningRate'])
  await textOf(page, 'tr:has-text("optimizer.learningRate") td:last-child').toBe('warm-up: 0.01\nrl: 0.004')
})

test('a followed task counts all its groups but no demonstration, and following shows', async (context) => {
  const taught = { task, episodes: [episodeOf(task, 'shown', 'accepted', { logprobs: [], entropies: [] })] }
  const tried = (...verdicts: string[]) => ({
    task,
    episodes: verdicts.map((verdict) => episodeOf(task, 'x', verdict)),
  })
  const run = await writeRun(join(scratch(), 'run'), [
    [taught],
    [tried('accepted', 'rejected')],
    [tried('rejected', 'rejected')],
  ])
  const url = await served(run)
  const page = await open(context, `${url}#/rollouts?run=run&task=a&verdict=accepted`)
  await textOf(page, '.hits [role=status]').toBe('1 group')
  await textOf(page, 'figure').toContain('Sampled 2 times, and used as a demonstration 1 timeAccepted0%')
  await page.getByText('Following task a').click()
  await page.locator('figure').waitFor({ state: 'detached' })
  await page.goto(`${url}#/rollouts?run=run&step=1`)
  await textOf(page, '.reply header').toContain('demonstration')
  expect(await page.locator('.reply').textContent()).not.toContain('accepted')
  await page.goto(`${url}#/overview?run=run&to=1`)
  await textOf(page, '.legend').toBe('Training50%')
})

test('"recently" means the last steps, also where they made no update', async (context) => {
  const run = await writeRun(join(scratch(), 'run'), [])
  const lines = Array.from({ length: 20 }, (_, at) => ({
    step: at + 1,
    stage: 'train',
    entropy: 1,
    gradNorm: at < 8 ? 0.4 : null,
  }))
  writeFileSync(join(run, 'metrics.jsonl'), lines.map((line) => `${JSON.stringify(line)}\n`).join(''))
  await textOf(await open(context, await served(run)), '.tile:last-child').toBe(
    'Gradient norm–none in the last 4 steps',
  )
})

test('a damaged line is named though the index is whole, and an example that was not stored is no link', async (context) => {
  const examples = [1, 2].map((step) => ({ step, group: 0, index: 0, note: 'note', text: 'text' }))
  const findings = [{ kind: 'stall', severity: 'warning', message: '', advice: '', examples }]
  const run = await writeRun(join(scratch(), 'run'), [[groupOf(task, 'one', 'two', 'three')]], {
    'audit.json': { findings },
  })
  const path = join(run, 'rollouts/step-000001.jsonl')
  writeFileSync(path, readFileSync(path, 'utf8').replace('"text":"two"', '"text";"two"'))
  const page = await open(context, `${await served(run)}#/audit?run=run`)
  await textsOf(page, '.example:not([href]) .hint').toEqual(['Step 2: note. Its group was not stored'])
  await page.locator('.example[href]').click()
  await textsOf(page, '.reply .body').toEqual(['one', 'three'])
  await textOf(page, '.group .notice').toContain('1 damaged line')
})

test('the next group opens at its question', async (context) => {
  const long = (id: string) => groupOf({ id, prompt: `Task ${id}` }, ...Array(12).fill('line\n'.repeat(30)))
  const page = await open(
    context,
    `${await served(await writeRun(join(scratch(), 'run'), [[long('a'), long('b')]]))}#/rollouts?run=run`,
  )
  await textOf(page, '.prompt').toBe('Task a')
  await page.evaluate('scrollTo(0, 1500)')
  await page.keyboard.press('j')
  await textOf(page, '.prompt').toBe('Task b')
  await soon(async () => (await page.locator('.task').boundingBox())!.y).toBeGreaterThan(80)
})
