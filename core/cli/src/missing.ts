// What to tell a user whose config names a package that is not installed.
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { InputError, KERNEL_VERSION, suggest } from '@rlvr/core'
import { foldersUp } from '@rlvr/stored-config'
import { manifestIn } from './project.js'

const ADD_COMMANDS = { 'pnpm-lock.yaml': 'pnpm add', 'yarn.lock': 'yarn add' }

/** `@scope/name` or `name`, without a path within the package. */
const packageOf = (specifier: string): string => /^(@[^/]+\/)?[^/]*/.exec(specifier)![0]

const quoted = (path: string): string => (/^[\w@./\\:-]+$/.test(path) ? path : `"${path}"`)

/** The config schema lists every built-in, installed or not. */
function builtInPackages(): string[] {
  const { definitions } = JSON.parse(readFileSync(new URL('../schema.json', import.meta.url), 'utf8'))
  return definitions.builtIn.enum.filter((name: string) => /^@[^#]+$/.test(name))
}

/** The folder of tarballs that the project installed the command from, if it did. */
function tarballsOf(project: string): string | undefined {
  const { dependencies, devDependencies } = manifestIn(project) ?? {}
  const file = /^file:(.+\.tgz)$/.exec({ ...dependencies, ...devDependencies }['@rlvr/cli'] ?? '')?.[1]
  return file && dirname(resolve(project, file))
}

/** One sentence with the command that installs `specifier` in the project that holds `base`. */
export function howToInstall(specifier: string, base: string): string {
  const name = packageOf(specifier)
  const project = foldersUp(base).find(manifestIn) ?? base
  const add = Object.entries(ADD_COMMANDS).find(([lock]) => existsSync(join(project, lock)))?.[1] ?? 'npm install'
  const folder = builtInPackages().includes(name) && tarballsOf(project)
  if (!folder) return `To add it, run: ${add} ${name}`

  const tarball = join(folder, `${name.replace('@rlvr/', 'rlvr-')}-${KERNEL_VERSION}.tgz`)
  const pack = `npm run pack -- ${name} --out ${quoted(folder)}`
  const first = existsSync(tarball) ? '' : `run "${pack}" in a clone of rlvr, and then here `
  // No registry has the libraries or plugins that it needs, so their tarballs go with it.
  const all = join(quoted(folder), '*.tgz')
  // No shell on Windows expands a pattern by itself.
  const files = process.platform === 'win32' ? `(Get-Item ${quoted(join(folder, '*.tgz'))}), in PowerShell` : all
  return `To add it, ${first}run: ${add} --ignore-scripts ${files}`
}

/** `candidates` are the packages that `name` may stand for. */
export function notFound(name: string, candidates: string[], base: string): InputError {
  const builtIns = builtInPackages()
  const builtIn = candidates.find((candidate) => builtIns.includes(candidate))
  if (builtIn)
    return new InputError(`${builtIn} is not installed in ${base}. ${howToInstall(builtIn, base)}`, {
      code: 'not-installed',
    })

  const presets = builtIns.flatMap((one) => /^@rlvr\/preset-(.+)/.exec(one)?.[1] ?? [])
  const plugin = builtIns.find((one) => one === `@rlvr/plugin-${name}`)
  const guess = plugin ? ` Did you mean "${plugin}"?` : suggest(name, name.startsWith('@rlvr/') ? builtIns : presets)
  const listed = candidates.length > 1 ? ` The built-in presets are: ${presets.join(', ')}.` : ''
  return new InputError(`Cannot find "${name}" from ${base}.${guess}${listed} ${howToInstall(name, base)}`, {
    code: 'not-found',
  })
}
