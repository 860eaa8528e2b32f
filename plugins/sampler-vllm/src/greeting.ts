// The check at start-up: a few short replies show whether the servers run the learner's model, and how they report.
import { InputError, sequenceOf } from '@rlvr/core'
import { exceeds, ifOnlyRounding, meanGap, nats } from './gap.js'
import { type SamplerParts, serve } from './sampler.js'

/** Not 1, so that raw logprobs and those at the temperature differ. */
const TEMPERATURE = 0.7
const REPLIES_EACH = 4
const TOKENS = 16

/** True if the servers give logprobs from before the temperature, as vLLM does by default. */
export async function greet(parts: SamplerParts, id: string, maxGap: number, signal: AbortSignal): Promise<boolean> {
  const { pool, learner, tokenizer } = parts
  const promptIds = tokenizer.encode('Once upon a time', { addSpecial: true })
  const seeds = Array.from({ length: REPLIES_EACH * Math.max(1, pool.up.length) }, (_, seed) => seed)
  const request = { promptIds, seeds, maxTokens: TOKENS, temperature: TEMPERATURE, ignoreStopIds: true }
  const replies = await serve(parts, [request], { signal })

  const kinds = new Set<boolean>()
  for (const address of new Set(replies.map((reply) => reply.address))) {
    const own = replies.filter((reply) => reply.address === address).map(({ completion }) => completion)
    const sequences = own.map(({ tokens }) => sequenceOf(promptIds, tokens))
    const score = async (temperature: number): Promise<number[]> =>
      (await learner.score(sequences, { temperature })).flatMap(({ logprobs }) => logprobs)
    const [served, raw, tempered] = [own.flatMap(({ logprobs }) => logprobs), await score(1), await score(TEMPERATURE)]
    const isRaw = meanGap(served, raw) <= meanGap(served, tempered)
    const nearest = isRaw ? raw : tempered
    if (exceeds(served, nearest, maxGap)) {
      throw new InputError(
        `${id}: the logprobs of ${address} differ from the learner's by ${nats(meanGap(served, nearest))}. ` +
          `It serves another model or revision, or ignores the adapter. ${ifOnlyRounding(id)}`,
      )
    }
    kinds.add(isRaw)
  }
  if (kinds.size > 1)
    throw new InputError(`${id}: the servers differ in --logprobs-mode. Start them all with the same.`)
  return kinds.has(true)
}
