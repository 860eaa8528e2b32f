// Pages of the dashboard in a real browser.
import { serve } from '@rlvr/plugin-dashboard'
import type { Browser, BrowserContextOptions, Page } from 'playwright-core'
import { afterAll, expect, onTestFinished, type TestContext } from 'vitest'
import { launchChromium } from './chromium.js'
import { rlvr } from './cli.js'
import { needChromium } from './needs.js'

const PATIENCE = 90_000

/** Like `expect`, but it waits for the page to get there. */
export const soon = <T>(read: () => T) => expect.poll(read, { timeout: PATIENCE })

export const textOf = (page: Page, selector: string) => soon(() => page.locator(selector).first().textContent())

export const textsOf = (page: Page, selector: string) => soon(() => page.locator(selector).allTextContents())

/** `rlvr ui`, which alone can load a model. */
export async function startUi(cwd: string, folder: string, port = '0') {
  const command = rlvr(['ui', folder, '--port', port, '--json'], { cwd })
  onTestFinished(() => void command.child.kill('SIGKILL'))
  const line = await new Promise<string>((done) => command.child.stdout!.once('data', done))
  return { command, url: JSON.parse(line).url as string }
}

export async function served(folder: string): Promise<string> {
  const dashboard = await serve(folder, { port: 0 })
  onTestFinished(() => dashboard.close())
  return dashboard.url
}

/**
 * One browser for a test file. A page fails its test if it throws, breaks its content security policy, opens a
 * dialog, or asks for anything but its own server's data.
 */
export function useBrowser(): (test: TestContext, url: string, options?: BrowserContextOptions) => Promise<Page> {
  let browser: Promise<Browser> | undefined
  afterAll(async () => (await browser)?.close())
  return async (test, url, options) => {
    browser ??= launchChromium(needChromium(test))
    const context = await (await browser).newContext({ viewport: { width: 1280, height: 800 }, ...options })
    context.setDefaultTimeout(PATIENCE)
    const page = await context.newPage()
    const faults: string[] = []
    const own = url.split('#')[0]!
    page.on('pageerror', (error) => faults.push(String(error)))
    page.on('dialog', (dialog) => faults.push(`a dialog: ${dialog.message()}`))
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()))
    page.on('request', (request) => {
      const address = request.url().split('#')[0]!
      if (address !== own && !address.startsWith(`${own}api/`) && !address.startsWith('data:')) faults.push(address)
    })
    onTestFinished(async () => {
      await context.close()
      expect(faults).toEqual([])
    })
    await page.goto(url)
    return page
  }
}

/** The pixels of a chart that have the first series' colour in the light theme. */
export const inkIn = (page: Page, title: string): Promise<number> =>
  page.locator(`figure[aria-label="${title}"] canvas`).evaluate((canvas: HTMLCanvasElement) => {
    const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height)
    return data.filter((red, at) => at % 4 === 0 && red === 0x4f && data[at + 2] === 0xd5).length
  })
