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
