// Plays a task's example conversation in the agent's place, for a supervised stage. It starts from the agent's own first
// request, so the model learns with the agent's instructions and tools. No tool runs: the results are the example's.
import { accepted, type Extractor, InputError, type Task, type Tokenizer } from '@rlvr/core'
import { createDialogue } from '@rlvr/core/helpers'
import type { Turn } from '@rlvr/server'
import { type ExampleTurn, exampleOf } from '@rlvr/tool-calls'
import type { Asker } from './live.js'
import type { Prepare, Request } from './prompts.js'

export interface Lesson {
  /** The tokens of the example's next turn. */
  say(): number[]
  ask: Asker
}

function turnsOf(task: Task, { calling }: Request, extractor: Extractor | undefined): ExampleTurn[] {
  const example = exampleOf(task)
  if (example) return example
  const { reference, fields: { completion } = {} } = task
  if (typeof completion === 'string') return [{ text: completion, said: [] }]
  // The bare answer would teach an agent with tools to guess.
  if (reference !== undefined && !calling) return [{ text: extractor?.write?.(reference) ?? reference, said: [] }]
  throw new InputError(
    `The task "${task.id}" has no demonstration in "messages". To train only on the tasks that have one, use "@rlvr/plugin-sft#conversations" in this stage.`,
  )
}

export function startLesson(
  task: Task,
  first: Request,
  { prepare, tokenizer, extractor }: { prepare: Prepare; tokenizer: Tokenizer; extractor: Extractor | undefined },
): Lesson {
  const turns = turnsOf(task, first, extractor)
  const refuse = (problem: string): InputError =>
    new InputError(`The demonstration of the task "${task.id}" ${problem}`)
  let request = first

  function say(): number[] {
    const { calling, question, forced = '', prefill, conversation } = request
    const { text, call } = turns[0]!
    if (call && !calling?.accepts(call)) {
      const offered = question.tools.map(({ name }) => name).join(', ') || 'none'
      throw refuse(`calls "${call.name}", which the agent does not offer. Its tools are: ${offered}.`)
    }
    const whole = [!(call && forced) && text, call && calling!.syntax.write(call)].filter(Boolean).join('\n')
    if (!whole.startsWith(forced))
      throw refuse(`must start with ${forced}, as the agent's request makes its completion do.`)
    const closing = !forced && prefill.includes('<think>') && !whole.includes('</think>') ? '</think>\n' : ''
    return createDialogue(tokenizer, conversation).say(closing + whole.slice(forced.length))
  }

  const ask: Asker = async (answer) => {
    const { text, result, said } = turns.shift()!
    if (turns.length === 0) return { result: text, ruling: accepted('example') }
    const results: Turn[] = result === undefined ? [] : [{ role: 'tool', content: result, callId: 'call' }]
    const messages = [...request.question.messages, answer!.message, ...results, ...said]
    request = prepare({ ...request.question, messages, toolChoice: 'auto' })
    return request
  }
  return { say, ask }
}
