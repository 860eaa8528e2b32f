// The questions on which an export is compared with the trained model.
import { type Model, sum } from '@rlvr/core'
import { questionOf } from '@rlvr/core/helpers'
import { tasksOf } from '@rlvr/inference'
import { Run } from '@rlvr/run'
import type { Job } from './job.js'
import { promptIdsOf } from './prompt.js'

const [FEWEST, MOST] = [4, 8]
/** The shortest of this many tasks are asked. */
const POOL = 24

/** In parameters × prompt tokens, for each file. A large model gets fewer and shorter completions, so its check takes about as long. */
const WORK = 3.6e11
/** Writing a token takes about as long as reading this many. */
const WRITING = 8

const FIXED = [
  'What is 17 + 26?',
  'Write a Python function that doubles x.',
  'Où est Tokyo (東京) ?',
  'Name three rivers.',
  'Give {"a": 1} one more key.',
  "Why's the sky blue?",
  'Sort these:\n\n12,  7, 305',
  'Say hello.',
]

export interface Question {
  /** As a bare user message. */
  text: string
  /** With the trained prompt and the task's context. */
  promptIds: number[]
  maxTokens: number
}

/** Held-out questions that the run has kept, filled up with fixed ones. */
export async function questionsFor({ origin: { run }, usage }: Job, model: Model): Promise<Question[]> {
  const tasks = run ? await tasksOf(new Run(run.folder)) : []
  const own = tasks.filter(({ domain }) => [undefined, domain].includes(usage.domain))
  const context = Number(model.config.max_position_embeddings ?? model.config.n_positions ?? Infinity)
  const parameters = sum(Object.values(await model.weights()).map(({ shape }) => shape.reduce((a, b) => a * b, 1)))
  const tokens = WORK / parameters
  const length = Math.max(12, Math.min(48, Math.floor(tokens / MOST / (WRITING + 1))))
  function ask(question: string, about?: string): Question {
    // llama.cpp leaves out a tokenizer's Unicode normalisation, which is no fault of the export.
    const text = question.normalize()
    const promptIds = promptIdsOf(model.tokenizer, usage, { prompt: text, context: about })
    return { text, promptIds, maxTokens: Math.min(length, context - promptIds.length) }
  }
  const held = [...new Map(own.map((task) => [questionOf(task), task.context]))]
    .slice(0, POOL)
    .map(([text, about]) => ask(text, about))
    .sort((a, b) => a.promptIds.length - b.promptIds.length)
  const fitting = [...held, ...FIXED.map((text) => ask(text))].filter(({ maxTokens }) => maxTokens > 0).slice(0, MOST)
  const costs = fitting.map(({ promptIds, maxTokens }) => promptIds.length + WRITING * maxTokens)
  return fitting.filter((_, at) => at < FEWEST || sum(costs.slice(0, at + 1)) <= tokens)
}
