// A run as one HTML file: all its figures, and as many of its groups as fit.
import { InputError } from '@rlvr/core'
import { type Run, readGroups } from '@rlvr/run'
import type { Place } from '@rlvr/run/matching'
import { Catalog, type Listed } from './catalog.js'
import { MB } from './metrics.js'
import { renderPage } from './page.js'
import { attempt } from './problems.js'
import type { Group } from './protocol.js'
import { groupAt, spread, trimmed } from './rollouts.js'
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
    const isWhole = () => {
      for (const group of readGroups(run, step)) {
        if (used >= limit) return false
        keep(trimmed(group))
      }
      return true
    }
    if (!attempt(run.paths.rolloutsOf(step), problems, isWhole)) complete = false
    if (!complete && used >= budget) break
  }
  return { groups: [...kept.values()].sort((a, b) => a.step - b.step || a.group - b.group), complete }
}

export function reportOf(listed: Listed, megabytes = DEFAULT_MEGABYTES): string {
  const update = readUpdate(listed, undefined, MOST_METRICS_MB * MB)
  if (update.more) update.problems.push(`The report holds only the first ${MOST_METRICS_MB} MB of the metrics.`)
  const examples = (update.findings ?? []).flatMap((finding) => finding.examples)
  const sample = sampleGroups(listed.run, examples, megabytes * MB, update.problems)
  return renderPage({ run: { ...update, more: false }, ...sample }).html
}

/** The HTML of a report on the run in `folder`, with about `megabytes` of rollouts at most. */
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
