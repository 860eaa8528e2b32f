import { definePlugin, InputError, type Task } from '@rlvr/core'
import { exampleOf } from '@rlvr/tool-calls'
import { redraw } from './redraw.js'

/** A conversation with no calls is read as a prompt and its completion. */
const hasExample = (task: Task): boolean =>
  !!exampleOf(task) || (Array.isArray(task.prompt) && typeof task.fields?.completion === 'string')

/** Limits a stage to the tasks that have an example conversation. So one file, with one test split, serves it and RL. */
export const withConversations = definePlugin({
  name: '@rlvr/plugin-sft#withConversations',
  kernel: '^1.0.0',
  requires: [{ kind: 'dataset', late: true }],
  setup(ctx) {
    ctx.on('tasks', async (drawn) => {
      const found = await redraw(ctx, drawn, (task) => (hasExample(task) ? [task] : []))
      if (found.length > 0) return found
      throw new InputError('no training task has a demonstration in "messages". Add some, or remove this stage.')
    })
  },
})
