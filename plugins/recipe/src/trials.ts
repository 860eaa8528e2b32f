// Tries the model: how it does under each prompt, and how fast this machine trains it.
import {
  InputError,
  type Kernel,
  mean,
  type Players,
  peek,
  rollOut,
  type ScoredEpisode,
  type Sequence,
  type SequenceLoss,
  scoreGroups,
  sequenceOf,
  type Task,
} from '@rlvr/core'
import type { Demonstration } from './demonstrations.js'
import { now } from './workshop.js'

export interface Prompt {
  name: string
  options: Record<string, unknown>
}

export interface Trial {
  prompt: Prompt
  tasks: number
  accuracy: number
  /** The verifier's mean score, which counts partial credit. */
  score: number
  attempts: (ScoredEpisode & { task: Task })[]
  secondsPerTask: number
}

/** Enters the prompt's stage, and gives what plays it. */
async function playersFor(kernel: Kernel, { name }: Prompt): Promise<Players> {
  if (kernel.stage.name !== name) await kernel.enter(kernel.plan.stages.findIndex((stage) => stage.name === name))
  const [environment, sampler] = [await kernel.get('environment'), await kernel.get('sampler')]
  return { environment, sampler, tokenizer: (await kernel.get('model')).tokenizer, context: kernel }
}

/** The code of a failure that lies in the rows and the model, and that another engine would have too. */
export const NO_RECIPE = 'no-recipe'

const tooLong = (): InputError =>
  new InputError("The rows do not fit the model's context. Shorten them, or choose another --model.", {
    code: NO_RECIPE,
  })

/** Greedily, unless `samples` is above 1. */
export async function tryPrompt(
  kernel: Kernel,
  prompt: Prompt,
  rows: Task[],
  maxTokens: number,
  samples = 1,
): Promise<Trial> {
  const players = await playersFor(kernel, prompt)
  const { environment, sampler } = players
  const grader = await kernel.get('grader')
  const tasks: Task[] = []
  for (const task of rows) {
    if ((await peek(environment, task, kernel)).promptIds.length < sampler.contextLength) tasks.push(task)
  }
  if (tasks.length === 0) throw tooLong()
  const { signal, reporter } = kernel.host
  await sampler.sync(0)
  const started = now()
  const groups = await rollOut(tasks, players, {
    groupSize: samples,
    temperature: samples > 1 ? 1 : 0,
    maxTokens,
    seed: kernel.stage.settings.seed,
    signal,
    onProgress: (done, total) => reporter.progress({ label: `trying ${prompt.name}`, done, total }),
  })
  const scored = await scoreGroups(groups, { grader })
  const attempts = scored.flatMap(({ task, episodes }) => episodes.map((episode) => ({ ...episode, task })))
  return {
    prompt,
    tasks: rows.length,
    accuracy: mean(attempts.map(({ verdict }) => Number(verdict?.verdict === 'accepted'))),
    score: mean(attempts.map(({ verdict }) => verdict?.score ?? 0)),
    attempts,
    secondsPerTask: (now() - started) / attempts.length,
  }
}

export const correctIn = (trials: Trial[]): Trial['attempts'] =>
  trials.flatMap(({ attempts }) => attempts.filter(({ verdict }) => verdict?.verdict === 'accepted'))

export async function sequencesOf(kernel: Kernel, prompt: Prompt, found: Demonstration[]): Promise<Sequence[]> {
  const { environment, sampler, tokenizer } = await playersFor(kernel, prompt)
  const sequences = []
  for (const { task, text } of found) {
    const { promptIds } = await peek(environment, task, kernel)
    const tokens = [...tokenizer.encode(text), tokenizer.stopIds[0]!]
    if (promptIds.length + tokens.length <= sampler.contextLength) sequences.push(sequenceOf(promptIds, tokens))
  }
  if (sequences.length === 0) throw tooLong()
  return sequences
}

/** Seconds for an update. Its rate is 0, so the weights stay as they are. `seen` gets each sequence's logprobs. */
export async function timeUpdate(kernel: Kernel, sequences: Sequence[], seen: number[][] = []): Promise<number> {
  const learner = await kernel.get('learner')
  const optimizer = { learningRate: 0, beta1: 0.9, beta2: 0.999, epsilon: 1e-8, weightDecay: 0, maxGradNorm: 1 }
  kernel.host.signal.throwIfAborted()
  const started = now()
  const loss: SequenceLoss = ({ logprobs }, index) => {
    seen[index] = logprobs
    return { value: 0, dLogprobs: logprobs.map(() => -0.001) }
  }
  await learner.update(sequences, loss, { optimizer, approximate: true })
  return now() - started
}

/** Seconds to train on one sequence, from two updates on sequences of the mean length. */
export async function timeTraining(
  kernel: Kernel,
  sequences: Sequence[],
  batch: number,
  seconds: number,
): Promise<number> {
  const size = ({ promptIds, tokens }: Sequence): number => promptIds.length + tokens.length
  const usual = mean(sequences.map(size))
  const typical = sequences.toSorted((a, b) => Math.abs(size(a) - usual) - Math.abs(size(b) - usual))
  const time = async (some: Sequence[]): Promise<number> => (await timeUpdate(kernel, some)) / some.length
  // The first update also compiles the backward pass.
  const alone = await time(typical.slice(0, 1))
  const some = typical.slice(0, Math.max(2, Math.min(batch, Math.floor(seconds / alone) * 4)))
  const first = await time(some)
  return first * some.length > seconds / 2 ? first : Math.min(first, await time(some))
}
