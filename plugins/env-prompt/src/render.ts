import { type Attempt, InputError, type Json, type Message, type Task, type Tokenizer } from '@rlvr/core'
import type { PromptOptions } from './schema.js'

/** An empty placeholder goes, with the blank space on one side. The task's own text is never scanned. */
function fill(template: string, values: Record<string, string>): string {
  const empty = `\\{(?:${
    Object.keys(values)
      .filter((name) => !values[name])
      .join('|') || '$^'
  })\\}`
  return template
    .replace(new RegExp(`^(?:${empty}\\s*)+|\\s*${empty}`, 'g'), '')
    .replace(/\{(prompt|context|instruction)\}/g, (_, name: string) => values[name]!)
}

function conversation(task: Task, { system, template, examples }: PromptOptions, instruction: string): Message[] {
  const own = typeof task.prompt === 'string' ? [{ role: 'user', content: task.prompt }] : task.prompt
  const ask = (prompt: string, context = ''): Message => ({
    role: 'user',
    content: fill(template, { prompt, context, instruction: prompt.includes(instruction) ? '' : instruction }),
  })
  const last = own.findLastIndex(({ role }) => role === 'user')
  const messages = own.map((message, at) => (at === last ? ask(message.content, task.context) : message))
  const opening =
    messages[0]?.role === 'system'
      ? messages.splice(0, 1)
      : system === undefined
        ? []
        : [{ role: 'system', content: system.replaceAll('{instruction}', () => instruction) }]
  return [
    ...opening,
    ...examples.flatMap(({ prompt, reply }) => [ask(prompt), { role: 'assistant', content: reply }]),
    ...messages,
  ]
}

const plainTurn = ({ role, content }: Message): string =>
  role === 'system' ? `${content}\n` : `${role.charAt(0).toUpperCase()}${role.slice(1)}: ${content}`

export function renderPrompt(
  task: Task,
  tokenizer: Tokenizer,
  options: PromptOptions,
  instruction = '',
): Omit<Attempt, 'step'> {
  const { chat = !!tokenizer.chat, variables } = options
  const messages = conversation(task, options, instruction)
  // A task that ends on the assistant's turn has begun the reply itself.
  const begun = (messages.at(-1)?.role === 'assistant' ? messages.pop()!.content : '') + options.prefill
  if (!chat) {
    const text = `${messages.map(plainTurn).join('\n')}\nAssistant:${begun && ` ${begun}`}`
    return {
      promptIds: tokenizer.encode(text, { addSpecial: true }),
      prefill: begun,
      stop: [...options.stop, '\nUser:'],
    }
  }
  if (!tokenizer.chat) throw new InputError('The model has no chat template. Remove the option "chat".')
  const rendered = tokenizer.chat(messages, { variables: variables as Record<string, Json> })
  // Some templates open the thinking tag. Rewards must see it, and it must not come twice.
  const opened = /<think>\s*$/.exec(rendered.slice(-32))?.[0] ?? ''
  const added = opened ? begun.replace(/^<think>\s*/, '') : begun
  // The template writes any start token itself.
  return { promptIds: tokenizer.encode(rendered + added), prefill: opened + added, stop: options.stop }
}
