// Writes the files that derive from the plugins: the config's schema and types, the reference pages and the API report.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { registerHooks } from '../core/cli/dist/loader-hooks.js'
import { root } from './workspace.js'

registerHooks()
const { API_FOLDER, generatedFiles } = await import('./generate/files.js')

const files = await generatedFiles()
rmSync(join(root, API_FOLDER), { recursive: true, force: true })
for (const [file, text] of files) {
  mkdirSync(dirname(join(root, file)), { recursive: true })
  writeFileSync(join(root, file), text)
}
