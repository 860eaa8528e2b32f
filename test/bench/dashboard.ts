// Seconds until Chromium shows a long run, and the result of each filter. Every case gets a new server and a new page,
// so each filter is the first that its server sees. There is no peer: `peer` is the target of 2 s, and `ours` the slowest case.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { loadavg, tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { InputError, sum } from '@rlvr/core'
import type { Browser } from 'playwright-core'
import { root } from '../../scripts/workspace.js'
import { findChromium, launchChromium } from '../support/chromium.js'
import { GROUP_SIZE, GROUPS, RARE, writeLargeRun } from './dashboard/large-run.js'
import { count, text, toggle, type Values } from './harness/flags.js'
import type { BenchResult } from './harness/main.js'
import { now, say } from './harness/measure.js'

const TARGET_SECONDS = 2

/** A case with no `view` opens the rollouts. One with another view, or with no filter, starts from an empty window. */
type Case = [filter: string | undefined, done: string, view?: string]

export const flags = {
  steps: count(10_000, `steps, each of ${GROUPS * GROUP_SIZE} rollouts`),
  tokens: count(256, 'tokens in a reply, on average'),
  folder: text(undefined, 'keep the run here, or use the one that an earlier call kept'),
  links: toggle('make repeated rollout files hard links, to need 2 GB of disk and not 12. The index is written out'),
  only: text('', 'run only the cases whose name holds this'),
  cold: toggle("drop the run's files from the system's cache before each case (needs python3)"),
  withoutIndex: toggle('hide the index, so that searches read the rollouts themselves'),
}

const listed = (tally: string, shown: string): string =>
  `document.querySelector('.hits[aria-busy=false] [role=status]')?.textContent.match(/^${tally}/) && document.querySelector('${shown}')`
const [MANY, ONE, NONE] = [listed('\\d\\d', '.reply'), listed('1 group', '.reply'), listed('0 groups', '.empty')]

const OPEN = `document.querySelector('figure[aria-label=Loss] canvas')`

/** Each filter, and what the page holds once it has the whole result. */
const CASES: Record<string, Case> = {
  open: [undefined, OPEN],
  'held-out problems': ['', `document.querySelector('.case')`, 'held-out'],
  'held-out text': ['text=zebra', `document.querySelector('.empty')`, 'held-out'],
  'no filter': ['', MANY],
  'one step': ['from=50&to=50', listed('10 groups', '.reply')],
  'common text': ['text=the+answer', MANY],
  'rare text': [`text=${RARE.text}`, ONE],
  'absent text': ['text=zebra', NONE],
  'absent phrase of common words': ['text=so+the+answer+is+the+total+of+the+first', NONE],
  'absent short text': ['text=zq', NONE],
  'absent number': ['text=1020304050', NONE],
  'common text, never with the verdict': ['text=mismatch&verdict=accepted', NONE],
  'rare verdict': ['verdict=unscorable', ONE],
  'rare domain': [`domain=${RARE.domain}`, ONE],
  'follow a task': ['task=task-7-3', listed('[1-9]', '.reply')],
  'follow a rare task': [`task=${RARE.task}`, ONE],
}

const DROP_FROM_CACHE = `import os, sys
os.sync()
for folder, _, names in os.walk(sys.argv[1]):
    for name in names:
        with open(os.path.join(folder, name)) as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)`

function usageOf(pid: number): { cpu: number; peak: number } {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ')
  const peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) * 1024
  return { cpu: (Number(fields[11]) + Number(fields[12])) / 100, peak }
}

async function measure(browser: Browser, run: string, [filter, done, view]: Case) {
  const command = [join(root, 'core/cli/dist/bin.js'), 'ui', run, '--port', '0', '--json']
  const server = spawn(process.execPath, command, { stdio: ['ignore', 'pipe', 'inherit'] })
  const [page, session] = [
    await browser.newPage({ viewport: { width: 1440, height: 900 } }),
    await browser.newBrowserCDPSession(),
  ]
  const browserCpu = async () =>
    sum((await session.send('SystemInfo.getProcessInfo')).processInfo.map(({ cpuTime }) => cpuTime))
  try {
    const { url } = JSON.parse(String(await once(server.stdout, 'data')))
    const show = async (address: string, shown: string): Promise<void> => {
      await page.goto(address, { waitUntil: 'domcontentloaded' })
      // Playwright's own wait needs `eval`, which the page forbids.
      await page.evaluate(`new Promise((done) => {
        const timer = setInterval(() => (${shown}) && done(clearInterval(timer)), 20)
      }).then(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))))`)
    }
    if (filter !== undefined && !view) await show(url, OPEN)
    // A new window keeps Chromium busy for a while, whatever it is going to show.
    for (let last = -1; (await browserCpu()) - last > 0.02; await sleep(400)) last = await browserCpu()
    const before = { browser: await browserCpu(), server: usageOf(server.pid!).cpu, wall: now() }
    await show(
      filter === undefined ? url : `${url}#/${view ?? 'rollouts'}?run=${encodeURIComponent(basename(run))}&${filter}`,
      done,
    )
    const [seconds, { cpu, peak }] = [now() - before.wall, usageOf(server.pid!)]
    return {
      seconds,
      serverCpu: cpu - before.server,
      browserCpu: (await browserCpu()) - before.browser,
      serverMB: peak / 1e6,
    }
  } finally {
    server.kill('SIGKILL')
    await page.close()
  }
}

export default async function bench({
  steps,
  tokens,
  links,
  folder,
  only,
  cold,
  withoutIndex,
}: Values<typeof flags>): Promise<BenchResult> {
  const chromium = findChromium()
  if (!chromium || process.platform !== 'linux')
    throw new InputError('This needs Linux and Chromium: run `apt install chromium`.')
  const run = folder ?? mkdtempSync(join(tmpdir(), 'rlvr-bench-'))
  const [index, hidden] = [join(run, 'index'), join(run, 'hidden-index')]
  const browser = await launchChromium(chromium)
  try {
    const isKept = existsSync(join(run, 'summary.json'))
    if (!isKept) say(`Writing ${steps} steps to ${run}`)
    const written = isKept
      ? {}
      : { steps, rollouts: steps * GROUPS * GROUP_SIZE, bytes: writeLargeRun(run, { steps, tokens, links }) }
    if (withoutIndex) renameSync(index, hidden)
    const cases: Record<string, Awaited<ReturnType<typeof measure>>> = {}
    for (const [name, one] of Object.entries(CASES).filter(([name]) => name.includes(only))) {
      if (cold) execFileSync('python3', ['-c', DROP_FROM_CACHE, run])
      cases[name] = await measure(browser, run, one)
      say(
        `${name}: ${Object.entries(cases[name])
          .map(([key, value]) => `${key} ${value.toFixed(2)}`)
          .join(', ')}`,
      )
    }
    const ours = Math.max(...Object.values(cases).map(({ seconds }) => seconds))
    return { ...written, load: loadavg()[0], cases, ours, peer: TARGET_SECONDS, ratio: TARGET_SECONDS / ours }
  } finally {
    await browser.close()
    if (existsSync(hidden)) renameSync(hidden, index)
    if (folder === undefined) rmSync(run, { recursive: true, force: true })
  }
}
