// A real model's run, with its tool calls, in Chromium and in Firefox.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { firefox, type Page } from 'playwright-core'
import { afterAll, expect, onTestFinished, type TestContext, test } from 'vitest'
import { rlvr } from '../../support/cli.js'
import { inkIn, soon, startUi, textOf, useBrowser } from '../../support/dashboard.js'
import { needFirefox, needModel } from '../../support/needs.js'

const open = useBrowser()
const cwd = mkdtempSync(join(tmpdir(), 'rlvr-test-'))
afterAll(() => rmSync(cwd, { recursive: true }))

let training: ReturnType<typeof rlvr> | undefined

async function trained(context: TestContext): Promise<string> {
  needModel(context)
  training ??= rlvr(
    ['train', 'tools', '--out', 'run', '--steps', '5', '--set', 'eval.tasks=8', '--set', 'run.prompts=4'],
    { cwd },
  )
  const { code, stderr } = await training
  expect(code, stderr).toBe(0)
  return (await startUi(cwd, 'run')).url
}

async function tour(page: Page): Promise<void> {
  await soon(() => inkIn(page, 'Accuracy')).toBeGreaterThan(100)
  await page.locator('.held-out .badge.good').click()
  await textOf(page, '.case .moment:last-child').toMatch(/accepted.*calculator.*» \S+.*\d/s)
  await page.keyboard.press('2')
  await textOf(page, '.reply:has(.observation)').toMatch(/Turn 1.*calculator.*Environment.*Turn 2/s)
  await page.keyboard.press('p')
  await textOf(page, '.task details[open] pre').toMatch(
    /^<\|im_start\|>system.*calculator.*<\|im_start\|>assistant\n$/s,
  )
  await page.keyboard.press('7')
  await page.getByLabel('Prompt').fill('Mia has 48213 pens and gets 30977 more. How many pens does she have?')
  await page.keyboard.press('Enter')
  await textOf(page, '[aria-label="Trained model"][aria-busy=false] .body').toMatch(/calculator.*48213.*30977/s)
  await textOf(page, '.notice').toContain('a first turn only')
}

test('in Chromium', async (context) => tour(await open(context, await trained(context))))

test('in Firefox', async (context) => {
  // Playwright drives a Firefox that is not its own build through WebDriver BiDi.
  const browser = await firefox.launch({ channel: 'moz-firefox', executablePath: needFirefox(context) })
  onTestFinished(() => browser.close())
  const page = await browser.newPage()
  const errors: Error[] = []
  page.on('pageerror', (error) => errors.push(error))
  await page.goto(await trained(context))
  await tour(page)
  expect(errors).toEqual([])
})
