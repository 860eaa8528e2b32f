// Writes that leave either the old content or the new, whenever the process dies or the power fails.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, open, readdir, rm, stat, writeFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { namesIn } from './files.js'

const draftOf = (path: string): string => join(dirname(path), `.${basename(path)}.${randomUUID().slice(0, 8)}.partial`)
export const isDraft = (name: string): boolean => /^\..+\.partial$/.test(name)

/** Windows neither moves nor removes what is open elsewhere, as in the dashboard or a virus scanner. */
async function rename(from: string, to: string): Promise<void> {
  const { default: FS } = await import('stubborn-fs')
  await FS.retry.rename({ timeout: process.platform === 'win32' ? 10_000 : 0 })(from, to)
}

export const removeAll = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 5 })

/** Lets `create` make a file or a folder under a hidden name, then flushes it and moves it into place. */
export async function replacePath(path: string, create: (draft: string) => Promise<unknown>): Promise<void> {
  const [draft, old] = [draftOf(path), draftOf(path)]
  await mkdir(dirname(path), { recursive: true })
  try {
    await create(draft)
    if (await flush(draft)) {
      // A rename replaces a file, but not a folder.
      if (existsSync(path)) await rename(path, old)
      await rename(draft, path)
      await flushFolder(dirname(path))
    } else await rename(draft, path)
  } finally {
    await Promise.all([draft, old].map(removeAll))
  }
}

export const replaceText = (path: string, text: string | Iterable<string>): Promise<void> =>
  replacePath(path, (draft) => writeFile(draft, text))

/** The rename comes first, so that a kill cannot leave half a folder under a good name. */
export async function removeWhole(path: string): Promise<void> {
  const doomed = draftOf(path)
  await rename(path, doomed)
  await removeAll(doomed)
}

/** Removes what a killed process left half written in `folder`. */
export async function removeDrafts(folder: string): Promise<void> {
  for (const name of namesIn(folder).filter(isDraft)) await removeAll(join(folder, name))
}

/** Flushes a file, or a folder with all that it holds. True for a folder. */
async function flush(path: string): Promise<boolean> {
  const isFolder = (await stat(path)).isDirectory()
  if (isFolder) for (const name of await readdir(path)) await flush(join(path, name))
  // Windows flushes only what is open for writing.
  await (isFolder ? flushFolder(path) : sync(path, 'r+'))
  return isFolder
}

/** Windows and some network file systems cannot flush a folder. */
const flushFolder = (path: string): Promise<void> => sync(path, 'r').catch(() => {})

async function sync(path: string, flag: string): Promise<void> {
  const file = await open(path, flag)
  await file.sync().finally(() => file.close())
}
