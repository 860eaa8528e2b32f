// One episode. Each request of the agent's is a turn of the policy, and the agent's next request is the observation.
import { type Attempt, type Extractor, rejected, type Task, type Tokenizer } from '@rlvr/core'
import { createDialogue, messagesOf } from '@rlvr/core/helpers'
import { type Lesson, startLesson } from './lesson.js'
import { type Staging, startAgent } from './live.js'
import { replyTo } from './prompts.js'
import { Sequences } from './sequences.js'

export interface Setting extends Staging {
  tokenizer: Tokenizer
  contextLength: number
  extractor: Extractor | undefined
}

const finish: Attempt['step'] = () => ({ done: true })

/** Stands for the agent's prompt where that is only measured, so that the agent runs for real episodes alone. */
export function estimate(task: Task, { tokenizer }: Setting): Attempt {
  const { promptIds } = createDialogue(tokenizer).open(messagesOf(task))
  return { promptIds, isEstimate: true, step: finish }
}

export async function begin(task: Task, seed: number, setting: Setting): Promise<Attempt> {
  const { options, tokenizer, contextLength } = setting
  const { ask, close } = await startAgent(task, seed, setting)
  const first = await ask().catch(async (error: unknown) => {
    await close()
    throw error
  })
  if (!('question' in first)) return { promptIds: [], ruling: first.ruling, step: finish, close }

  const sequences = new Sequences(first, tokenizer, contextLength)
  const counts = { turns: 0, toolCalls: 0 }
  let request = first
  let lesson: Lesson | undefined
  return {
    promptIds: first.promptIds,
    prefill: first.prefill,
    ...first.limits,
    close,
    expert() {
      lesson ??= startLesson(task, first, setting)
      return lesson.say()
    },
    async step(action) {
      const { events, message } = await replyTo(request, action, tokenizer)
      sequences.add(request, action, message)
      counts.turns++
      counts.toolCalls += message.calls.length
      const outcome = { ...counts, sequences: sequences.count }

      const next = await (lesson?.ask ?? ask)({ action, events, message })
      if (!('question' in next)) return { done: true, outcome, ...next }
      if (counts.turns >= options.maxTurns) return { done: true, outcome, ruling: rejected('turn-limit') }
      request = next
      return { done: false, outcome, observation: sequences.observe(request) }
    },
  }
}
