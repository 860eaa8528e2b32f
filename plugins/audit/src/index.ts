import { definePlugin, InputError, type Json, messageOf, type PluginContext } from '@rlvr/core'
import { describePlan, Run, type StoredAudit, writeRunFile } from '@rlvr/run'
import { Auditor, type AuditState, keyOf, stagesOf } from './auditor.js'
import { auditCommand } from './command.js'
import { findingLine, TOO_EARLY } from './finding.js'
import { NAME, schema } from './options.js'
import { recordedFindings } from './stored.js'

export type { Example, Finding } from './finding.js'
export { type AuditReport, type AuditRequest, auditRun } from './replay.js'
export { type Flip, type RescoreRequest, type Rescoring, rescoreRun } from './rescore.js'

const STATE_VERSION = 1

export default definePlugin({
  name: NAME,
  kernel: '^1.0.0',
  mayChange: true,
  lifetime: 'run',
  schema,
  commands: { audit: auditCommand },
  requires: [{ kind: 'store', optional: true, late: true }],
  setup(ctx, options) {
    const auditor = new Auditor(stagesOf(describePlan(ctx.plan)), options)
    const stage = (): string => ctx.plan.stages[ctx.position.stage]!.name
    const save = createSaver(ctx)
    const said = new Set<string>()
    let [started, hasSkipped] = [false, false]

    async function publish(): Promise<void> {
      const { findings } = auditor
      for (const finding of findings) {
        const isNews = !said.has(keyOf(finding)) && !said.has(keyOf({ ...finding, domain: undefined }))
        said.add(keyOf(finding))
        if (isNews) ctx.log.warn(findingLine(finding, 1))
      }
      await save(auditor)
    }

    ctx.on('checkpoint', (state) => {
      state[ctx.id] = { version: STATE_VERSION, said: [...said], audit: auditor.state as unknown as Json }
    })
    ctx.on('restore', (state) => {
      const saved = state[ctx.id] as { version: number; said: string[]; audit: AuditState } | undefined
      if (!saved) return
      if (saved.version > STATE_VERSION) {
        throw new InputError(
          `its saved state has version ${saved.version}, and this reads ${STATE_VERSION}. Upgrade rlvr.`,
        )
      }
      auditor.state = saved.audit
      for (const key of saved.said) said.add(key)
    })
    ctx.on('runStart', () => {
      started = true
      // A killed run may have said more than its last checkpoint knows.
      const folder = ctx.find('store')?.folder
      const earlier = folder ? recordedFindings(folder) : undefined
      for (const finding of earlier ?? []) said.add(keyOf(finding))
    })
    ctx.on('stageStart', async (_, { step }) => {
      // A test comes after its step's checkpoint, and a resume does not repeat it.
      const tests = ctx.settings.resume ? await ctx.find('store')?.evaluations('test') : undefined
      for (const test of tests ?? [])
        if (test.stage === stage() && test.step === step) auditor.evaluation(stage(), test)
      await publish()
    })
    ctx.on('report', ({ step, groups }) => {
      try {
        auditor.step(stage(), step, groups)
      } catch (error) {
        // A plugin's odd record is no reason for an onlooker to end the run.
        if (!hasSkipped)
          ctx.log.warn(`Step ${step} could not be audited, and later ones may not be: ${messageOf(error)}`)
        hasSkipped = true
      }
      return publish()
    })
    ctx.on('evaluation', (evaluation) => {
      auditor.evaluation(stage(), evaluation)
      return publish()
    })
    ctx.on('runEnd', async ({ status, steps, code, reason = '' }) => {
      if (!started) return
      if (code === 'scoring-failed') auditor.scoringFailed(stage(), steps, reason)
      const { findings } = auditor
      await save(auditor)
      const kinds = [...new Set(findings.map(({ kind }) => kind))].join(', ')
      if (kinds) ctx.log.info(`The audit found: ${kinds}. \`rlvr audit\` on the run folder explains each.`)
      else if (status === 'finished')
        ctx.log.info(`The audit has no findings${said.size > 0 ? ' left' : ''}.${auditor.isTooEarly ? TOO_EARLY : ''}`)
    })
  },
})

/** Keeps the run's file of findings up to date. A failure to write it is no reason to stop training. */
function createSaver(ctx: PluginContext): (auditor: Auditor) => Promise<void> {
  let written: string | undefined
  let hasWarned = false
  return async ({ findings, isTooEarly }) => {
    const audit: StoredAudit = { findings, tooEarly: isTooEarly }
    const folder = ctx.find('store')?.folder
    const text = JSON.stringify(audit)
    if (folder === undefined || text === written) return
    try {
      await writeRunFile(new Run(folder).paths.audit, audit)
      written = text
    } catch (error) {
      if (!hasWarned) ctx.log.warn(`The findings could not be saved: ${messageOf(error)}`)
      hasWarned = true
    }
  }
}
