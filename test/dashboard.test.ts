// The dashboard in Chromium, on real runs of a tiny model.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { PluginContext } from '@rlvr/core'
import type { Page } from 'playwright-core'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { rlvr } from './support/cli.js'
import { inkIn, served, soon, startUi, textOf, useBrowser } from './support/dashboard.js'
import { scratch } from './support/scratch.js'
import { readJson, readLines, tinyProject, tinyRun } from './support/tiny-run.js'

const open = useBrowser()
const cwd = mkdtempSync(join(tmpdir(), 'rlvr-test-'))
const [runs, first] = [join(cwd, 'runs'), join(cwd, 'runs/first')]

beforeAll(async () => {
  // Any reply that is cut off without an answer then makes a finding.
  tinyProject(cwd, [{ id: 'audit', options: { cutOffShare: 0 } }])
  await tinyRun(cwd, { out: first, steps: 4, set: ['eval.every=2'] })
  await tinyRun(cwd, { out: 'runs/more/second', steps: 2, set: ['optimizer.learningRate=0.001', 'eval.tasks=0'] })
})
afterAll(() => rmSync(cwd, { recursive: true, force: true }))

const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`
const rolloutsOf = (step: number) => readLines(first, `rollouts/step-00000${step}.jsonl`)
const tally = (page: Page) => textOf(page, '.hits [role=status]')

test('`rlvr ui` leads with accuracy and its interval, and shows the audit, time and config', async (context) => {
  const { command, url } = await startUi(cwd, 'runs/first')
  const page = await open(context, url)

  const { strict, metrics } = readJson(first, 'summary.json').eval.after
  await textOf(page, '.tile').toContain(
    `${percent(strict)}${percent(metrics.strictLow)} to ${percent(metrics.strictHigh)}`,
  )
  const titles = await page.locator('figure h3').allTextContents()
  expect(titles.slice(0, 4)).toEqual(['Accuracy', 'Reward variance', 'Entropy', 'Gradient norm'])
  expect(titles.at(-1)).toBe('Loss')
  const legend = await page.locator('figure .legend').first().textContent()
  expect(legend).toContain(`Training${percent(readLines(first, 'metrics.jsonl')[3].accuracy)}Validation`)
  await soon(() => inkIn(page, 'Accuracy')).toBeGreaterThan(200)

  const plot = (await page.locator('.u-over').first().boundingBox())!
  const atStep = (step: number) => [plot.x + (plot.width * step) / 4, plot.y + 50] as const
  await page.mouse.move(...atStep(1.2))
  await page.mouse.down()
  await page.mouse.move(...atStep(2.8), { steps: 3 })
  await page.mouse.up()
  await soon(() => page.url()).toContain('overview?run=first&from=1&to=3')
  await page.getByText('Show all steps').click()
  await page.getByText('Show all steps').waitFor({ state: 'detached' })
  await page.mouse.click(...atStep(2))
  await textOf(page, '.task h2').toBe('Step 2, group 0')

  await page.keyboard.press('3')
  const finding = readJson(first, 'audit.json').findings.find(({ kind }: { kind: string }) => kind === 'cut-off')
  const card = page.locator('.finding', { hasText: finding.message })
  expect(await card.textContent()).toContain(finding.advice)
  await card.locator('.example').first().click()
  const { step, group, index } = finding.examples[0]
  await textOf(page, '.reply.chosen header').toContain(`#${index}rejectedtruncated`)
  await textOf(page, '.task h2').toBe(`Step ${step}, group ${group}`)

  await page.keyboard.press('4')
  await textOf(page, '[aria-label="By phase"]').toMatch(/sample\d/)
  await textOf(page, '[aria-label="By plugin"]').toMatch(/engine\d/)
  await page.keyboard.press('5')
  await textOf(page, 'tr:has-text("eval.every")').toBe('eval.every2--set')
  await page.keyboard.press('t')
  await soon(() => page.evaluate('getComputedStyle(document.body).colorScheme')).toBe('dark')

  command.child.kill('SIGINT')
  expect((await command).code).toBe(0)
  await textOf(page, '.notice').toContain('the server has closed')
})

