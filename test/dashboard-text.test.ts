// What a model, a data set or a plugin wrote stays text, on the page and in a report.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Page } from 'playwright-core'
import { expect, test } from 'vitest'
import { episodeOf, groupOf, writeRun } from '../plugins/dashboard/test/support.js'
import { served, soon, useBrowser } from './support/dashboard.js'
import { scratch } from './support/scratch.js'

const open = useBrowser()

const MARKUP = `"'></script><script>alert(1)</script><!--<script><img src=x onerror=alert(2)><b id=planted>$&`
const HOSTILE = `${MARKUP}\x1b[2J\u202e`
const SHOWN = `${MARKUP}\\u001b[2J\\u202e`
const FORMULAS = [
  String.raw`$\href{javascript:alert(3)}{x}$`,
  String.raw`$\includegraphics{x.png}$`,
  String.raw`$\htmlId{planted}{x}$`,
  String.raw`$\def\a{\a\a}\a$`,
  String.raw`$7\phantom{8}$`,
  String.raw`$7\textcolor{transparent}{8}$`,
  '$7 % or 8$',
  `$${'{'.repeat(900)}$`,
]

async function hostileRun(): Promise<string> {
  const prompt = [{ role: HOSTILE, content: HOSTILE }]
  const task = { id: HOSTILE, prompt, context: HOSTILE, reference: HOSTILE, domain: HOSTILE, fields: { a: HOSTILE } }
  const everywhere = episodeOf(task, HOSTILE, 'accepted', {
    answer: HOSTILE,
    verdict: {
      verdict: 'accepted',
      score: 1,
      confidence: 1,
      reason: HOSTILE,
      details: { a: HOSTILE, broken: [HOSTILE] },
    },
    reward: { total: 1, parts: { [HOSTILE]: 1 }, confidence: 1 },
  })
  const dialogue = episodeOf(task, HOSTILE, 'rejected', {
    turns: [{ text: HOSTILE, observation: HOSTILE }, { text: 'Ask', observation: 'Sub' }, { text: 'Done' }],
    spans: [0, 0, 1].map((sequence, at) => ({ start: at, end: at + 1, version: 0, sequence })),
    result: HOSTILE,
  })
  const { episodes } = groupOf(task, FORMULAS.join(' '), String.raw`$\text{<img src=x onerror=alert(4)>}$`)
  const example = { step: 1, group: 0, index: 1, note: HOSTILE, text: HOSTILE }
  const finding = { kind: HOSTILE, severity: 'critical', message: HOSTILE, advice: HOSTILE, examples: [example] }
  const plugin = {
    id: 'model',
    plugin: HOSTILE,
    options: { name: HOSTILE },
    origins: [HOSTILE],
    setBy: { name: HOSTILE },
    reasons: { name: HOSTILE },
  }
  const run = await writeRun(
    join(scratch(), '<i id=planted>#?&'),
    [[{ task, episodes: [everywhere, dialogue, ...episodes] }]],
    {
      'config.json': { stages: [{ name: HOSTILE, plugins: [plugin] }] },
      'audit.json': { findings: [finding] },
      'summary.json': { status: 'failed', reason: HOSTILE },
    },
  )
  const score = { n: 1, strict: 1, lenient: 1, metrics: {} }
  const replies = [
    { task, text: HOSTILE, tokens: 1, answer: HOSTILE, strict: false, reason: HOSTILE, measures: { [HOSTILE]: 1 } },
  ]
  const evaluation = {
    ...score,
    replies,
    format: 1,
    step: 1,
    when: 'after',
    split: 'test',
    domains: { [HOSTILE]: score },
  }
  mkdirSync(join(run, 'evaluations'))
  writeFileSync(join(run, 'evaluations/step-000001-after-test.json'), JSON.stringify(evaluation))
  return run
}

async function expectText(page: Page, ...selectors: string[]): Promise<void> {
  for (const selector of selectors) await soon(() => page.locator(selector).first().textContent()).toContain(SHOWN)
  expect(await page.locator('#planted, img, #app script, a:not([href^="#/"], [href^="api/"])').count()).toBe(0)
  expect((await page.locator('#app').textContent())?.match(/[^\P{Cc}\n]|\u202e/u)).toBeNull()
}

async function tour(page: Page): Promise<void> {
  await expectText(page, '.notice', '.headline p', '.flags', 'figure[aria-label=Reward] .legend', '.sheet')
  await page.keyboard.press('5')
  await expectText(page, '.plugin')
  await page.keyboard.press('6')
  await expectText(page, '[aria-label=Recipe] td')
  await page.keyboard.press('h')
  await expectText(page, '.case .prompt', '.case .body', '.case .reply .facts', '[aria-label=Reason]')
  await page.keyboard.press('3')
  await expectText(page, '.finding h2', '.advice', '.example')
  await page.locator('.example').click()
  await expectText(
    page,
    '.prompt',
    '.task .facts',
    '.reply .body',
    '.reply .facts',
    '.reply.chosen .observation',
    '.faults',
  )
  expect(await page.locator('.reply.chosen .speaker').allTextContents()).toEqual([
    'Turn 1, sequence 1',
    'Environment',
    'Turn 2, sequence 1',
    'New prompt',
    'Turn 3, sequence 2',
    'Result',
  ])
  expect(await page.locator('.reply:nth-child(3) .body').textContent()).toBe(FORMULAS.join(' '))
  expect(await page.locator('.reply:nth-child(4) .katex-html').textContent()).toMatch(
    /^<img\ssrc=x\sonerror=alert\(4\)>$/,
  )
  await page.getByRole('button', { name: 'Logprob' }).click()
  await expectText(page, '.token')
  await page.keyboard.press('f')
  await soon(() => page.locator('figure').textContent()).toContain('Sampled 1 time')
  await page.getByRole('button', { name: 'Plain' }).click()
  await page.getByRole('searchbox').fill(MARKUP)
  await soon(() => page.locator('.reply mark').first().textContent()).toBe(MARKUP)
  await expectText(page)
}

test('hostile text stays text in every view, and in the exported report', async (context) => {
  const page = await open(context, await served(await hostileRun()))
  await tour(page)
  const path = join(scratch(), 'report.html')
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByLabel('Export a report').click()])
  await download.saveAs(path)
  await page.keyboard.press('r')
  await soon(() => page.locator('.runs .name a').textContent()).toBe('<i id=planted>#?&')
  await expectText(page)
  await tour(await open(context, pathToFileURL(path).href, { offline: true }))
})

test('math is rendered in its own fonts, and money is not', async (context) => {
  const task = { id: 'a', prompt: String.raw`Simplify \(\frac{6}{8}\).` }
  const run = await writeRun(scratch(), [[groupOf(task, String.raw`It is \boxed{\frac{3}{4}}.`, 'From $5 to $6.')]])
  const page = await open(context, `${await served(run)}#/rollouts`)
  await soon(() => page.locator('.katex-html .mfrac').count()).toBe(2)
  expect(await page.locator('.reply:last-child .body').innerHTML()).toBe('From $5 to $6.')
  const loaded = '[...document.fonts].filter((font) => font.status === "loaded").map((font) => font.family)'
  await soon(() => page.evaluate(loaded)).toContain('KaTeX_Main')
})
