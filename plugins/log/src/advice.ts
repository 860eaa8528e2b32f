// Names the troubles that a glance at the figures can miss.
import type { Hooks } from '@rlvr/core'
import { percent } from './format.js'

type StepMetrics = Hooks['metrics']['input']

const CUT_OFF_STEPS = 3

export interface Limits {
  stallSteps: number
  cutOffShare: number
}

/** Returns a function from each step of a stage to its warnings. Each comes once, until its trouble has passed. */
export function createAdvisor({ stallSteps, cutOffShare }: Limits, maxTokens: number): (step: StepMetrics) => string[] {
  let tied = 0
  let cutOffs: number[] = []
  let saidCutOff = false
  return ({ usefulGroups, accuracy, cutOff, unscorable }) => {
    const warnings: string[] = []
    tied = usefulGroups === 0 ? tied + 1 : 0
    if (tied === stallSteps) {
      warnings.push(
        `Training has stalled: for ${tied} steps, the replies to each task all got the same reward, ` +
          `which teaches nothing. ${stallCure(accuracy, unscorable)}`,
      )
    }
    cutOffs = [...cutOffs, cutOff ?? 0].slice(-CUT_OFF_STEPS)
    const recent = cutOffs.reduce((sum, share) => sum + share) / cutOffs.length
    if (recent > cutOffShare && !saidCutOff) {
      warnings.push(
        `${percent(recent, 0)} of recent replies were cut off at ${maxTokens} tokens, before they could finish. ` +
          `Raise the cap, as with --set run.maxTokens=${maxTokens * 2}, or ask for shorter replies.`,
      )
    }
    saidCutOff = recent > (saidCutOff ? cutOffShare / 2 : cutOffShare)
    return warnings
  }
}

function stallCure(accuracy: number | null, unscorable: number | null): string {
  if ((unscorable ?? 0) > 0.5) return 'Most could not be scored: see their verdicts in rollouts/, and run `rlvr check`.'
  if (accuracy === null || (accuracy > 0 && accuracy < 1)) return 'Raise run.temperature or run.groupSize.'
  return accuracy === 1
    ? 'All were right: use harder tasks, or stop here.'
    : 'All were wrong: use easier tasks, a stronger model or a larger run.groupSize, and run `rlvr check`.'
}
