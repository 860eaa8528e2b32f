// Folders in which a reader follows the pages: data files, earlier runs, and a tiny model under each real model's name.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, expect } from 'vitest'
import { entryPoints, reExport } from '../../scripts/umbrella.js'
import { root } from '../../scripts/workspace.js'
import { rlvr } from '../support/cli.js'
import { tinyModel } from '../support/models.js'
import { files } from './files.js'
import { smallSettings } from './small.js'

const MODELS = [
  'HuggingFaceTB/SmolLM2-135M-Instruct',
  'HuggingFaceTB/SmolLM2-360M-Instruct',
  'Qwen/Qwen2.5-0.5B-Instruct',
  'Qwen/Qwen2.5-1.5B-Instruct',
]
const COMMIT = '0'.repeat(40)

const home = mkdtempSync(join(tmpdir(), 'rlvr-docs-'))
afterAll(() => rmSync(home, { recursive: true, force: true }))

export const env = { HF_HOME: join(home, 'hf'), HF_HUB_CACHE: join(home, 'hf/hub'), HF_HUB_OFFLINE: '1' }
export const smallFlags = smallSettings().flatMap((setting) => ['--set', setting])

export function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
}

for (const name of MODELS) {
  const cached = join(env.HF_HUB_CACHE, `models--${name.replace('/', '--')}`)
  write(join(cached, 'refs/main'), COMMIT)
  cpSync(tinyModel(), join(cached, 'snapshots', COMMIT), { recursive: true })
}

for (const name of ['rlvr', '@rlvr/cli']) {
  const exports = { '.': './index.js', './*': './*.js' }
  write(join(home, 'node_modules', name, 'package.json'), JSON.stringify({ name, type: 'module', exports }))
  for (const { file, code } of entryPoints()) {
    const path = join(root, file === 'index' ? 'test/docs/small.js' : `node_modules/${code}`)
    write(join(home, 'node_modules', name, `${file}.js`), reExport(file, pathToFileURL(path).href))
  }
}
for (const name of readdirSync(join(root, 'node_modules/@rlvr')).filter((name) => name !== 'cli')) {
  symlinkSync(join(root, 'node_modules/@rlvr', name), join(home, 'node_modules/@rlvr', name))
}
for (const name of ['openai', 'ai', '@ai-sdk', 'zod']) {
  symlinkSync(join(root, 'test/node_modules', name), join(home, 'node_modules', name))
}
write(join(home, 'package.json'), '{ "type": "module" }')

export function newProject(): string {
  const folder = mkdtempSync(join(home, 'page-'))
  for (const [name, text] of Object.entries(files)) write(join(folder, name), text)
  cpSync(join(root, 'docs/examples'), join(folder, 'docs/examples'), { recursive: true })
  return folder
}

let earlier: Promise<string> | undefined

async function trainOnce(): Promise<string> {
  const cwd = newProject()
  const args = ['train', 'quickstart', '--out', 'run', '--set', 'eval.every=1', ...smallFlags]
  const { code, stderr } = await rlvr(args, { cwd, env })
  expect(code, stderr).toBe(0)
  return join(cwd, 'run')
}

function earlierRun(): Promise<string> {
  earlier ??= trainOnce()
  return earlier
}

const givens: [RegExp, () => string | Promise<string>][] = [
  [/\bruns\/(first|second|mine|multi)\b/g, earlierRun],
  [/\bmy-adapter\b|\bsome-peft-folder\b/g, async () => join(await earlierRun(), 'adapter')],
  [/\.\/base\b/g, () => tinyModel()],
]

/** Makes the runs, adapters and models that `text` reads, where the page has not made them itself. */
export async function provide(folder: string, text: string): Promise<void> {
  const reads = text.includes('--resume') ? text : text.replace(/(--out|out:) \S+/g, '')
  for (const [pattern, source] of givens) {
    for (const [name] of reads.matchAll(pattern)) {
      if (!existsSync(join(folder, name))) cpSync(await source(), join(folder, name), { recursive: true })
    }
  }
}
