// What a run's closing summary says of stages that made things worse.
import { percent, type Score } from '@rlvr/run'

/** A change whose sign test is above this could well be chance. */
const CHANCE = 0.05

/** `scores` has the test after each stage. */
export function setbacks(scores: Score[], folder: string): string[] {
  return scores.flatMap(({ stage, stageChange, kept }, at) => {
    const subject = scores.length > 1 ? `The stage "${stage}"` : 'Training'
    const lines: string[] = []
    if (kept) {
      const outcome = kept.lastScore === kept.score ? 'did not improve on' : 'ended worse than'
      const weights = kept.isStart ? 'its starting weights' : `the weights of step ${kept.step}`
      lines.push(
        `${subject} ${outcome} ${weights} (validation ${percent(kept.lastScore)} against ${percent(kept.score)}), ` +
          'so those were kept.',
      )
    }
    if (stageChange && stageChange.second < stageChange.first) {
      const { first, second, wins, losses, p } = stageChange
      const earlier = at > 0 ? `"${scores[at - 1]!.stage}"` : undefined
      lines.push(
        `${subject} made the model worse on the test: from ${percent(first)} to ${percent(second)}, ` +
          `with ${losses} tasks lost and ${wins} gained${p > CHANCE ? ', which may be chance' : ''}.`,
        ...(earlier ? [`The weights from before it are kept: rlvr export "${folder}" --checkpoint ${earlier}`] : []),
      )
    }
    return lines
  })
}
