// The runs in test/fixtures/formats, which scripts/store-runs.js makes.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { root } from '../../scripts/workspace.js'
import { rlvr } from './cli.js'
import { scratch } from './scratch.js'
import { readJson, readLines } from './tiny-run.js'

const fixtures = join(root, 'test/fixtures')
export const formats = join(fixtures, 'formats')
export const stored = readdirSync(formats).flatMap((format) =>
  readdirSync(join(formats, format)).map((kind) => `${format}/${kind}`),
)

/** A copy, with the files that the run borrowed. It is a project that has moved. */
export function restore(name: string) {
  const cwd = scratch()
  cpSync(join(formats, name), cwd, { recursive: true })
  cpSync(join(fixtures, 'models/llama'), join(cwd, 'model'), { recursive: true })
  cpSync(join(fixtures, 'letters.mjs'), join(cwd, 'letters.mjs'))
  const summary = readJson(cwd, 'run/summary.json')
  async function succeed(args: string[], env?: NodeJS.ProcessEnv) {
    const result = await rlvr([...args, '--json'], { cwd, env })
    expect(result.code, result.stderr).toBe(0)
    expect(result.stderr).not.toMatch(/damaged|cannot be read|newer/i)
    return result.lines()
  }
  return { cwd, summary, succeed }
}

export const isLora = (name: string): boolean => existsSync(join(formats, name, 'run/adapter'))

export async function evaluatesExportsAndResumes(
  name: string,
  env?: NodeJS.ProcessEnv,
  edit?: (cwd: string) => void,
): Promise<void> {
  const { cwd, summary, succeed } = restore(name)
  edit?.(cwd)
  const { n, strict, lenient } = summary.eval.after
  expect(await succeed(['eval', 'run'], env)).toMatchObject([{ n, strict, lenient }])

  await succeed(['export', 'run', '--out', 'exported'], env)
  const weights = isLora(name) ? 'adapter_model.safetensors' : 'model.safetensors'
  const trained = readFileSync(join(cwd, 'run', isLora(name) ? 'adapter' : 'model', weights))
  expect(readFileSync(join(cwd, 'exported', weights)).equals(trained)).toBe(true)

  const metrics = readLines(cwd, 'run/metrics.jsonl')
  await succeed(['train', '--resume', '--out', 'run', '--steps', '3'], env)
  const resumed = readLines(cwd, 'run/metrics.jsonl')
  expect(resumed).toEqual([...metrics, expect.objectContaining({ step: summary.steps + 1 })])
  expect(resumed.at(-1).version).toBeGreaterThan(metrics.at(-1).version)
}