test('rollouts are filtered, shaded and followed, by keyboard and by link', async (context) => {
  const page = await open(context, `${await served(runs)}#/rollouts?run=first`)
  await tally(page).toBe('12 groups')
  await textOf(page, '.task h2').toBe('Step 4, group 0')
  await page.keyboard.press('j')
  await textOf(page, '.task h2').toBe('Step 4, group 1')
  const stored = rolloutsOf(4).filter(({ group }) => group === 1)
  const cards = await page.locator('.reply').allTextContents()
  expect(cards).toHaveLength(6)
  for (const [at, { verdict, reward, advantage }] of stored.entries()) {
    expect(cards[at]).toContain(`#${at}${verdict.verdict}`)
    expect(cards[at]).toContain(`${verdict.reason}Reward${reward.total}= accuracy ${reward.parts.accuracy}`)
    expect(Number(cards[at]!.split('Advantage')[1]!.replace('−', '-'))).toBeCloseTo(advantage, 1)
  }

  for (const [mode, shadeOf] of Object.entries({
    Logprob: (at: number) => 1 - Math.exp(stored[0].logprobs[at]),
    Entropy: (at: number) => Math.sqrt(Math.min(1, stored[0].entropies[at] / 4)),
  })) {
    await page.getByRole('button', { name: mode }).click()
    await page.reload()
    const tokens = page.locator(`.reply:first-child .${mode.toLowerCase()} .token`)
    await soon(() => tokens.count()).toBe(stored[0].tokens.length)
    const shades = await tokens.evaluateAll((all) => all.map(({ style }) => Number(style.getPropertyValue('--shade'))))
    for (const [at, shade] of shades.entries()) expect(shade).toBeCloseTo(shadeOf(at), 1)
  }

  await page.keyboard.press('f')
  await tally(page).toBe('1 group')
  await textOf(page, 'figure').toContain('This task across training')
  await page.getByText('Clear').click()

  const wanted = [2, 3]
    .flatMap(rolloutsOf)
    .filter((row) => row.task.domain === 'odd' && row.verdict.verdict === 'accepted')
  await page.getByLabel('From step').fill('2')
  await page.getByLabel('To step').fill('3')
  await page.getByLabel('Domain').selectOption('odd')
  await page.getByLabel('Verdict').selectOption('accepted')
  await soon(() => page.url()).toContain('to=3')
  await soon(() => page.locator('.hit .dots i:not(.aside)').count()).toBe(wanted.length)
  await page.keyboard.press('Escape')
  await page.keyboard.press('/')
  await page.keyboard.type(wanted[0].task.prompt.toUpperCase())
  await textOf(page, '.prompt mark').toBe(wanted[0].task.prompt)
  await page.keyboard.type(' and more')
  await textOf(page, '.empty h3').toBe('No rollouts match')
})

test('runs compare side by side, and no view is wider than a phone', async (context) => {
  const url = await served(runs)
  const page = await open(context, url, { viewport: { width: 360, height: 700 }, colorScheme: 'dark' })
  const overflow = () => page.evaluate('document.documentElement.scrollWidth - innerWidth')
  await page.getByLabel('Compare first').check()
  await page.getByLabel('Compare more/second').check()
  expect(await overflow()).toBe(0)
  await page.getByRole('button', { name: 'Compare' }).click()
  await soon(() => page.locator('[aria-label="Config differences"] tbody tr').allTextContents()).toEqual([
    'run.steps42',
    'optimizer.learningRate0.0040.001',
    'eval.tasks120',
    'eval.every20',
  ])
  await textOf(page, '.legend').toMatch(/^first.*%more\/second.*%$/)
  expect(await overflow()).toBe(0)
  for (const [view, part] of Object.entries({
    overview: '.tiles',
    'held-out': '.case',
    recipe: '.recipe',
    rollouts: '.reply',
    time: '.shares',
    config: '.plugin',
  })) {
    await page.goto(`${url}#/${view}?run=first`)
    await page.locator(part).first().waitFor()
    expect(await overflow(), view).toBe(0)
  }
  expect(await page.locator('tr:has-text("eval.every") .hint').isVisible()).toBe(true)
})

