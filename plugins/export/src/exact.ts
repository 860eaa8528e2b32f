// The formats that round nothing, an adapter and a merged model. Loaded again, they must give the same logprobs.
import { isDeepStrictEqual } from 'node:util'
import { InputError, type Learner, type Sequence, sequenceOf, type Tokenizer } from '@rlvr/core'
import { TOLERANCE } from './agreement.js'
import { adapterSnippet, mergedSnippet } from './card/snippets.js'
import { adapterOf, type Job, type Written, warn } from './job.js'
import { addPrompt, carriedBy, checkTemplate } from './prompt.js'
import { questionsFor } from './questions.js'

const EXCHANGES = [
  ['What is 17 + 26?', 'Adding them gives 17 + 26 = 43, so the answer is \\boxed{43}.'],
  ['Write a Python function that doubles x.', 'def double(x):\n    return 2 * x\n'],
  ['Où est Tokyo ?\n\n1. Asie', 'Tokyo (東京) is in Japan. 🙂'],
] as const

/** They pass through the template and end in the stop token, so that a lost or changed one shows. */
const probes = (tokenizer: Tokenizer): Sequence[] =>
  EXCHANGES.map(([content, reply]) => {
    const chat = tokenizer.chat?.([{ role: 'user', content }])
    const promptIds = tokenizer.encode(chat ?? content, { addSpecial: chat === undefined })
    return sequenceOf(promptIds, [...tokenizer.encode(reply), ...tokenizer.stopIds])
  })

const logprobsOf = async (learner: Learner, sequences: Sequence[]): Promise<number[]> =>
  (await learner.score(sequences)).flatMap(({ logprobs }) => logprobs)

/** NaN if either side has one. */
const largestGap = (a: number[], b: number[]): number => Math.max(...a.map((value, i) => Math.abs(value - b[i]!)))

export function refuseDiverged({ origin }: Job, logprobs: number[]): void {
  if (logprobs.every(Number.isFinite)) return
  throw new InputError(`${origin.path} gives NaN or infinity. Export an earlier checkpoint.`)
}

export function warnIfUntrained({ origin, host }: Job, effect: number | undefined): void {
  if (effect === undefined || effect > TOLERANCE) return
  const what = origin.kind === 'adapter' ? 'The adapter' : 'Training'
  warn(host, `${what} hardly changes the logprobs, so the export acts like the base model. Did the run learn?`)
}

export async function writeExact(job: Job, draft: string, isMerged: boolean): Promise<Written> {
  const isAdapter = job.origin.kind === 'adapter'
  const { model, sequences, logprobs, effect } = await job.withEngine(job.weights, async (kernel) => {
    const model = await kernel.get('model')
    const adapter = await adapterOf(job, model)
    const learner = await kernel.get('learner')
    const sequences = probes(model.tokenizer)
    const before = await logprobsOf(learner, sequences)
    if (isAdapter) await learner.setAdapter(adapter)
    const logprobs = isAdapter ? await logprobsOf(learner, sequences) : before
    refuseDiverged(job, logprobs)
    job.host.signal.throwIfAborted()
    await (isMerged ? model.writeMerged(draft, adapter) : model.writeAdapter(draft, adapter))
    return { model, sequences, logprobs, effect: isAdapter ? largestGap(before, logprobs) : undefined }
  })
  job.host.signal.throwIfAborted()
  const carried = carriedBy(job, model.tokenizer)
  // With a stop string, transformers demands a tokenizer in every call. Only a stop that the user chose is worth that.
  const stop = carried.stop.filter((text) => !carried.hiddenStop?.includes(text))
  if (isMerged) await addPrompt(draft, { ...carried, stop })

  const error = await job.withEngine(isMerged ? { name: draft } : job.weights, async (kernel) => {
    const again = await kernel.get('model')
    if (!isDeepStrictEqual(probes(again.tokenizer), sequences)) {
      throw new Error('Loaded again, the export gives other token ids, so it was not kept.')
    }
    if (isMerged && carried.frame) {
      const questions = (await questionsFor(job, again)).map(({ text }) => text)
      await checkTemplate(draft, again.tokenizer, job.usage, questions)
    }
    const learner = await kernel.get('learner')
    if (!isMerged) await learner.setAdapter(await again.readAdapter(draft))
    return largestGap(logprobs, await logprobsOf(learner, sequences))
  })
  if (!(error <= TOLERANCE)) {
    throw new Error(`Loaded again, the export's logprobs differ by ${error}, over ${TOLERANCE}, so it was not kept.`)
  }
  warnIfUntrained(job, effect)
  const { tokenizer } = model
  return {
    model,
    carried,
    check: { tokens: logprobs.length, error, ...(effect !== undefined && { effect }) },
    snippet: (question) =>
      isMerged ? mergedSnippet(tokenizer, carried, question) : adapterSnippet(tokenizer, job.usage, carried, question),
  }
}
