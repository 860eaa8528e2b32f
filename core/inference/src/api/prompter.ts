// Decides what the model reads for a question, and how its reply is read.
import type { Conversation, Message, Tokenizer } from '@rlvr/core'
import { createDialogue } from '@rlvr/core/helpers'
import type { Question } from '@rlvr/server'
import { type SyntaxOptions, startOfJson } from '@rlvr/tool-calls'
import { type Calling, createToolWriter } from './tools.js'

export interface Prompt {
  conversation: Conversation
  /** The start of the reply, where the request has forced one. */
  forced?: string | undefined
  /** Absent if the reply may call no tool. */
  calling?: Calling | undefined
}

function jsonGuide({ schema, description }: NonNullable<Question['format']>): string {
  const rule = schema && `The JSON follows this schema: ${JSON.stringify(schema)}`
  return ['Write only the answer, as JSON.', description, rule].filter(Boolean).join(' ')
}

function withGuide(messages: Message[], guide: string): Message[] {
  const [first, ...rest] = messages
  if (!guide) return messages
  if (first?.role !== 'system') return [{ role: 'system', content: guide }, ...messages]
  return [{ role: 'system', content: `${first.content}\n\n${guide}` }, ...rest]
}

export type Prompter = (question: Question) => Prompt

export function createPrompter(tokenizer: Tokenizer, syntax: SyntaxOptions = {}): Prompter {
  const writeTools = createToolWriter(tokenizer, syntax)
  const opensThinking = (): boolean => createDialogue(tokenizer).write([{ role: 'user', content: '?' }]).prefill !== ''

  return (question) => {
    const { messages: turns, format } = question
    const { messages, guide, start, calling, ...dialogue } = writeTools(question)
    const guides = [guide, format && jsonGuide(format)].filter(Boolean).join('\n\n')
    // A last message of the assistant's is the start of the reply already.
    const startsJson = format && !calling && turns.at(-1)!.role !== 'assistant'
    const forced = startsJson ? startOfJson(format.schema ?? { type: 'object' }) : start
    const prefill = forced ? (opensThinking() ? '</think>\n\n' : '') + forced : ''
    return { conversation: { ...dialogue, messages: withGuide(messages, guides), prefill }, forced, calling }
  }
}
