// A project that holds all that its runs need, so that it can be edited, moved or handed to a stranger.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { root } from '../../scripts/workspace.js'
import { rlvr } from './cli.js'
import { tinyModel } from './tiny-run.js'

export const BUILT_INS = [
  'r1-zero',
  { id: 'model', options: { name: './model' } },
  { id: 'engine', options: { rank: 1, threads: 1 } },
  { id: 'data', use: '@rlvr/plugin-data', options: { path: 'tasks.jsonl' } },
  { id: 'environment', options: { prefill: null } },
  { id: 'reward', options: { parts: { format: { rubric: null } } } },
  { id: 'verifier', use: '@rlvr/plugin-verifier-text' },
  { id: 'optimizer', options: { learningRate: 0.004, schedule: 'constant' } },
  { id: 'eval', options: { tasks: 4, maxTokens: 4, temperature: 1 } },
  { id: 'run', options: { steps: 1, prompts: 2, groupSize: 4, maxTokens: 4 } },
]
export const LETTERS = ['extractor', 'verifier'].map((id) => ({ id, use: `./letters.mjs#${id}` }))

export function write(folder: string, files: Record<string, string | object>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content))
  }
}

export function edit(file: string, old: string, next: string): void {
  const text = readFileSync(file, 'utf8')
  expect(text).toContain(old)
  writeFileSync(file, text.replaceAll(old, next))
}

/** Its config is `small.json`, and nothing marks its root. */
export function smallProject(folder: string, more: unknown[] = LETTERS): string {
  const rows = Array.from({ length: 60 }, (_, at) => ({ prompt: `Say ${at}.`, reference: at % 4 === 0 ? 'n' : 'a' }))
  write(folder, {
    'tasks.jsonl': rows.map((row) => `${JSON.stringify(row)}\n`).join(''),
    'small.json': { plugins: [...BUILT_INS, ...more] },
  })
  cpSync(tinyModel, join(folder, 'model'), { recursive: true })
  cpSync(join(root, 'test/fixtures/letters.mjs'), join(folder, 'letters.mjs'))
  return folder
}

/** Runs a command that must succeed. */
export async function succeed(cwd: string, line: string, env?: NodeJS.ProcessEnv) {
  const result = await rlvr(line.split(' '), { cwd, env })
  expect(result.code, result.stderr).toBe(0)
  return result
}

/** Runs a command that must be refused, and returns its message. */
export async function refused(cwd: string, line: string): Promise<string> {
  const { code, stderr } = await rlvr(line.split(' '), { cwd })
  expect(code, `${line}\n${stderr}`).toBe(2)
  return stderr
}
