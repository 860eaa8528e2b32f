// Trains each preset as it comes, and writes the manual's table of results. The peer is the number of goals.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { root } from '../../scripts/workspace.js'
import { count, modelFlags, text, type Values, words } from './harness/flags.js'
import type { BenchResult } from './harness/main.js'
import { say } from './harness/measure.js'
import { Lab, NotRun } from './presets/lab.js'
import { type Outcome, tableOf } from './presets/table.js'
import { TRIALS } from './presets/trials.js'

export const flags = {
  name: words(Object.keys(TRIALS), 'what to run'),
  out: text('runs/presets', 'the folder for the runs. Finished ones are kept, and others resumed'),
  data: text(process.env.RLVR_DATA, 'the folder of the public data sets, or else RLVR_DATA'),
  seed: count(7, 'of every run. NOVER also runs on the next one'),
  page: text(join(root, 'docs/results.md'), 'gets the table, once every run has finished'),
  threads: modelFlags.threads,
  set: modelFlags.set,
}

const TABLE = /(?<=<!-- bench presets -->\n)[\s\S]*?(?=<!-- end -->)/

const outcomesOf = (names: string[], lab: Lab): Outcome[] => names.map((name) => TRIALS[name]!(lab))

function writePage(page: string, lab: Lab): void {
  try {
    const table = tableOf(outcomesOf(Object.keys(TRIALS), lab))
    const text = readFileSync(page, 'utf8')
    writeFileSync(
      page,
      text.replace(TABLE, () => `${table}\n`),
    )
    say(`The table is in ${page}.`)
  } catch (error) {
    if (!(error instanceof NotRun)) throw error
    say(`${page} stays as it is until every run has finished.`)
  }
}

export default async function presets({ name, page, ...options }: Values<typeof flags>): Promise<BenchResult> {
  const settings = { ...options, out: resolve(options.out, `seed-${options.seed}`) }
  mkdirSync(settings.out, { recursive: true })
  const outcomes = outcomesOf(name, new Lab(settings))
  say(tableOf(outcomes))
  // Other settings are not the presets as they come.
  if (options.set.length === 0) writePage(page, new Lab({ ...settings, readOnly: true }))
  const goals = outcomes.flatMap(({ goals }) => Object.entries(goals))
  const missed = goals.flatMap(([goal, isMet]) => (isMet ? [] : goal))
  const met = goals.length - missed.length
  return {
    folder: settings.out,
    missed,
    ours: met,
    peer: goals.length,
    ratio: goals.length ? met / goals.length : null,
  }
}
