import { existsSync } from 'node:fs'
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { basename, dirname, join, resolve } from 'node:path'
import { InputError, KERNEL_VERSION, messageOf } from '@rlvr/core'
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
const KERNEL_ARCHIVE = `vendor/rlvr-core-${KERNEL_VERSION}.tgz`

/** Writes a verifier package with its tests. `nameOrPath` is an npm name, or a path that ends in one. */
export async function createVerifier(nameOrPath: string, options: CreateOptions = {}): Promise<CreatedPackage> {
  const isScoped = nameOrPath.startsWith('@')
  const name = isScoped ? nameOrPath : basename(resolve(nameOrPath))
  if (!nameOrPath || !PACKAGE_NAME.test(name) || name.length > 214 || name === 'node_modules') {
    throw new InputError(
      `"${nameOrPath}" cannot name a package. Use lower-case letters, digits and "-", as in my-check or @me/my-check.`,
    )
  }
  const folder = resolve(options.folder ?? (isScoped ? basename(name) : nameOrPath))
  const texts = verifierFiles(name, KERNEL_ARCHIVE)
  const files = [...Object.keys(texts), KERNEL_ARCHIVE]
  try {
    if (existsSync(folder) && (await readdir(folder)).some((entry) => entry !== '.git')) {
      throw new Error('it is not empty')
    }
    await write(folder, texts).catch(async (error: unknown) => {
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

async function write(folder: string, texts: Record<string, string>): Promise<void> {
  for (const [file, text] of Object.entries(texts)) {
    await mkdir(dirname(join(folder, file)), { recursive: true })
    await writeFile(join(folder, file), text, { flag: 'wx' })
  }
  // The kernel is on no registry. With a copy of its own, the package builds and tests wherever it is moved.
  const kernel = dirname(dirname(createRequire(import.meta.url).resolve('@rlvr/core')))
  const file = join(folder, KERNEL_ARCHIVE)
  await mkdir(dirname(file))
  const { create } = await import('tar')
  await create({ file, cwd: kernel, prefix: 'package', gzip: true, portable: true }, ['package.json', 'dist'])
}
