import { existsSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { basename, join, resolve } from 'node:path'
import { InputError, messageOf } from '@rlvr/core'
import { archivePackage, archivePath, archiveTexts, installedPackages, withDependencies } from './archive.js'
import { PROJECT_NEEDS, projectFiles } from './project-template.js'
import { type Template, writeTexts } from './template.js'
import { umbrellaFiles } from './umbrella.js'
import { verifierFiles } from './verifier-template.js'

export interface CreateOptions {
  /** Where to write the package. Defaults to its name, less any scope, in the working folder. */
  folder?: string | undefined
}

export interface CreatedPackage {
  name: string
  folder: string
  files: string[]
}

const PACKAGE_NAME = /^(@[a-z0-9][a-z0-9._-]*\/)?[a-z0-9][a-z0-9._-]*$/

/** Writes a verifier package with its tests. `nameOrPath` is an npm name, or a path that ends in one. */
export async function createVerifier(nameOrPath: string, options: CreateOptions = {}): Promise<CreatedPackage> {
  return create(nameOrPath, options, verifierFiles, withDependencies('@rlvr/core'))
}

/** Writes a project with a typed config and tasks, which depends on copies of all the installed rlvr packages. */
export async function createProject(nameOrPath: string, options: CreateOptions = {}): Promise<CreatedPackage> {
  const vendored = installedPackages()
  const missing = PROJECT_NEEDS.filter((name) => !vendored.has(name))
  if (missing.length > 0) {
    throw new InputError(`A new project gets copies of the installed packages. Install ${missing.join(', ')} first.`)
  }
  return create(nameOrPath, options, projectFiles, vendored)
}

/** Whoever has the command can import from `rlvr`. */
const hasCommand = (vendored: Map<string, string>): boolean => vendored.has('@rlvr/cli')

/** `vendored` has the folders of the packages to copy, by name. */
async function create(
  nameOrPath: string,
  options: CreateOptions,
  template: Template,
  vendored: Map<string, string>,
): Promise<CreatedPackage> {
  const isScoped = nameOrPath.startsWith('@')
  const name = isScoped ? nameOrPath : basename(resolve(nameOrPath))
  if (!nameOrPath || !PACKAGE_NAME.test(name) || name.length > 214 || name === 'node_modules') {
    throw new InputError(
      `"${nameOrPath}" cannot name a package. Use lower-case letters, digits and "-", as in my-check or @me/my-check.`,
    )
  }
  const folder = resolve(options.folder ?? (isScoped ? basename(name) : nameOrPath))
  const names = [...vendored.keys(), ...(hasCommand(vendored) ? ['rlvr'] : [])].sort()
  const texts = template(name, Object.fromEntries(names.map((one) => [one, `file:${archivePath(one)}`])))
  const files = [...Object.keys(texts), ...names.map(archivePath)]
  try {
    if (existsSync(folder) && (await readdir(folder)).some((entry) => entry !== '.git')) {
      throw new Error('it is not empty')
    }
    await write(folder, texts, vendored).catch(async (error: unknown) => {
      // Half a package would block the next try.
      const made = files.map((file) => join(folder, file.split('/')[0]!))
      await Promise.allSettled(made.map((path) => rm(path, { recursive: true, force: true })))
      throw error
    })
  } catch (error) {
    throw new InputError(`Cannot create the package in ${folder}: ${messageOf(error)}. Choose another name or --dir.`)
  }
  return { name, folder, files }
}

async function write(folder: string, texts: Record<string, string>, vendored: Map<string, string>): Promise<void> {
  await writeTexts(folder, texts)
  for (const [name, source] of vendored) await archivePackage(source, join(folder, archivePath(name)))
  if (hasCommand(vendored))
    await archiveTexts(umbrellaFiles(vendored, [...vendored.keys()]), join(folder, archivePath('rlvr')))
}
