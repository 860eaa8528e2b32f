// Which weights each stage handed over, in words.
import type { RunUpdate } from '../src/protocol.js'
import { number, percent } from './format.js'

export interface Handover {
  stage: string
  text: string
  /** True if they are not the stage's last weights. */
  wentBack: boolean
}

export function handoversOf({ table, evaluations, settings, status }: RunUpdate): Handover[] {
  return table.stages.map(({ name: stage }, at) => {
    const next = table.stages[at + 1]
    const step = next ? next.step - 1 : table.steps.at(-1)
    const last = `The last weights, of step ${number(step)}`
    const told = (text: string, wentBack = false): Handover => ({ stage, text, wentBack })
    if (!next && status !== 'finished')
      return told(
        status === 'interrupted' || status === 'failed' ? `${last}, since the stage did not end.` : 'None yet.',
      )

    const test = evaluations.find(
      (one) => one.split === 'test' && one.when !== 'before' && one.stage === stage && one.step === step,
    )
    if (test?.kept) {
      const { isStart, step: best, score, lastScore } = test.kept
      const weights = isStart ? 'The weights that the stage started with' : `The weights of step ${number(best)}`
      return told(
        `${weights}, which scored ${percent(score)} on validation. Those of step ${number(step)} scored ${percent(lastScore)}.`,
        true,
      )
    }
    const keepsBest = settings.some(
      (one) => one.name === 'eval.keepBest' && one.value === 'true' && (one.stage ?? stage) === stage,
    )
    if (!keepsBest) return told(`${last}.`)
    return told(test ? `${last}, which were the best on validation.` : 'The weights that were the best on validation.')
  })
}
