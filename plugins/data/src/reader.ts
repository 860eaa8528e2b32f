import { createReadStream } from 'node:fs'
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { definePlugin, deriveSeed, InputError, type Json, messageOf, type Task } from '@rlvr/core'

/** Reads a file's rows as tasks, with no splits and no validation. */
export interface Reader {
  /** Every row, in order. A missing prompt is `''`, and columns that the layout does not use are in `task.fields`. */
  read(path: string): AsyncIterable<{ line: number; task: Task }>
}

declare module '@rlvr/core' {
  interface Services {
    reader: Reader
  }
}

function toTask({ prompt, question, reference, answer, ...fields }: Record<string, Json>): Task {
  const task: Task = { id: '', prompt: (prompt ?? question ?? '') as Task['prompt'], fields }
  task.id = deriveSeed(JSON.stringify(task.prompt)).toString(16)
  const text = String(reference ?? answer ?? '')
  const mark = reference === undefined ? text.lastIndexOf('####') : -1
  if (mark >= 0) fields.completion = text
  if (text) task.reference = mark >= 0 ? text.slice(mark + 4).trim() : text
  return task
}

export async function* readRows(path: string): AsyncGenerator<{ line: number; task: Task }> {
  let line = 0
  try {
    for await (const text of createInterface({ input: createReadStream(path), crlfDelay: Infinity })) {
      line++
      if (text.trim()) yield { line, task: toTask(JSON.parse(text)) }
    }
  } catch (error) {
    throw new InputError(`Cannot read ${path}${line ? `, line ${line}` : ''}: ${messageOf(error)}`)
  }
}

export const reader = definePlugin({
  name: '@rlvr/plugin-data#reader',
  kernel: '^1.0.0',
  provides: ['reader'],
  setup: (ctx) => ctx.provide('reader', { read: (path) => readRows(resolve(ctx.plan.cwd, path)) }),
})
