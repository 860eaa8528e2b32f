// A whole run: its stages and their steps.
import { codeOf, type Host, messageOf, type RunResult } from '@rlvr/contracts'
import { startWatchdog } from '@rlvr/faults'
import { lastsTheRun } from '../plan/needs.js'
import type { Plan } from '../plan/plugin.js'
import { type Kernel, withKernel } from '../wire/kernel.js'
import { countSteps } from './epochs.js'
import { Rounds } from './rounds.js'
import { checkTrainable, loopServices } from './services.js'
import { runStep } from './step.js'

/** Trains through every stage of the plan. An interrupt is a result; a failure is thrown. */
export async function runPlan(plan: Plan, host: Partial<Host> = {}): Promise<RunResult> {
  checkTrainable(plan)
  startWatchdog()
  return withKernel(await countSteps(plan, host), host, async (kernel) => {
    const end = async (status: RunResult['status'], reason?: string, code?: string): Promise<RunResult> => {
      const result = { status, steps: kernel.position.step, reason, code }
      await kernel.emit('runEnd', result)
      return result
    }
    let reason: string | undefined
    try {
      reason = await runStages(kernel)
    } catch (error) {
      if (kernel.host.signal.aborted) return end('interrupted')
      await end('failed', messageOf(error), codeOf(error)).catch((also: unknown) => kernel.warn(messageOf(also)))
      throw error
    }
    return end('finished', reason)
  })
}

async function runStages(kernel: Kernel): Promise<string | undefined> {
  await kernel.start(lastsTheRun)
  const saved = await kernel.emit('resume', undefined)
  if (saved) await kernel.enter(saved.position.stage)
  Object.assign(kernel.position, saved?.position)
  await kernel.start()
  if (saved) await kernel.emit('restore', saved.state)
  await kernel.emit('runStart', { resumed: !!saved })

  let reason = await runStage(kernel, !!saved)
  while (kernel.position.stage + 1 < kernel.plan.stages.length) {
    await kernel.enter(kernel.position.stage + 1)
    Object.assign(kernel.position, { stageStep: 0, stopped: undefined, ahead: undefined })
    await (await kernel.get('learner')).restart()
    await kernel.start()
    reason = await runStage(kernel, false)
  }
  return reason
}

/** Returns the reason, if a plugin stopped the stage early. */
async function runStage(kernel: Kernel, resumed: boolean): Promise<string | undefined> {
  const { position, host } = kernel
  const { steps, maxSkipped } = kernel.stage.settings
  const services = await loopServices(kernel)
  const source = new Rounds(kernel, services)
  await services.sampler.sync(position.version)
  await kernel.emit('stageStart', { resumed })
  if (resumed) position.stopped = (await kernel.emit('reconsider', { reason: position.stopped })).reason

  let skipped = 0
  while (position.stageStep < steps && position.stopped === undefined) {
    host.signal.throwIfAborted()
    const report = await runStep(kernel, services, source)
    for (const { applied } of report.updates) {
      skipped = applied ? 0 : skipped + 1
      if (!applied) kernel.warn(`Step ${report.step}: an update was not finite, and was skipped.`)
      if (skipped >= maxSkipped) {
        throw new Error(
          `${skipped} updates in a row were not finite. The weights are those of the last finite update. ` +
            'Check the rewards and the loss, or lower the learning rate.',
        )
      }
    }
    position.step++
    position.stageStep++
    await kernel.emit('stepEnd', report)
    kernel.reported = {}
    await kernel.emit('report', report)
    position.stopped = await kernel.emit('stop', report)
    await kernel.emit('commit', { last: position.stageStep === steps || position.stopped !== undefined })
  }
  host.signal.throwIfAborted()
  await kernel.emit('stageEnd', { reason: position.stopped })
  return position.stopped
}
