// Small edits to a task's prompt.
import type { Message, Task } from '@rlvr/core'

export const messagesOf = ({ prompt }: Task): Message[] =>
  typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : prompt

export const questionOf = (task: Task): string =>
  messagesOf(task).findLast(({ role }) => role === 'user')?.content ?? ''

/** The task with `text` after its last question. */
export function withRequest(task: Task, text: string): Task {
  if (typeof task.prompt === 'string') return { ...task, prompt: `${task.prompt}\n\n${text}` }
  const last = task.prompt.findLastIndex(({ role }) => role === 'user')
  const prompt = task.prompt.map((one, at) => (at === last ? { ...one, content: `${one.content}\n\n${text}` } : one))
  return { ...task, prompt }
}
