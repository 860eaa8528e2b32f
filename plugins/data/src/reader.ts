import { resolve } from 'node:path'
import { definePlugin, InputError } from '@rlvr/core'
import { BadRow, placeOf } from './formats/rows.js'
import { readProperties } from './options.js'
import { locate } from './sources.js'
import { openFile, openInput } from './survey.js'

/** Here `response` is the reply to be judged, and never the reference. */
const RESERVED = ['response']

export const reader = definePlugin({
  name: '@rlvr/plugin-data#reader',
  kernel: '^1.0.0',
  schema: { type: 'object', properties: readProperties, additionalProperties: false },
  provides: ['reader'],
  setup(ctx, options) {
    async function* open(path: string): AsyncGenerator<ReturnType<typeof openInput>> {
      if (path === '-') return yield openInput(options, ctx.log, RESERVED)
      const where = { base: resolve(ctx.plan.cwd), log: ctx.log, signal: ctx.signal, progress: ctx.progress }
      for (const file of await locate(path, {}, where)) yield await openFile(file, options, ctx.log, RESERVED)
    }
    ctx.provide('reader', {
      async *read(path) {
        for await (const { rows, mapper, format } of open(path)) {
          for await (const row of rows) {
            const mapped = mapper.map(row.values)
            if (mapped instanceof BadRow) throw new InputError(`${placeOf(format.label, row)}: ${mapped.message}.`)
            // Rows without a prompt would share an id.
            yield { line: row.line, task: { ...mapped.task, id: `${mapped.task.id}-${row.line}` } }
          }
        }
      },
    })
  },
})
