// A task: its question, and what it is checked against.
import type { Task } from '@rlvr/core'
import { visible } from '../format.js'
import { Details } from './bits.js'
import { Text } from './text.js'
import { Answer } from './verdict.js'

interface TaskProps {
  task: Task
  math: boolean
  /** Its answers are code, so an indented question is too. */
  asksForCode: boolean
  needle: string | undefined
}

export function TaskBody({ task, math, asksForCode, needle }: TaskProps) {
  const messages = typeof task.prompt === 'string' ? [{ role: '', content: task.prompt }] : task.prompt
  const context = task.context ? [{ role: 'context', content: task.context }] : []
  return (
    <>
      <div class="prose prompt">
        {[...context, ...messages].map(({ role, content }, at) => {
          const isPlain = asksForCode && /^( {2}|\t)/m.test(content) && !content.includes('```')
          return (
            <div key={at} class={`turn ${isPlain ? 'code' : ''}`}>
              {role && <span class="speaker">{visible(role)}</span>}
              <Text text={content} math={math && !isPlain} needle={needle} />
            </div>
          )
        })}
      </div>
      <dl class="facts inline">
        {task.reference !== undefined && <dt>Reference</dt>}
        {task.reference !== undefined && (
          <dd>
            <Answer answer={visible(task.reference)} needle={needle} />
          </dd>
        )}
        <dt>Task</dt>
        <dd>{visible(task.id)}</dd>
      </dl>
      <Details label="Other fields" value={task.fields} />
    </>
  )
}
