// Works out how a stage asks its questions, from the conversations that its environment opens. So any environment will do.
import { isDeepStrictEqual } from 'node:util'
import {
  type Conversation,
  type Environment,
  type Grader,
  type Opening,
  peek,
  type RunContext,
  type Task,
  type Tokenizer,
} from '@rlvr/core'
import { createDialogue, messagesOf, questionOf } from '@rlvr/core/helpers'
import type { TrainedPrompt, Usage } from '@rlvr/run'
import { conversationOf } from './prompt.js'

export interface Stage {
  environment: Environment
  tokenizer: Tokenizer
  answerKind?: Grader['answerKind']
  context: RunContext
}

/** How many of a domain's tasks are opened. */
const SAMPLES = 5

const keyOf = (value: unknown): string => JSON.stringify(value) ?? ''

/** The value that most of them have, and how many do. */
function commonest<T>(values: T[]): { value: T | undefined; count: number } {
  const counts = new Map<string, number>()
  for (const key of values.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1)
  const count = Math.max(0, ...counts.values())
  return { value: values.find((value) => counts.get(keyOf(value)) === count), count }
}

/** The part of a task that is no part of its question: earlier messages and a context. It stays where all tasks share it. */
function withoutOwnParts(tasks: Task[]): Task[] {
  const earlierOf = (task: Task) =>
    messagesOf(task).slice(
      0,
      messagesOf(task).findLastIndex(({ role }) => role === 'user'),
    )
  const isShared = (partOf: (task: Task) => unknown): boolean =>
    tasks.length > 1 && commonest(tasks.map(partOf)).count === tasks.length
  const earlier = earlierOf(tasks[0]!)
  const differing = earlier.findIndex((_, at) => !isShared((task) => earlierOf(task)[at]))
  const shared = differing < 0 ? earlier : earlier.slice(0, differing)
  const hasOwnContext = !isShared(({ context }) => context) && tasks.some(({ context }) => context)
  return tasks.slice(0, SAMPLES).map((task) => ({
    ...task,
    ...(earlierOf(task).length > shared.length && {
      prompt: [...shared, ...messagesOf(task).slice(earlierOf(task).length)],
    }),
    ...(hasOwnContext && { context: '{context}' }),
  }))
}

/** Each way to read the conversation as a prompt with the question in it. A short question may turn up by chance too. */
function readingsOf({ messages, prefill, ...options }: Conversation, question: string): TrainedPrompt[] {
  const last = messages.findLastIndex(({ role }) => role === 'user')
  const pieces = question ? (messages[last]?.content.split(question) ?? []) : []
  const begun = messages.slice(last + 1).map(({ content }) => content)
  return pieces.slice(1).map((_, at) => ({
    ...options,
    messages: messages.slice(0, last),
    template: `${pieces.slice(0, at + 1).join(question)}{prompt}${pieces.slice(at + 1).join(question)}`,
    prefill: begun.join('') + prefill,
  }))
}

async function promptOf(all: Task[], { environment, tokenizer, context }: Stage): Promise<TrainedPrompt | undefined> {
  const tasks = withoutOwnParts(all)
  const readings: TrainedPrompt[] = []
  for (const task of tasks) {
    const { conversation, promptIds }: Opening = await peek(environment, task, context)
    if (!conversation) return undefined
    // A wrapper may have changed the tokens since.
    const isFaithful = (prompt: TrainedPrompt): boolean => {
      const again = conversationOf({ prompt: questionOf(task), context: task.context && '{context}' }, prompt)
      const whole = prompt.template.includes('{context}') ? again : conversationOf(questionOf(task), prompt)
      return isDeepStrictEqual(
        createDialogue(tokenizer, whole).open(whole.messages, whole.prefill).promptIds,
        promptIds,
      )
    }
    readings.push(...readingsOf(conversation, questionOf(task)).filter(isFaithful))
  }
  const { value, count } = commonest(readings)
  return count > tasks.length / 2 ? value : undefined
}

/** One usage, or one for each set of domains that is asked in its own way. */
export async function describeUsages(sample: Task[], stage: Stage): Promise<Usage[]> {
  const tasks = [...new Map(sample.map((task) => [keyOf([task.domain, questionOf(task)]), task])).values()]
  const usages = new Map<string, Required<Pick<Usage, 'domains'>> & Usage>()
  for (const domain of new Set(tasks.map(({ domain }) => domain))) {
    const own = tasks.filter((task) => task.domain === domain)
    const prompt = await promptOf(own, stage)
    const answerKind = commonest(own.map((task) => stage.answerKind?.(task))).value
    const usage = usages.get(keyOf(prompt)) ?? { domains: [], prompt, answerKind }
    usages.set(keyOf(prompt), usage)
    usage.domains.push(domain ?? '')
  }
  return [...usages.values()].map(({ domains, ...usage }) => (usages.size > 1 ? { domains, ...usage } : usage))
}
