// The manual's example agent, in a project of its own.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { root } from '../../scripts/workspace.js'
import { samplesOf } from '../docs/markdown.js'

export const AGENTS_PAGE = 'docs/agents.md'

/** One file that Node runs, from one of the example's. */
export const bundle = (file: string): string =>
  buildSync({ entryPoints: [file], bundle: true, platform: 'node', format: 'esm', packages: 'external', write: false })
    .outputFiles[0]!.text

/** Copies the example into `folder` and writes its tasks, as the page's first commands do. */
export function writeShop(folder: string): void {
  cpSync(join(root, 'docs/examples/shop'), join(folder, 'shop'), { recursive: true })
  execFileSync(process.execPath, ['--input-type=module'], { cwd: folder, input: bundle(join(folder, 'shop/tasks.ts')) })
}

/** The same, with the page's config and the packages that it imports. */
export function shopProject(folder: string): string {
  writeShop(folder)
  const { file, code } = samplesOf(AGENTS_PAGE).find(({ file }) => file === 'rlvr.config.ts')!
  writeFileSync(join(folder, file!), code)
  mkdirSync(join(folder, 'node_modules'))
  for (const name of ['ai', '@ai-sdk', 'zod'])
    symlinkSync(join(root, 'test/node_modules', name), join(folder, 'node_modules', name))
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }')
  return folder
}
