// What evaluation reports in place of accuracy.
import type { Measures, Meter } from '@rlvr/core'
import type { Parts } from './group.js'
import { perplexities } from './perplexity.js'

/** Replies per call of the learner, so that Ctrl-C is heard between them. */
const BATCH = 64

export function createMeter({ template, reader, steering }: Parts, signal: AbortSignal): Meter {
  return {
    async measure(groups) {
      const replies = groups.flatMap(({ task, episodes }) =>
        episodes.map((episode) => ({ task, episode, reference: template.targetOf(task), ...template.read(episode) })),
      )
      const measures = new Map(replies.map((reply): [unknown, Measures] => [reply, { formatRate: !reply.fault }]))
      for (let start = 0; start < replies.length; start += BATCH) {
        signal.throwIfAborted()
        const some = replies.slice(start, start + BATCH)
        // A malformed reply counts too: to leave it out would let the format rate choose the tasks.
        const scored = some.filter((reply): reply is typeof reply & { reference: string } => !!reply.reference)
        for (const [at, score] of (await perplexities(scored, 'base', reader)).entries()) {
          if (!score) continue
          const { nll, bareNll, length } = score
          Object.assign(measures.get(scored[at])!, { referenceNll: nll, bareNll, reasoningTokens: length })
        }
        const valid = some.filter(({ fault }) => !fault)
        for (const [at, patterns] of (await steering.inspect(valid)).entries()) {
          for (const [name, sighting] of Object.entries(patterns)) {
            if ('found' in sighting) measures.get(valid[at])![`steering/${name}`] = sighting.found
          }
        }
      }
      return [...measures.values()]
    },
  }
}