test('under --ui, the page follows the run step by step to its end', async (context) => {
  const watch = (ctx: PluginContext, said: string[]) => {
    ctx.on('stageStart', async () => {
      page = await open(context, /Dashboard: (\S+)/.exec(said.join('\n'))![1]!)
      await textOf(page, '.top .status').toBe('Running')
      await textOf(page, '.progress').toBe('Step 0 of 2')
    })
    let copied: string
    ctx.on('metrics', async ({ step, accuracy }) => {
      await textOf(page, '.progress').toBe(`Step ${step} of 2`)
      if (step === 1) {
        await textOf(page, '.legend').toContain(`Training${percent(accuracy!)}`)
        await page.keyboard.press('2')
      } else await page.getByText('Load new steps').click()
      await tally(page).toBe(`${3 * step} groups`)
      await soon(() => page.url()).toContain('step=1&group=0')
      copied ??= page.url()
      await textOf(await open(context, copied), '.task h2').toBe('Step 1, group 0')
    })
    ctx.on('summary', () => textOf(page, '.top .status').toBe('Finished'))
  }
  let page: Page
  const said: string[] = []
  const result = await tinyRun(cwd, { out: scratch(), steps: 2, ui: true, port: 0, set: ['eval.tasks=0'] }, (ctx) => {
    ctx.host.reporter.message = ({ text }) => said.push(text)
    watch(ctx, said)
  })
  expect(result).toMatchObject({ status: 'finished', steps: 2, reason: undefined })
  expect(said.at(-1)).toContain('To look again: rlvr ui')
  await textOf(page, '.notice.neutral').toContain('The run has ended, and the server has closed')
  expect(await page.locator('.notice.critical').count()).toBe(0)
})

test('a crashed, half-written run opens, and an open page follows its resume', async (context) => {
  const run = join(scratch(), 'crashed')
  cpSync(first, run, { recursive: true })
  const cut = (name: string, bytes: number) =>
    writeFileSync(join(run, name), readFileSync(join(run, name)).subarray(0, -bytes))
  rmSync(join(run, 'summary.json'))
  cut('metrics.jsonl', 40)
  cut('rollouts/step-000004.jsonl', 40)
  cut('evaluations/step-000004-after-test.json', 40)
  const page = await open(context, await served(run))
  await textOf(page, '.progress').toBe('Step 3 of 4')
  await textOf(page, '.top .status').toBe('Crashed')
  await textOf(page, 'main').toContain('step-000004-after-test.json is left out')
  await textOf(page, '.notice code').toBe(`rlvr train --resume --out ${run}`)
  await page.keyboard.press('2')
  await tally(page).toBe('12 groups')
  await textOf(page, 'main').toContain('step-000004.jsonl has damaged lines. 1 left out.')

  await page.keyboard.press('1')
  const [one, two] = readLines(first, 'metrics.jsonl')
  writeFileSync(join(run, 'metrics.jsonl'), `${JSON.stringify(one)}\n${JSON.stringify({ ...two, accuracy: 0.123 })}\n`)
  await textOf(page, '.legend').toContain('Training12.3%')
  await textOf(page, '.progress').toBe('Step 2 of 4')
})

test('`rlvr report` writes one file that works offline', async (context) => {
  const path = join(scratch(), 'report.html')
  expect((await rlvr(['report', first, '--out', path])).code).toBe(0)
  const page = await open(context, pathToFileURL(path).href, { offline: true })
  await soon(() => inkIn(page, 'Accuracy')).toBeGreaterThan(200)
  await page.keyboard.press('2')
  await tally(page).toBe('12 groups')
  const { prompt } = rolloutsOf(1)[0].task
  await page.getByRole('searchbox').fill(prompt)
  await tally(page).toBe('1 group')
  await textOf(page, '.task h2').toBe('Step 1, group 0')
  await page.keyboard.press('Escape')
  await page.keyboard.press('h')
  await textOf(page, '.pages').toBe('12 tasks')
  expect(await page.locator('.tabs').textContent()).not.toContain('Try it')
})
