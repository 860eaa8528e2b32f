// A run as one HTML file: all its figures, and as many of its groups and held-out tasks as fit.
import { InputError, shellWord } from '@rlvr/core'
import { type Run, readGroups } from '@rlvr/run'
import type { Place } from '@rlvr/run/matching'
import { CHANGES, changeOf } from './cases.js'
import { Catalog, type Listed } from './catalog.js'
import { readHeldOut } from './evaluations.js'
import { MB } from './metrics.js'
import { renderPage } from './page.js'
import { attempt } from './problems.js'
import type { Group, HeldOut } from './protocol.js'
import { damageIn, groupAt, spread, trimmed } from './rollouts.js'
import { readUpdate } from './run.js'

export const DEFAULT_MEGABYTES = 10
const MOST_MEGABYTES = 200
const MOST_METRICS_MB = 128
/** Where steps are large, each gives only some of its groups, so that the sample still covers this many. */
const FEWEST_STEPS = 10

/** The audit's examples, and then steps from all over the run. */
function sampleGroups(run: Run, examples: Place[], budget: number, problems: string[]) {
  const kept = new Map<string, Group>()
  let used = 0
  function keep(group: Group): void {
    const key = `${group.step} ${group.group}`
    if (!kept.has(key)) used += JSON.stringify(group).length
    kept.set(key, group)
  }

  for (const place of examples) {
    const group = groupAt(run, place, problems)
    if (group) keep(group)
  }
  const steps = run.rolloutSteps()
  const share = budget / Math.min(steps.length, FEWEST_STEPS)
  let complete = true
  for (const step of spread(steps)) {
    const limit = Math.min(budget, used + share)
    const path = run.paths.rolloutsOf(step)
    let damaged = 0
    const isWhole = () => {
      for (const group of readGroups(run, step, () => damaged++)) {
        if (used >= limit) return false
        keep(trimmed(group))
      }
      return true
    }
    if (!attempt(path, problems, isWhole)) complete = false
    if (damaged > 0) problems.push(damageIn(path, damaged))
    if (!complete && used >= budget) break
  }
  return { groups: [...kept.values()].sort((a, b) => a.step - b.step || a.group - b.group), complete }
}

/** Where not all fit, those that changed go first. */
function sampleCases({ cases, ...heldOut }: HeldOut, budget: number): HeldOut {
  const byChange = CHANGES.flatMap((change) => cases.filter((one) => changeOf(one) === change))
  let used = 0
  const fitting = byChange.filter((one) => {
    used += JSON.stringify(one).length
    return used <= budget
  })
  return { ...heldOut, cases: fitting }
}

export function reportOf(listed: Listed, megabytes = DEFAULT_MEGABYTES): string {
  const update = readUpdate(listed, undefined, MOST_METRICS_MB * MB)
  if (update.more) update.problems.push(`The report holds only the first ${MOST_METRICS_MB} MB of the metrics.`)
  const examples = (update.audit?.findings ?? []).flatMap((finding) => finding.examples)
  const sample = sampleGroups(listed.run, examples, megabytes * MB, update.problems)
  const heldOut = sampleCases(readHeldOut(listed.run, update.problems), megabytes * MB)
  // A report is sent to others, so it names no path of this machine.
  const run = { ...update, folder: shellWord(listed.id), more: false, problems: [...new Set(update.problems)] }
  return renderPage({ run, heldOut, ...sample }).html
}

/** The HTML of a report on the run in `folder`, with about `megabytes` each of rollouts and of held-out tasks at most. */
export function renderReport(folder: string, { megabytes = DEFAULT_MEGABYTES } = {}): string {
  if (!(megabytes >= 0 && megabytes <= MOST_MEGABYTES)) {
    throw new InputError(`--megabytes must be a number from 0 to ${MOST_MEGABYTES}.`)
  }
  const catalog = new Catalog(folder)
  const [first] = catalog.list()
  if (first?.run.folder === catalog.root) return reportOf(first, megabytes)
  const fix = first ? `one of the runs in it, such as ${first.run.folder}` : 'the folder that `rlvr train` wrote'
  throw new InputError(`${folder} is not a run's folder. Name ${fix}.`)
}
