// A real model's run, with its tool calls, in Chromium and in Firefox.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import puppeteer from 'puppeteer-core'
import { afterAll, expect, onTestFinished, type TestContext, test } from 'vitest'
import { rlvr } from '../../support/cli.js'
import { soon, startUi, useBrowser } from '../../support/dashboard.js'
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

/** It uses only what the pages of Playwright and of Puppeteer have in common. */
async function tour(page): Promise<void> {
  const shown = (selector: string) =>
    soon(() => page.evaluate((wanted: string) => document.querySelector(wanted)?.textContent ?? '', selector))
  const opaquePixels = () => {
    const canvas = document.querySelector('canvas')
    return (
      canvas
        ?.getContext('2d')
        .getImageData(0, 0, canvas.width, canvas.height)
        .data.filter((byte) => byte === 255).length ?? 0
    )
  }
  await soon(() => page.evaluate(opaquePixels)).toBeGreaterThan(100)
  await shown('.held-out .badge.good').toMatch(/\d fixed/)
  await page.click('.held-out .badge.good')
  await shown('.case .moment:last-child').toMatch(/accepted.*calculator.*» \S+.*\d/s)
  await page.keyboard.press('2')
  await shown('.reply:has(.observation)').toMatch(/Turn 1.*calculator.*Environment.*Turn 2/s)
  await page.keyboard.press('p')
  await shown('.task details[open] pre').toMatch(/^<\|im_start\|>system.*calculator.*<\|im_start\|>assistant\n$/s)
  await page.keyboard.press('7')
  await shown('.notice').toContain('a first turn only')
  await page.click('[name=prompt]')
  await page.keyboard.type('Mia has 48213 pens and gets 30977 more. How many pens does she have?')
  await page.keyboard.press('Enter')
  await shown('[aria-label="Trained model"][aria-busy=false] .body').toMatch(/calculator.*48213.*30977/s)
}

test('in Chromium', async (context) => tour(await open(context, await trained(context))))

test('in Firefox', async (context) => {
  // Playwright cannot drive the Firefox that Debian ships.
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath: needFirefox(context) })
  onTestFinished(() => browser.close())
  const page = await browser.newPage()
  const errors: unknown[] = []
  page.on('pageerror', (error) => errors.push(error))
  await page.goto(await trained(context))
  await tour(page)
  expect(errors).toEqual([])
})
