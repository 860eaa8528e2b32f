import type { Message, Task } from '@rlvr/contracts'

/** The prompt as a conversation. */
export const messagesOf = ({ prompt }: Pick<Task, 'prompt'>): Message[] =>
  typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : prompt

/** The last message of the user's. */
export const questionOf = (task: Pick<Task, 'prompt'>): string =>
  messagesOf(task).findLast(({ role }) => role === 'user')?.content ?? ''

/** A new conversation, with the last message of the user's rewritten. */
export function rewordQuestion(task: Pick<Task, 'prompt'>, reword: (question: string) => string): Message[] {
  const messages = messagesOf(task)
  const last = messages.findLastIndex(({ role }) => role === 'user')
  return messages.map((message, at) => (at === last ? { ...message, content: reword(message.content) } : message))
}

/** The parts that are not empty, with a blank line between them. */
export const paragraphs = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join('\n\n')

/** A new conversation, whose system message is its own or else `fallback`, followed by the `guides`. */
export function withSystem(messages: Message[], fallback: string | undefined, ...guides: string[]): Message[] {
  const own = messages[0]?.role === 'system' ? messages[0] : undefined
  const content = paragraphs(own ? own.content : fallback, ...guides)
  return [...(content ? [{ role: 'system', content }] : []), ...messages.slice(own ? 1 : 0)]
}
