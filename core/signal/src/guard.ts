// Stops a run that has nothing to learn from, before it spends hours on bonuses.
import { InputError, type PluginContext, printable } from '@rlvr/core'
import { causeOf, findCause } from './cause.js'
import { type Cause, fixFor } from './fixes.js'
import { findMisfit, type Verifying } from './references.js'
import { isStarved, type Tally } from './stall.js'
import { addStep, aheadOf, type Merits, NO_TALLY } from './tally.js'

interface GuardSetup extends Verifying {
  patience: number
  /** The reward parts that measure the task itself. Without any, every difference in reward counts. */
  taskParts: string[]
  /** Only the verifier can reward the task, so a run is refused at once if it does not fit the references. */
  needsFit: boolean
}

const STOPPED = 'too few completions were correct to learn from'
const NO_SIGNAL = { code: 'no-signal' }

export function guardSignal(ctx: PluginContext, setup: GuardSetup): void {
  const { patience, taskParts, needsFit } = setup
  const merits: Merits = ({ reward }) =>
    taskParts.length > 0 ? taskParts.map((name) => reward!.parts[name] ?? 0) : [reward!.total]
  reportSignal(ctx, merits)

  const explain = (lead: string, [cause, why]: [Cause, string]): string =>
    printable(`${lead} ${why}\nFix: ${fixFor(ctx, cause)}\nTo train anyway, add --set ${ctx.id}.patience=0.`)

  ctx.on('preview', async (tasks) => {
    const misfit = patience > 0 && needsFit ? await findMisfit(setup, tasks) : undefined
    if (misfit?.isCertain) throw new InputError(explain('Training has not begun.', causeOf(misfit)), NO_SIGNAL)
  })

  let tally = NO_TALLY
  /** Why the stage should end, while the tally says that it should. */
  let complaint: string | undefined
  ctx.on('checkpoint', (state) => {
    state[ctx.id] = { ...(state[ctx.id] as object), signal: tally }
  })
  ctx.on('restore', (state) => {
    tally = (state[ctx.id] as { signal?: Tally } | undefined)?.signal ?? NO_TALLY
  })
  ctx.on('reconsider', ({ reason }) => (reason === STOPPED && !isStarved(tally, patience) ? {} : undefined))
  ctx.on('stepEnd', async ({ groups }) => {
    tally = addStep(tally, groups, merits)
    // A stage of a few steps is a trial, and only gets the warning at its end.
    const isTrial = ctx.settings.steps <= 2 * patience && ctx.position.stageStep < ctx.settings.steps
    const { correct, completions, steps } = tally
    const lead = `${correct} of ${completions} completions in ${steps} steps were correct, too few to learn from.`
    complaint = !isTrial && isStarved(tally, patience) ? explain(lead, await findCause(setup, groups)) : undefined
  })

  // What an earlier stage has trained is worth handing over, so then only this stage ends.
  const hasEarlierSteps = (): boolean => ctx.position.step > ctx.position.stageStep
  ctx.on('stop', () => (complaint && hasEarlierSteps() ? STOPPED : undefined))
  // The error waits for the next step, so that this one is saved. A step that was sampled ahead skips `tasks`.
  for (const hook of ['tasks', 'rollout'] as const) {
    ctx.on(hook, () => {
      if (complaint) throw new InputError(complaint, NO_SIGNAL)
    })
  }
  ctx.on('stageEnd', () => complaint && ctx.log.warn(complaint))
}

/** Adds `signalGroups` to each step's figures: the share of groups that something other than a bonus ranks. */
function reportSignal(ctx: PluginContext, merits: Merits): void {
  let ranked: boolean[] = []
  ctx.on('reward', (groups) => {
    for (const { episodes } of groups) if (episodes.length > 1) ranked.push(aheadOf(episodes, merits).length > 0)
    if (ranked.length > 0) ctx.report({ signalGroups: ranked.filter(Boolean).length / ranked.length })
  })
  ctx.on('stepEnd', () => {
    ranked = []
  })
}
