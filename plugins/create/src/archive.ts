// Tarballs of the installed packages. They are on no registry, so what is created gets copies of its own.
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs'
import { cp, mkdir, mkdtemp, rm } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { KERNEL_VERSION } from '@rlvr/core'
import { writeTexts } from './template.js'

const SCOPE = '@rlvr'

/** Where the tarball of the package `name` goes, within what is created. */
export const archivePath = (name: string): string =>
  `vendor/${name.replace(`${SCOPE}/`, 'rlvr-')}-${KERNEL_VERSION}.tgz`

/** The folder of each of our packages that is installed beside this one, by name. */
export function installedPackages(): Map<string, string> {
  const found = new Map<string, string>()
  // The nearest folder that holds the command ends the search, so that another installation further up adds nothing.
  for (const modules of createRequire(import.meta.url).resolve.paths(`${SCOPE}/core`) ?? []) {
    const scope = join(modules, SCOPE)
    for (const entry of existsSync(scope) ? readdirSync(scope) : []) {
      const name = `${SCOPE}/${entry}`
      if (!found.has(name) && existsSync(join(scope, entry, 'dist'))) found.set(name, realpathSync(join(scope, entry)))
    }
    if (found.has(`${SCOPE}/cli`)) break
  }
  return found
}

/** The folders of the package `name` and of all of ours that it needs, by name. */
export function withDependencies(name: string): Map<string, string> {
  const installed = installedPackages()
  const needed = new Set([name])
  for (const one of needed) {
    const { dependencies, peerDependencies } = JSON.parse(
      readFileSync(join(installed.get(one)!, 'package.json'), 'utf8'),
    )
    for (const other of Object.keys({ ...dependencies, ...peerDependencies }))
      if (installed.has(other)) needed.add(other)
  }
  return new Map([...installed].filter(([one]) => needed.has(one)))
}

/** Packs what `fill` puts in an empty folder into `file`, as npm would. */
async function archive(file: string, fill: (folder: string) => Promise<void>): Promise<void> {
  const cwd = await mkdtemp(join(tmpdir(), 'rlvr-pack-'))
  try {
    await fill(cwd)
    await mkdir(dirname(file), { recursive: true })
    const { create } = await import('tar')
    await create({ file, cwd, prefix: 'package', gzip: true, portable: true }, readdirSync(cwd))
  } finally {
    await rm(cwd, { recursive: true, force: true })
  }
}

/** Packs the built package in `source`. */
export function archivePackage(source: string, file: string): Promise<void> {
  const manifest = readFileSync(join(source, 'package.json'), 'utf8').replaceAll('workspace:^', `^${KERNEL_VERSION}`)
  const listed: string[] = [...JSON.parse(manifest).files, 'README.md', 'LICENSE']
  const paths = listed.filter((path) => !path.startsWith('!') && existsSync(join(source, path)))
  const filter = (path: string): boolean => basename(path) !== '__pycache__'
  return archive(file, async (folder) => {
    for (const path of paths) await cp(join(source, path), join(folder, path), { recursive: true, filter })
    await writeTexts(folder, { 'package.json': manifest })
  })
}

export const archiveTexts = (texts: Record<string, string>, file: string): Promise<void> =>
  archive(file, (folder) => writeTexts(folder, texts))
