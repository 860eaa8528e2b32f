// One episode: calls and their results, until a turn makes no call.

import { type Attempt, type Extractor, type Message, rejected, type Task, type Verdict } from '@rlvr/core'
import { type Dialogue, paragraphs, rewordQuestion, withSystem } from '@rlvr/core/helpers'
import { verdictFor } from '@rlvr/faults'
import type { Syntax } from '@rlvr/tool-calls'
import { expertAnswer, expertCalls } from './demonstration.js'
import type { ToolsOptions } from './schema.js'
import type { Tool } from './tool.js'
import type { Result, Runner } from './toolbox.js'

export interface Setting {
  options: ToolsOptions
  /** The servers' own, for the system message. */
  instructions: string[]
  dialogue: Dialogue
  syntax: Syntax
  tools: Map<string, Tool>
  run: Runner
  extractor: Extractor | undefined
  signal: AbortSignal
}

function opening(task: Task, { options, instructions, syntax, extractor }: Setting): Message[] {
  const { instruction = '' } = extractor ?? {}
  const messages = rewordQuestion(task, (question) =>
    paragraphs(task.context, question, question.includes(instruction) ? '' : instruction),
  )
  return withSystem(messages, options.system, ...instructions, syntax.guide)
}

/** Keeps both ends, since a program's error comes last. */
function shortened(text: string, most: number): string {
  if (text.length <= most) return text
  const half = Math.floor(most / 2)
  return `${text.slice(0, half).replace(/\p{Cs}$/u, '')}[${text.length - 2 * half} characters left out]${text.slice(-half).replace(/^\p{Cs}/u, '')}`
}

export function begin(task: Task, setting: Setting): Attempt {
  const { options, dialogue, syntax, tools, run, extractor, signal } = setting
  const opened = dialogue.open(opening(task, setting))
  const context = { task, state: {}, signal }
  const counts = { turns: 0, calls: 0, errors: 0 }
  let prefill = opened.prefill ?? ''
  return {
    ...opened,
    ownDeadline: true,
    close: () => Promise.all([...tools.values()].map(async (tool) => tool.close?.(context))),
    expert() {
      // The last turn that the limit allows is for the answer.
      const call = expertCalls(task, [...tools.keys()]).slice(0, options.maxTurns - 1)[counts.turns]
      return dialogue.say((prefill && '</think>\n') + (call ? syntax.write(call) : expertAnswer(task, extractor)))
    },
    async step(action) {
      counts.turns++
      const end = (ruling?: Verdict) => ({ done: true, outcome: { ...counts }, ...(ruling && { ruling }) }) as const
      const calls = syntax.read(prefill + action.text)
      if (calls.length === 0) return end()
      // Such a turn has no answer, and a lenient reading must not find one among the arguments.
      if (action.stop === 'length') return end(rejected('cut-off'))
      if (counts.turns >= options.maxTurns) return end(rejected('turn-limit'))
      const results: string[] = []
      for (const [at, call] of calls.slice(0, options.maxCalls + 1).entries()) {
        const excess = at === options.maxCalls && {
          error: `a turn may make ${options.maxCalls} calls, and the rest were not made`,
        }
        const result: Result = excess || ('error' in call ? call : await run(call, context))
        counts.calls++
        if ('fault' in result)
          return end(verdictFor('environment', { kind: 'infrastructure', message: result.fault }, true))
        if ('error' in result) counts.errors++
        results.push(
          syntax.wrap(shortened('error' in result ? `Error: ${result.error}` : result.text, options.maxResult)),
        )
      }
      // Many templates refuse two messages of the user in a row.
      const observation = dialogue.observe(action, syntax.role === 'user' ? results.join('\n') : results, syntax.role)
      prefill = observation.prefill ?? ''
      return { done: false, observation, outcome: { ...counts } }
    },
  }
}
