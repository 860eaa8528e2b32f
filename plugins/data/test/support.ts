import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { type Entry, Kernel, resolvePlan, use } from '@rlvr/core'
import { onTestFinished } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import data, { type DataOptions, readTasks } from '../src/index.js'

export const fixture = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url))

export const jsonl = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')

export const sums = (count: number, start = 0) =>
  Array.from({ length: count }, (_, at) => ({
    prompt: `What is ${start + at} + 1?`,
    reference: String(start + at + 1),
  }))

export function write(name: string, content: string | Buffer, folder = scratch()) {
  const path = join(folder, name)
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
  return path
}

export async function read(path: DataOptions['path'], options: Partial<DataOptions> = {}) {
  const [warnings, notes]: string[][] = [[], []]
  const log = { warn: (text: string) => warnings.push(text), info: (text: string) => notes.push(text) }
  const rows = []
  for await (const row of readTasks({ path, ...options }, { log })) rows.push(row)
  const tasks = rows.map(({ task }) => task)
  const pairs = tasks.map(({ prompt, reference }) => [prompt, reference])
  return { rows, tasks, pairs, warnings: warnings.join('\n'), notes: notes.join('\n') }
}

export const readRows = (rows: object[], options: Partial<DataOptions> = {}) =>
  read(write('rows.jsonl', jsonl(rows)), options)

export async function boot(plugins: Entry[], settings = {}) {
  const warnings: string[] = []
  const message = ({ level, text }) => level === 'warn' && warnings.push(text)
  const kernel = new Kernel(await resolvePlan({ plugins, ...settings }), { reporter: { message, progress() {} } })
  onTestFinished(() => kernel.close())
  const dataset = await kernel.get('dataset')
  const save = async () => {
    const state = {}
    await kernel.emit('checkpoint', state)
    return JSON.parse(JSON.stringify(state))
  }
  return { kernel, dataset, warnings, save }
}

export const bootRows = (rows: object[], options: Partial<DataOptions> = {}, settings = {}, more: Entry[] = []) =>
  boot([use(data, { options: { path: write('rows.jsonl', jsonl(rows)), ...options } }), more], settings)
