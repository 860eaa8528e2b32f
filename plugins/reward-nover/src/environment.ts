// Puts the template around another environment's prompts.

import { type Attempt, definePlugin, InputError, type Task } from '@rlvr/core'
import { amend, messagesOf, questionOf } from '@rlvr/core/helpers'
import { marksIn, writeReply } from './slots.js'
import type { Template } from './template.js'

/** A warm-up on a row with no worked text restates this much of the question. */
const RESTATED = 200

function framed(task: Task, { example, instruction, prefill }: Template): Task {
  const own = messagesOf(task)
  const start = own[0]?.role === 'system' ? 1 : 0
  const shown = example
    ? [
        { role: 'user', content: `${example.prompt}\n\n${instruction}`.trim() },
        { role: 'assistant', content: example.reply },
      ]
    : []
  const begun = prefill && own.at(-1)?.role !== 'assistant' ? [{ role: 'assistant', content: prefill }] : []
  return { ...task, prompt: [...own.slice(0, start), ...shown, ...own.slice(start), ...begun] }
}

/** A reply in the format, for a supervised warm-up. */
function modelReply(task: Task, template: Template): string {
  const { tags } = template
  const untagged = (text: string): string =>
    marksIn(text, Object.values(tags)).reduce((rest, [mark]) => rest.replaceAll(mark, ' '), text)
  const { work, answer } = template.lessonOf(task)
  const reasoning = work ?? `The task is: ${[...questionOf(task)].slice(0, RESTATED).join('')}`
  return writeReply(tags, untagged(reasoning).trim(), untagged(answer).trim())
}

export const environment = definePlugin({
  name: '@rlvr/plugin-reward-nover#environment',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      environment: {
        type: 'string',
        default: 'prompt',
        description: 'The id of the environment that renders prompts.',
      },
    },
    additionalProperties: false,
  },
  provides: ['environment'],
  requires: ({ environment }) => [{ kind: 'environment', id: environment }, 'template', 'model'],
  setup(ctx) {
    const [inner, template, { tokenizer }] = [ctx.get('environment'), ctx.get('template'), ctx.get('model')]
    const opening = `<${template.tags.reasoning}>`
    // A group resets one task many times, and the inner environment renders each task object once.
    const frames = new WeakMap<Task, Task>()
    ctx.provide('environment', {
      async reset(task, options): Promise<Attempt> {
        if (template.targetOf(task) === undefined) throw new InputError(`The task "${task.id}" ${template.lack}`)
        if (!frames.has(task)) frames.set(task, framed(task, template))
        const attempt = await inner.reset(frames.get(task)!, options)
        const { prefill = '' } = attempt
        const marks = marksIn(prefill, Object.values(template.tags))
        if (prefill.trim() && !(prefill.trimStart().startsWith(opening) && marks.length === 1)) {
          await attempt.close?.()
          throw new InputError(
            `The completion for the task "${task.id}" is prefilled with ${JSON.stringify(prefill.slice(0, 60))}, so it cannot meet the format. ` +
              `Prefill it with one ${opening} or not at all, or change template.tags.`,
          )
        }
        const expert = (): number[] => {
          const reply = modelReply(task, template)
          const given = prefill.trim() ? opening.length + Number(/\s$/.test(prefill)) : 0
          return [...tokenizer.encode(reply.slice(given)), tokenizer.stopIds[0]!]
        }
        return amend(attempt, { expert })
      },
    })
  },
})
