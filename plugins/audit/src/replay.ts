// The audit of a stored run.
import { configure, type Entry, type Host, resolvePlan } from '@rlvr/core'
import type { RunConfig } from '@rlvr/run'
import { Auditor, stagesOf } from './auditor.js'
import type { Finding } from './finding.js'
import { type AuditOptions, NAME, schema } from './options.js'
import { groupsOf, openStored, recordedFindings } from './stored.js'

export interface AuditReport {
  findings: Finding[]
  /** True if no stage had enough groups for a trend to show. */
  tooEarly: boolean
  steps: number
  /** Steps whose rollouts were not kept. */
  unseen: number
  /** Files in which something could not be read, and was skipped. */
  damaged: string[]
}

export interface AuditRequest {
  /** Entries for the id `audit`, laid over the options that the run had. */
  overrides?: Entry[]
  host?: Partial<Host>
}

async function optionsOf(config: RunConfig, overrides: Entry[]): Promise<AuditOptions> {
  const stored = config.stages[0]!.plugins.find(({ plugin }) => plugin === NAME)?.options ?? {}
  const standIn = { name: NAME, kernel: '*', schema, setup() {} }
  const plan = await resolvePlan(
    { plugins: [{ use: standIn, id: 'audit' }, configure('audit', stored)] },
    { overrides },
  )
  return plan.stages[0]!.instances.find(({ id }) => id === 'audit')!.options as AuditOptions
}

/** Reads the run a step at a time, and writes nothing. */
export async function auditRun(folder: string, { overrides = [], host }: AuditRequest = {}): Promise<AuditReport> {
  const { run, config, damaged } = openStored(folder)
  const options = await optionsOf(config, overrides)
  const stages = stagesOf(config)
  const auditor = new Auditor(stages, options)
  const pending = run.scores()
  const evaluateBefore = (step: number): void => {
    while (pending[0] && pending[0].step < step) auditor.evaluation(pending[0].stage, pending.shift()!)
  }

  let [steps, unseen, last] = [0, 0, 0]
  for await (const line of run.metrics()) {
    host?.signal?.throwIfAborted()
    evaluateBefore(line.step)
    const groups = await groupsOf(run, line.step)
    if (groups) auditor.step(line.stage, line.step, groups)
    else auditor.metrics(line.stage, line.step, line)
    ;[steps, unseen, last] = [steps + 1, unseen + Number(!groups), line.step]
  }
  evaluateBefore(last + 1)
  const recorded = recordedFindings(folder)
  const { status, code, reason = '' } = run.summary() ?? {}
  // A run from before errors had codes shows it only by the finding that training made after its last step.
  const isRecorded = recorded?.some(({ kind, steps }) => kind === 'verifier-failing' && steps.from > last)
  if (status === 'failed' && (code === 'scoring-failed' || isRecorded)) {
    auditor.scoringFailed(auditor.state.stage ?? stages[0]!.name, last, String(reason))
  }

  // The audit during training saw the rollouts that are missing here.
  const standIns = unseen > 0 && unseen === steps ? recorded : undefined
  const findings = standIns?.filter(({ kind }) => !options.ignore.includes(kind)) ?? auditor.findings
  return { findings, tooEarly: auditor.isTooEarly, steps, unseen: standIns ? 0 : unseen, damaged: [...damaged] }
}
