// Stops a run that has nothing to learn from, before it spends hours on bonuses.
import {
  type Group,
  InputError,
  type Observe,
  type PluginContext,
  printable,
  type ScoredEpisode,
  type Task,
} from '@rlvr/core'
import type { NamedPart } from '../options.js'
import { findCause, misfitText } from './cause.js'
import { findMisfit, type Grading } from './fit.js'
import { type Cause, fixFor } from './fix.js'
import { addStep, aheadOf, isStarved, type Merits, NO_TALLY, type Tally } from './tally.js'

declare module '@rlvr/core' {
  interface Hooks {
    preview: Observe<Task[]>
  }
}

export interface GuardSetup extends Grading {
  patience: number
  /** Empty where the reward is another plugin's. */
  parts: NamedPart[]
  /** The user lets training go on however many tasks are unscorable. */
  allowsUnscorable?: boolean
}

const STOPPED = 'too few completions were correct to learn from'

export function guardSignal(ctx: PluginContext, setup: GuardSetup): void {
  const { patience, parts } = setup
  const counted = parts.filter(({ weight }) => weight !== 0)
  const verifying = counted.filter(({ kind }) => kind === 'verification')
  const measuring = counted.filter(({ kind }) => kind === 'verification' || kind === 'reward')
  // Without a verification part nothing tells a bonus from the task, so every difference in reward counts.
  const merits: Merits = ({ reward }) =>
    verifying.length > 0 ? measuring.map(({ name }) => reward!.parts[name] ?? 0) : [reward!.total]
  reportSignal(ctx, merits)

  const tagParts = parts.filter(({ rubric }) => rubric?.tags).map(({ name }) => name)
  const explain = (cause: Cause, text: string): string =>
    printable(`${text}\nFix: ${fixFor(ctx, cause, tagParts)}\nTo train all the same, add --set ${ctx.id}.patience=0.`)

  ctx.on('preview', async (tasks) => {
    const restsOnVerifier = measuring.length === 1 && verifying.some(({ verifier }) => verifier === undefined)
    if (patience === 0 || !restsOnVerifier || setup.allowsUnscorable) return
    const misfit = await findMisfit(setup, tasks)
    if (misfit?.isCertain)
      throw new InputError(explain('misfit', `Training has not begun. ${misfitText(misfit.problem)}`))
  })

  let tally = NO_TALLY
  /** Why the stage should end, while the tally says that it should. */
  let complaint: string | undefined
  ctx.on('checkpoint', (state) => {
    state[ctx.id] = { ...(state[ctx.id] as object), signal: tally }
  })
  ctx.on('restore', (state, at) => {
    tally = (state[ctx.id] as { signal?: Tally } | undefined)?.signal ?? NO_TALLY
    if (at.stopped === STOPPED && !(patience > 0 && isStarved(tally, patience))) at.stopped = undefined
  })
  ctx.on('stepEnd', async ({ groups }) => {
    tally = addStep(tally, groups, merits)
    // A stage of a few steps is a trial, and only gets the warning at its end.
    const isTrial = ctx.settings.steps <= 2 * patience && ctx.position.stageStep < ctx.settings.steps
    complaint = patience > 0 && !isTrial && isStarved(tally, patience) ? await complain(groups) : undefined
  })
  async function complain(groups: Group<ScoredEpisode>[]): Promise<string> {
    const [cause, why] = await findCause(setup, groups)
    const { correct, completions, steps } = tally
    return explain(
      cause,
      `${correct} of ${completions} completions in ${steps} steps were correct, too few to learn from. ${why}`,
    )
  }

  // What an earlier stage has trained is worth handing over, so then only this stage ends.
  const hasEarlierSteps = (): boolean => ctx.position.step > ctx.position.stageStep
  ctx.on('stop', () => (complaint && hasEarlierSteps() ? STOPPED : undefined))
  // The error waits for the next step, so that this one is saved. A step that was sampled ahead skips `tasks`.
  for (const hook of ['tasks', 'rollout'] as const) {
    ctx.on(hook, () => {
      if (complaint) throw new InputError(complaint)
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
