// Finds plugins and presets by name: in the user's project first, then among our own packages.
import { existsSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { InputError, isInputError, messageOf } from '@rlvr/core'
import { outsideRuns, storedConfig } from '@rlvr/stored-config'
import { resolve as resolveFrom } from 'import-meta-resolve'
import { registerHooks, substitute } from './loader-hooks.js'
import { howToInstall, notFound } from './missing.js'
import { manifestIn } from './project.js'

/** An export of one of the user's modules. */
export interface Loaded {
  url: string
  member: string
  value: unknown
}

const isPath = (name: string): boolean => /^(\.{1,2}([\\/]|$)|[\\/]|[a-z]:[\\/])|\.(m?[jt]s|cjs)$/i.test(name)

function tryResolve(name: string, parent: string): string | undefined {
  try {
    const url = resolveFrom(name, parent)
    return url.startsWith('file:') && existsSync(fileURLToPath(url)) ? url : undefined
  } catch {
    return undefined
  }
}

/** The file that a user's module imports, as `import` or `require` would find it. */
export const locateImport = (specifier: string, parent: string): string | undefined =>
  ['', '.js', '.json', '/index.js']
    .map((ending) => tryResolve(specifier + ending, parent))
    .find((url) => url && statSync(fileURLToPath(url)).isFile()) ?? substitute(specifier, parent)

function locateFile(name: string, base: string): string {
  const path = resolve(base, name)
  if (!existsSync(path)) throw new InputError(`${path} does not exist. Check the path.`)
  if (!statSync(path).isDirectory()) return pathToFileURL(path).href
  if (storedConfig(path)) throw new InputError(`${path} is a run, not a config or a plugin. Name a config.`)
  const { name: own, main = 'index.js' } = manifestIn(path) ?? {}
  const parent = pathToFileURL(join(path, 'package.json')).href
  const url = (own && tryResolve(own, parent)) || tryResolve(`./${main}`, parent)
  if (!url) throw new InputError(`${path} is a folder with no entry file. Build the package, or name a file.`)
  return url
}

function locatePackage(name: string, base: string): { url: string; isOurs?: boolean } {
  const project = pathToFileURL(join(outsideRuns(base), 'index.js')).href
  const short = /^[\w-]+$/.test(name)
  const candidates = short ? [/^(plugin|preset)-/.test(name) ? `@rlvr/${name}` : `@rlvr/preset-${name}`, name] : [name]
  for (const candidate of candidates) {
    const ours = candidate.startsWith('@rlvr/') ? tryResolve(candidate, import.meta.url) : undefined
    const url = tryResolve(candidate, project) ?? ours
    if (url) return { url, isOurs: url === ours }
  }
  throw notFound(name, candidates, base)
}

export async function importPackage(name: string, base: string): Promise<Record<string, unknown>> {
  const { url, isOurs } = locatePackage(name, base)
  return isOurs ? import(url) : importUserModule(url)
}

export async function importUserModule(url: string): Promise<Record<string, unknown>> {
  registerHooks()
  try {
    return await import(url)
  } catch (error) {
    if (isInputError(error)) throw error
    const path = fileURLToPath(url)
    const missing = /^Cannot find package '([^']+)' imported from/.exec(messageOf(error))?.[1]
    const fix = missing ? `. ${howToInstall(missing, dirname(path))}` : ''
    throw new InputError(`${path} failed to load: ${messageOf(error)}${fix}`, { cause: error })
  }
}

/** `name` is a package, a preset's short name or a path, with `#export` for a named export. */
export async function loadModule(specifier: string, base: string, onLoad?: (loaded: Loaded) => void): Promise<unknown> {
  const [, name = specifier, member = 'default'] = /^(.+)#(\w+)$/.exec(specifier) ?? []
  const { url, isOurs = false } = isPath(name) ? { url: locateFile(name, base) } : locatePackage(name, base)
  const exports = await (isOurs ? import(url) : importUserModule(url))
  if (!isOurs && !url.includes('/node_modules/@rlvr/')) onLoad?.({ url, member, value: exports[member] })
  if (exports[member] !== undefined) return exports[member]
  const names = Object.keys(exports)
  const fix = names.length > 0 ? `Name one as "${name}#EXPORT": ${names.join(', ')}.` : 'Export a plugin or a preset.'
  throw new InputError(`"${name}" has no ${member === 'default' ? 'default export' : `export "${member}"`}. ${fix}`)
}
