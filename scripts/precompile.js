// Compiles the built-in plugins' option schemas for the command. Loading ajv and compiling would add 0.1 s to each start.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Ajv } from 'ajv'
import standalone from 'ajv/dist/standalone/index.js'
import { packageFolders, root } from './workspace.js'

/** @param {string} path */
const load = (path) => import(pathToFileURL(join(root, path)).href)

const { ajvOptions, resolvePlan, schemaOf } = await load('core/kernel/dist/index.js')
const { validatorFile } = await load('core/cli/dist/validators.js')

const [settings] = (await resolvePlan({ plugins: [] })).stages[0].instances
const folders = packageFolders().filter((folder) => folder.startsWith('plugins'))
const modules = await Promise.all(folders.map((folder) => load(join(folder, 'dist/index.js'))))
const plugins = modules.flatMap(Object.values).filter((exported) => typeof exported.setup === 'function')

mkdirSync(join(root, 'core/cli/dist/validators'), { recursive: true })
for (const schema of [settings.plugin, ...plugins].map(schemaOf)) {
  const ajv = new Ajv({ ...ajvOptions, code: { source: true } })
  writeFileSync(validatorFile(schema), standalone.default(ajv, ajv.compile(schema)))
}
