import type { Attempt, Json, Message, Task, Tokenizer } from '@rlvr/core'
import { createDialogue, rewordQuestion } from '@rlvr/core/helpers'
import type { PromptOptions } from './schema.js'

/** An empty placeholder goes, with the blank space on one side. The task's own text is never scanned. */
function fill(template: string, values: Record<string, string>): string {
  const emptyNames = Object.keys(values).filter((name) => !values[name])
  const empty = `\\{(?:${emptyNames.join('|') || '$^'})\\}`
  return template
    .replace(new RegExp(`^(?:${empty}\\s*)+|\\s*${empty}`, 'g'), '')
    .replace(/\{(prompt|context|instruction|schema)\}/g, (_, name: string) => values[name]!)
}

function conversation(
  task: Task,
  { system, template, examples }: PromptOptions,
  instruction: string,
  schema: string,
): Message[] {
  const ask = (prompt: string, context = ''): string =>
    fill(template, { prompt, context, schema, instruction: prompt.includes(instruction) ? '' : instruction })
  const messages = rewordQuestion(task, (question) => ask(question, task.context))
  const opening = messages[0]?.role === 'system' ? messages.splice(0, 1) : []
  if (opening.length === 0 && system !== undefined) {
    const content = system.replace(/\{(instruction|schema)\}/g, (_, name) => (name === 'schema' ? schema : instruction))
    opening.push({ role: 'system', content })
  }
  return [
    ...opening,
    ...examples.flatMap(({ prompt, reply }) => [
      { role: 'user', content: ask(prompt) },
      { role: 'assistant', content: reply },
    ]),
    ...messages,
  ]
}

export function createRenderer(
  tokenizer: Tokenizer,
  options: PromptOptions,
  instruction = '',
): (task: Task, schema?: string) => Omit<Attempt, 'step'> {
  const dialogue = createDialogue(tokenizer, { ...options, variables: options.variables as Record<string, Json> })
  return (task, schema = '') => dialogue.open(conversation(task, options, instruction, schema), options.prefill)
}
