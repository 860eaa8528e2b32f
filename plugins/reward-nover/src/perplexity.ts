// How likely the reference is after each reasoning.
import { type Episode, type Learner, mean, sequenceOf, type Tokenizer, type WeightsName } from '@rlvr/core'
import { block, type Tags } from './slots.js'

export interface Perplexity {
  /** The mean negative logprob of the answer block's tokens, tags included. */
  nll: number
  /** The same over the reference's own tokens. */
  bareNll: number
  /** Tokens in the reasoning. */
  length: number
  /** exp(nll / N), where N = max(1, 1 + log10(length)). */
  perplexity: number
}

export interface Question {
  episode: Pick<Episode, 'promptIds' | 'prefill'>
  reasoning: string
  reference: string
}

export interface Reader {
  learner: Pick<Learner, 'score'>
  tokenizer: Tokenizer
  tags: Tags
  contextLength: number
  /** The length cap of replies. */
  maxTokens: number
  onCut?(): void
}

export const reasoningPerplexity = (nll: number, length: number): number =>
  Math.exp(nll / Math.max(1, 1 + Math.log10(length)))

/** The prompt before its prefill, since the think block is written anew. A token may lie across the cut. */
export function withoutPrefill({ promptIds, prefill }: Question['episode'], tokenizer: Tokenizer): number[] {
  if (!prefill) return promptIds
  const most = Math.min(promptIds.length - 1, Buffer.byteLength(prefill) + 2)
  for (let count = 1; count <= most; count++) {
    const tail = tokenizer.decode(promptIds.slice(-count))
    if (!tail.endsWith(prefill)) continue
    const rest = tail.slice(0, -prefill.length)
    return [...promptIds.slice(0, -count), ...(rest ? tokenizer.encode(rest) : [])]
  }
  return promptIds
}

function sharedLength(a: readonly number[], b: readonly number[]): number {
  const at = a.findIndex((id, at) => id !== b[at])
  return at < 0 ? a.length : at
}

/** The answer block's tokens, and where in them the reference lies. */
function targetOf(reference: string, { tokenizer, tags }: Reader): { ids: number[]; start: number; end: number } {
  const ids = tokenizer.encode(`\n${block(tags.answer, reference)}`)
  const start = sharedLength(tokenizer.encode(`\n<${tags.answer}>\n`), ids)
  const end = ids.length - sharedLength(tokenizer.encode(`\n</${tags.answer}>`).reverse(), ids.toReversed())
  return start < end ? { ids, start, end } : { ids, start: 0, end: ids.length }
}

/** One result for each question, or null where the prompt leaves no room or the model gives no finite figure. */
export async function perplexities(
  questions: readonly Question[],
  weights: WeightsName,
  reader: Reader,
): Promise<(Perplexity | null)[]> {
  const { learner, tokenizer, tags, contextLength, maxTokens } = reader
  const frame = tokenizer.encode(`\n${block(tags.reasoning, '')}\n`).length
  const targets = new Map(
    [...new Set(questions.map((one) => one.reference))].map((text) => [text, targetOf(text, reader)]),
  )
  const jobs = questions.map(({ episode, reasoning, reference }) => {
    const [prompt, target] = [withoutPrefill(episode, tokenizer), targets.get(reference)!]
    const room = contextLength - prompt.length
    // The cut goes by the cap and not by the reply, so that all of a task's replies face the same tokens.
    const tokens = target.ids.slice(0, Math.max(room - maxTokens - frame, Math.floor(room / 2), 0))
    if (tokens.length < target.ids.length) reader.onCut?.()
    if (tokens.length <= target.start) return undefined
    const thought = reasoning ? tokenizer.encode(`\n${block(tags.reasoning, reasoning)}\n`) : []
    const sequence = sequenceOf([...prompt, ...thought.slice(tokens.length - room)], tokens)
    return { sequence, target, length: reasoning ? tokenizer.encode(reasoning).length : 0 }
  })
  const sequences = jobs.flatMap((job) => job?.sequence ?? [])
  const scores = sequences.length > 0 ? await learner.score(sequences, { weights, temperature: 1 }) : []
  let next = 0
  return jobs.map((job) => {
    if (!job) return null
    const { logprobs } = scores[next++]!
    const [nll, bareNll] = [-mean(logprobs), -mean(logprobs.slice(job.target.start, job.target.end))]
    const perplexity = reasoningPerplexity(nll, job.length)
    return Number.isFinite(perplexity) ? { nll, bareNll, length: job.length, perplexity } : null
  })
}
