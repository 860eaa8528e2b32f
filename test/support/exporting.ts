// `rlvr export` in this process, and tiny runs for it.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { loadModel, loadPlan } from '@rlvr/cli'
import type { CommandContext, Entry, Exporter, Host, PluginContext } from '@rlvr/core'
import { conversationOf, EXPORTERS } from '@rlvr/inference'
import plugin from '@rlvr/plugin-export'
import { expect } from 'vitest'
import { scratch } from './scratch.js'
import { tinyProject, tinyRun } from './tiny-run.js'

interface Extras {
  /** Stands in for the one that `--format` names. */
  exporter?: Exporter
  signal?: AbortSignal
}

function settingOf({ exporter, signal = new AbortController().signal }: Extras = {}) {
  // biome-ignore lint/suspicious/noExplicitAny: tests assert on the shape
  const seen = { warnings: [] as string[], record: {} as any, text: '' }
  const host: Host = {
    signal,
    reporter: { message: ({ level, text }) => void (level === 'warn' && seen.warnings.push(text)), progress() {} },
    print: (record, text) => void Object.assign(seen, { record, text }),
  }
  const setup = (ctx: PluginContext) => ctx.provide('exporter', exporter!)
  const own = { name: 'test-exporter', kernel: '^1.0.0', provides: ['exporter'], setup } as Entry
  const swap = (entry: Entry) => (exporter && Object.values<unknown>(EXPORTERS).includes(entry) ? own : entry)
  const plan: CommandContext['plan'] = (target, extra) =>
    loadPlan({ config: { plugins: (target as { plugins: Entry[] }).plugins.map(swap) }, extra })
  return { seen, host, plan }
}

/** `out` is a new folder, unless the flags have that key. */
export async function exportHere(target: string, given: CommandContext['flags'] = {}, extras?: Extras) {
  const { seen, ...setting } = settingOf(extras)
  const flags = 'out' in given ? given : { ...given, out: join(scratch(), 'out') }
  await plugin.commands!.export!.run({ args: [target], flags, overrides: [], ...setting })
  const out = flags.out as string
  return { ...seen, out, read: (file: string) => readFileSync(join(out, file), 'utf8') }
}

/** What `rlvr chat` gives the model, and gets back. */
export async function greedyOf(target: string, questions: string[], options = {}) {
  const model = await loadModel(target, options, settingOf().host)
  const { prompt, maxTokens = 32 } = model.usage
  const replies = []
  for (const question of questions) {
    const { promptIds, pieces } = model.reply(conversationOf(question, prompt), { maxTokens })
    const tokens: number[] = []
    for await (const { token } of pieces) tokens.push(token.id)
    replies.push({ promptIds, tokens })
  }
  await model.close()
  return replies
}

/** The folder of a run of two steps. */
export async function runWith(entries: Entry[], cwd = scratch()): Promise<string> {
  const brief = [
    { id: 'run', options: { steps: 2 } },
    { id: 'eval', options: { tasks: 8, maxTokens: 16 } },
  ]
  tinyProject(cwd, [...brief, ...entries])
  const { status, reason } = await tinyRun(cwd, { out: 'run' })
  expect(status, reason).toBe('finished')
  return join(cwd, 'run')
}

/** By their paths within `folder`. */
export const contentsOf = (folder: string): Record<string, Buffer> =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path, readFileSync(join(folder, path))]),
  )
