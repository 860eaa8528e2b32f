// Runs an export's files, the base model and the trained model on the same questions, one after another.
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import {
  type ExportedFile,
  type Exporter,
  type ExportSource,
  isInputError,
  type Kernel,
  messageOf,
  sequenceOf,
} from '@rlvr/core'
import { excerpt } from '@rlvr/run'
import type { Path, Trial } from './agreement.js'
import { refuseDiverged } from './exact.js'
import { type Job, warn } from './job.js'
import { promptIdsOf } from './prompt.js'
import type { Question } from './questions.js'

export interface Comparison {
  job: Job
  source: ExportSource
  questions: Question[]
}

/** For each question. */
type Paths = Path[]

/** What follows a stop string is never seen, and runtimes do not know of those. */
function untilStop({ model, stop }: ExportSource, { tokens, logprobs }: Path): Path {
  const stopsAt = (at: number): boolean =>
    stop.some((text) => model.tokenizer.decode(tokens.slice(0, at + 1)).includes(text))
  const end = tokens.findIndex((_, at) => stopsAt(at)) + 1 || tokens.length
  return { tokens: tokens.slice(0, end), logprobs: logprobs.slice(0, end) }
}

async function greedy({ job, source, questions }: Comparison, kernel: Kernel): Promise<Paths> {
  const sampler = await kernel.get('sampler')
  await sampler.sync(0)
  const requests = questions.map(({ promptIds, maxTokens }) => ({ promptIds, maxTokens, seeds: [0], temperature: 0 }))
  const completions = await sampler.sample(requests, { signal: job.host.signal })
  return completions.map(([completion]) => untilStop(source, completion!))
}

function isPrompt({ job, source: { frame, model } }: Comparison, question: string, ids: number[]): boolean {
  if (frame) return isDeepStrictEqual(ids, promptIdsOf(model.tokenizer, job.usage, question))
  // The model's own template may hold today's date, so only the way that its text is split can be compared.
  const text = model.tokenizer.decode(ids)
  return text.includes(question.trim()) && isDeepStrictEqual(ids, model.tokenizer.encode(text))
}

/** A file's completions in its own runtime, or else in our engine once it is read back. `runtime` names the first. */
export async function runFile(
  comparison: Comparison,
  exporter: Exporter,
  { folder, spare, file }: { folder: string; spare: string; file: ExportedFile },
): Promise<{ runtime: string | undefined; paths: Paths }> {
  const { job, source, questions } = comparison
  const { tokenizer } = source.model
  const runtime = await exporter.run(folder, file)
  if (!runtime) {
    const name = join(spare, 'restored')
    await exporter.restore(folder, name, file)
    job.host.signal.throwIfAborted()
    const paths = await job.withEngine({ name }, (kernel) => greedy(comparison, kernel))
    await rm(name, { recursive: true })
    return { runtime, paths }
  }
  const refusal = (fault: string): Error =>
    new Error(`In ${runtime.name}, ${file.path} ${fault}, so the export was not kept. Use --format merged.`)
  try {
    const paths: Paths = []
    for (const { text, promptIds, maxTokens } of questions) {
      job.host.signal.throwIfAborted()
      const made = source.frame || tokenizer.chat ? await runtime.promptOf?.(text) : undefined
      if (made && !isPrompt(comparison, text, made))
        throw refusal(`gets other prompt ids than in training for "${excerpt(text, 60)}"`)
      const path = await runtime.complete(promptIds, maxTokens)
      if (path.tokens.length === 0 || !path.tokens.every((id) => id >= 0 && id < tokenizer.size))
        throw refusal('writes no tokens, or tokens that its tokenizer lacks')
      paths.push(untilStop(source, path))
    }
    return { runtime: runtime.name, paths }
  } finally {
    await runtime.close()
  }
}

/** A model's own completions, and its logprobs on those of each candidate. */
async function judge(comparison: Comparison, kernel: Kernel, candidates: Paths[]) {
  const own = await greedy(comparison, kernel)
  const keyOf = ({ tokens }: Path, at: number): string => `${at} ${tokens}`
  // A model has scored its own completions already, and files that agree are scored once.
  const scores = new Map(own.map((path, at) => [keyOf(path, at), path.logprobs]))
  const others = new Map(
    candidates.flatMap((paths) =>
      paths.map((path, at) => [keyOf(path, at), sequenceOf(comparison.questions[at]!.promptIds, path.tokens)] as const),
    ),
  )
  const keys = [...others.keys()].filter((key) => !scores.has(key))
  const scored = keys.length > 0 ? await (await kernel.get('learner')).score(keys.map((key) => others.get(key)!)) : []
  for (const [at, key] of keys.entries()) scores.set(key, scored[at]!.logprobs)
  return { own, scoresOf: (paths: Paths) => paths.map((path, at) => scores.get(keyOf(path, at))!) }
}

type Judged = Awaited<ReturnType<typeof judge>>

async function judgeBoth(comparison: Comparison, candidates: Paths[]): Promise<[trained: Judged, base?: Judged]> {
  const { origin, weights, withEngine, host } = comparison.job
  const judgeTrained = (kernel: Kernel, base?: Judged) =>
    judge(comparison, kernel, base ? [...candidates, base.own] : candidates)
  if (origin.kind === 'adapter') {
    return withEngine(weights, async (kernel) => {
      const base = await judge(comparison, kernel, candidates)
      await (await kernel.get('learner')).setAdapter(await (await kernel.get('model')).readAdapter(origin.path))
      return [await judgeTrained(kernel, base), base]
    })
  }
  const base =
    origin.base &&
    (await withEngine(origin.base, (kernel) => judge(comparison, kernel, candidates)).catch((error: unknown) => {
      if (!isInputError(error)) throw error
      return void warn(host, `The check runs without the base model: ${messageOf(error)}`)
    }))
  return [await withEngine(weights, (kernel) => judgeTrained(kernel, base)), base]
}

/** The trials of each candidate, and those of the base model as a control. */
export async function compare(comparison: Comparison, candidates: Paths[]) {
  const [trained, base] = await judgeBoth(comparison, candidates)
  refuseDiverged(
    comparison.job,
    trained.own.flatMap(({ logprobs }) => logprobs),
  )
  function trialsOf(paths: Paths): Trial[] {
    const [byTrained, byBase] = [trained.scoresOf(paths), base?.scoresOf(paths)]
    return paths.map((path, at) => ({ path, trained: byTrained[at]!, base: byBase?.[at], own: trained.own[at]! }))
  }
  return { trials: candidates.map(trialsOf), control: base && trialsOf(base.own) }
}
