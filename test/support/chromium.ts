// The system's Chromium, driven by playwright-core, which downloads no browser.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Browser } from 'playwright-core'

export function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter)
  return names.flatMap((name) => folders.map((one) => join(one, name))).find(existsSync)
}

export const findChromium = (): string | undefined =>
  process.env.RLVR_CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome')

export async function launchChromium(executablePath: string): Promise<Browser> {
  const { chromium } = await import('playwright-core')
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })
}
