import { resolve } from 'node:path'
import { definePlugin, InputError } from '@rlvr/core'
import { BadRow, placeOf } from './formats/rows.js'
import { readProperties } from './options.js'
import { locate } from './sources.js'
import { openFile } from './survey.js'

export const reader = definePlugin({
  name: '@rlvr/plugin-data#reader',
  kernel: '^1.0.0',
  schema: { type: 'object', properties: readProperties, additionalProperties: false },
  provides: ['reader'],
  setup(ctx, options) {
    ctx.provide('reader', {
      async *read(path) {
        const where = { base: resolve(ctx.plan.cwd), log: ctx.log, signal: ctx.signal, progress: ctx.progress }
        for (const file of await locate(path, {}, where)) {
          // Here `response` is the reply to be judged, and never the reference.
          const { rows, mapper } = await openFile(file, options, ctx.log, ['response'])
          for await (const row of rows) {
            const mapped = mapper.map(row.values)
            if (mapped instanceof BadRow) throw new InputError(`${placeOf(file.label, row)}: ${mapped.message}.`)
            // Rows without a prompt would share an id.
            yield { line: row.line, task: { ...mapped.task, id: `${mapped.task.id}-${row.line}` } }
          }
        }
      },
    })
  },
})
