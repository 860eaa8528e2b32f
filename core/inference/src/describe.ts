// Works out how a stage asks its questions, from the conversations that its environment opens. So any environment will do.
import { isDeepStrictEqual } from 'node:util'
import {
  type Conversation,
  type Environment,
  type Grader,
  type Instance,
  type Message,
  peek,
  type RunContext,
  type Task,
  type Tokenizer,
} from '@rlvr/core'
import { createDialogue, messagesOf, questionOf } from '@rlvr/core/helpers'
import { redact, type TrainedPrompt, type Usage } from '@rlvr/run'
import { conversationOf } from './prompt.js'

export interface Stage {
  environment: Environment
  tokenizer: Tokenizer
  extractor: Instance | undefined
  answerKind?: Grader['answerKind']
  maxTokens: number
  context: RunContext
}

/** How many tasks are opened to find one prompt. */
const SAMPLES = 5
/** Fewer of a domain's tasks than this may share a context by chance. */
const FEWEST = 4

const keyOf = (value: unknown): string => JSON.stringify(value) ?? ''

/** The value that most of them have, and how many do. */
function commonest<T>(values: T[]): { value: T | undefined; count: number } {
  const counts = new Map<string, number>()
  for (const key of values.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1)
  const count = Math.max(0, ...counts.values())
  return { value: values.find((value) => counts.get(keyOf(value)) === count), count }
}

const lastAsked = (messages: readonly Message[]): number => messages.findLastIndex(({ role }) => role === 'user')
const earlierIn = (task: Task): Message[] => messagesOf(task).slice(0, Math.max(0, lastAsked(messagesOf(task))))

/** Takes a task's earlier messages and context out of it, unless all of `tasks` have the same: those are the prompt's. */
function generaliser(tasks: Task[]): (task: Task) => Task {
  const isShared = (partOf: (task: Task) => unknown): boolean =>
    tasks.length > 1 && commonest(tasks.map(partOf)).count === tasks.length
  const earlier = earlierIn(tasks[0]!)
  const differing = earlier.findIndex((_, at) => !isShared((task) => earlierIn(task)[at]))
  const shared = differing < 0 ? earlier : earlier.slice(0, differing)
  const hasOwnContext = !isShared(({ context }) => context) && tasks.some(({ context }) => context)
  return (task) => {
    const { length } = earlierIn(task)
    const prompt = length > shared.length ? [...shared, ...messagesOf(task).slice(length)] : task.prompt
    return { ...task, prompt, ...(hasOwnContext && { context: '{context}' }) }
  }
}

/** Each way to read the conversation as a prompt with the question in it. A short question may turn up by chance too. */
function readingsOf({ messages, prefill, ...options }: Conversation, question: string): TrainedPrompt[] {
  const last = lastAsked(messages)
  const pieces = question ? (messages[last]?.content.split(question) ?? []) : []
  const begun = messages.slice(last + 1).map(({ content }) => content)
  return pieces.slice(1).map((_, at) => ({
    ...options,
    messages: messages.slice(0, last),
    template: `${pieces.slice(0, at + 1).join(question)}{prompt}${pieces.slice(at + 1).join(question)}`,
    prefill: begun.join('') + prefill,
  }))
}

/** The prompt that gives most of the tasks the very tokens that the environment gives them. */
async function promptOf(tasks: Task[], { environment, tokenizer, context }: Stage): Promise<TrainedPrompt | undefined> {
  const sample = tasks.filter((_, at) => at % Math.ceil(tasks.length / SAMPLES) === 0)
  const readings: TrainedPrompt[] = []
  for (const task of sample) {
    const { conversation, promptIds } = await peek(environment, task, context)
    if (!conversation) return undefined
    function isFaithful(prompt: TrainedPrompt): boolean {
      const again = conversationOf(
        { prompt: questionOf(task), context: /\{context\}/.exec(prompt.template)?.[0] },
        prompt,
      )
      return isDeepStrictEqual(
        createDialogue(tokenizer, again).open(again.messages, again.prefill).promptIds,
        promptIds,
      )
    }
    readings.push(...readingsOf(conversation, questionOf(task)).filter(isFaithful))
  }
  const { value, count } = commonest(readings)
  return count > sample.length / 2 ? value : undefined
}

/** First the usage of most tasks, and then those of the domains that are asked in another way. */
export async function describeUsages(given: Task[], stage: Stage): Promise<Usage[]> {
  const all = [...new Map(given.map((task) => [keyOf([task.domain, questionOf(task)]), task])).values()]
  if (all.length === 0) return []
  async function usageOf(tasks: Task[]): Promise<Usage> {
    const prompt = await promptOf(tasks.map(generaliser(tasks.length < FEWEST ? all : tasks)), stage)
    const answerKind = commonest(tasks.map((task) => stage.answerKind?.(task))).value
    const { plugin, options } = stage.extractor ?? {}
    const extractor = plugin && { plugin: plugin.name, options: redact(options, plugin.schema) }
    // A usage is stored and exported, so it holds no secret.
    return redact(JSON.parse(JSON.stringify({ prompt, extractor, answerKind, maxTokens: stage.maxTokens }))) as Usage
  }
  const lookOf = ({ prompt }: Usage): string => keyOf(prompt && conversationOf('?', prompt))
  const usual = await usageOf(all)
  const domains = new Set(all.map(({ domain }) => domain))
  const others: Usage[] = []
  for (const domain of domains.size > 1 ? domains : []) {
    const usage = await usageOf(all.filter((task) => task.domain === domain))
    if (domain !== undefined && lookOf(usage) !== lookOf(usual)) others.push({ domain, ...usage })
  }
  return [usual, ...others]
}
