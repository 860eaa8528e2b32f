// The package `rlvr`, which gives all the others one import path: `rlvr/plugin-grpo` is `@rlvr/plugin-grpo`.
import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { KERNEL_VERSION } from '@rlvr/core'
import { json } from './template.js'

const COMMAND = `#!/usr/bin/env node
await import(new URL('bin.js', import.meta.resolve('@rlvr/cli')).href)
`

export interface EntryPoint {
  /** What follows `rlvr/`, or `index`. */
  file: string
  /** The module that it re-exports, and that module's path among installed packages. */
  specifier: string
  code: string
}

/** `packages` has each package's folder, by name. */
export function entryPointsOf(packages: Map<string, string>): EntryPoint[] {
  const modules = [...packages].flatMap(([name, folder]) => {
    const { exports = {} } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
    return Object.entries<string>(exports).flatMap(([subpath, code]) => {
      const specifier = name + subpath.slice(1)
      return code.endsWith('.js') ? { file: basename(specifier), specifier, code: name + code.slice(1) } : []
    })
  })
  return [{ file: 'index', specifier: '@rlvr/cli', code: '@rlvr/cli/dist/index.js' }, ...modules]
}

/** The text of the module `rlvr/FILE`. */
export const reExport = (file: string, from: string): string =>
  `export * from '${from}'\n${/^(plugin|preset)-/.test(file) ? `export { default } from '${from}'\n` : ''}`

/** Its files. It has a module for each of `packages`, which works once that is installed, and it depends on `needed`. */
export function umbrellaFiles(
  packages: Map<string, string>,
  needed: string[],
  about: object = {},
): Record<string, string> {
  const manifest = {
    name: 'rlvr',
    version: KERNEL_VERSION,
    type: 'module',
    bin: { rlvr: 'dist/rlvr.js' },
    exports: { '.': './dist/index.js', './schema.json': './dist/schema.json', './*': './dist/*.js' },
    files: ['dist'],
    ...about,
    dependencies: Object.fromEntries(needed.map((name) => [name, KERNEL_VERSION])),
  }
  const modules = entryPointsOf(packages).flatMap(({ file, specifier }) =>
    ['js', 'd.ts'].map((ending) => [`dist/${file}.${ending}`, reExport(file, specifier)]),
  )
  return {
    'package.json': json(manifest),
    'dist/rlvr.js': COMMAND,
    'dist/schema.json': readFileSync(join(packages.get('@rlvr/cli')!, 'schema.json'), 'utf8'),
    ...Object.fromEntries(modules),
  }
}
