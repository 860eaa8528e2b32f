// What one run folder says about its run.
import { shellWord, sum } from '@rlvr/core'
import type { Run, RunConfig, StoredAudit } from '@rlvr/run'
import type { Listed } from './catalog.js'
import { readScores } from './evaluations.js'
import { glanceAtMetrics, lastStepOf, readMetrics } from './metrics.js'
import { attempt } from './problems.js'
import type { Audit, RunCard, RunHead, RunUpdate, Status } from './protocol.js'
import { NO_SETUP, setupOf } from './settings.js'

const ENDINGS: Status[] = ['finished', 'interrupted', 'failed']
/** For a run whose audit.json does not say whether it saw enough. */
const FEWEST_AUDITED_STEPS = 6

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)

function outlineOf({ stages, created }: RunConfig): Partial<RunHead> {
  const optionsOf = (wanted: string) => stages.map(({ plugins }) => plugins.find(({ id }) => id === wanted)?.options)
  return {
    created: textOf(created),
    model: textOf(optionsOf('model')[0]?.name),
    plannedSteps: sum(optionsOf('run').map((options) => Number(options?.steps))) || undefined,
  }
}

function auditOf(run: Run, { findings, tooEarly }: StoredAudit): Audit {
  const checked = findings.map(({ kind, examples = [], ...finding }) => ({
    ...finding,
    kind: String(kind),
    examples: examples.map((example) => ({ ...example, isStored: run.sizeOf(run.paths.rolloutsOf(example.step)) > 0 })),
  }))
  return {
    findings: checked.sort((a, b) => Number(b.severity === 'critical') - Number(a.severity === 'critical')),
    tooEarly: tooEarly ?? lastStepOf(run) < FEWEST_AUDITED_STEPS,
  }
}

function readHead({ id, run }: Listed) {
  const problems: string[] = []
  const { paths } = run
  const activity = run.activity()
  const summary = attempt(paths.summary, problems, () => run.summary())
  const config = attempt(paths.config, problems, () => run.config())
  const audit = attempt(paths.audit, problems, () => run.audit())
  const head: RunHead = {
    id,
    status: ENDINGS.find((status) => status === summary?.status) ?? activity ?? 'crashed',
    reason: textOf(summary?.reason),
    ...(config && attempt(paths.config, problems, () => outlineOf(config))),
    audit: (audit && attempt(paths.audit, problems, () => auditOf(run, audit))) ?? null,
    problems,
  }
  return { head, summary, config }
}

export const statusOf = (listed: Listed): Status => readHead(listed).head.status

export function readCard(listed: Listed): RunCard {
  const { head } = readHead(listed)
  const tests = readScores(listed.run, head.problems, 'test')
  const last = (when: string) => tests.findLast((test) => test.when === when)?.strict ?? null
  return { ...head, ...glanceAtMetrics(listed.run, head.problems), before: last('before'), after: last('after') }
}

/** The metrics are those after `cursor`, and at most `bytes` of them. */
export function readUpdate(listed: Listed, cursor?: string, bytes?: number): RunUpdate {
  const { head, summary, config } = readHead(listed)
  const { run, path } = listed
  const setup = (config && attempt(run.paths.config, head.problems, () => setupOf(config))) ?? NO_SETUP
  return {
    ...head,
    ...setup,
    folder: shellWord(path),
    seconds: summary?.seconds,
    evaluations: readScores(run, head.problems),
    ...readMetrics(run, cursor, head.problems, bytes),
  }
}
