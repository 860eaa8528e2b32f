// Labelled rows as the questions that a judge is asked, so that a supervised stage can teach their verdicts.
import { definePlugin, deriveSeed, InputError, type Task } from '@rlvr/core'
import { labelledOf } from './labelled.js'
import { schema } from './options.js'
import { verdictPrompt } from './prompts.js'
import { READS, textOf } from './reading.js'
import { readRubric } from './rubric.js'

const { mode, read, instruction } = schema.properties

export const lessons = definePlugin({
  name: '@rlvr/plugin-reward-judge#lessons',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      source: { type: 'string', default: 'data', description: 'The id of the dataset that has the labelled rows.' },
      mode,
      read,
      instruction,
    },
    additionalProperties: false,
  },
  provides: ['dataset'],
  requires: ({ source = 'data' }) => [{ kind: 'dataset', id: source }],
  setup(ctx, { mode, instruction, read = READS[mode] }) {
    function lessonOf(row: Task): Task {
      const place = `The row that asks ${JSON.stringify(row.prompt).slice(0, 60)}`
      const { task, response, isGood } = labelledOf(row, place)
      const criteria = mode === 'rubric' ? readRubric(task.fields?.rubric ?? '') : [undefined]
      if (criteria?.length !== 1)
        throw new InputError(`${place} needs one criterion in "rubric", which its label is for.`)
      if (mode === 'reference' && !task.reference)
        throw new InputError(`${place} has no "reference". Add it, or choose another ${ctx.id}.mode.`)
      const prompt = verdictPrompt({
        mode,
        instruction,
        task,
        response: textOf(response, read),
        criterion: criteria[0],
      })
      return { id: deriveSeed(prompt).toString(36), prompt, reference: isGood ? 'YES' : 'NO' }
    }
    const rows = ctx.get('dataset')
    ctx.provide('dataset', {
      size: rows.size,
      take: async (count) => (await rows.take(count)).map(lessonOf),
      heldOut: async (split, limit) => (await rows.heldOut(split, limit)).map(lessonOf),
    })
  },
})
