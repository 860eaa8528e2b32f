import { randomUUID } from 'node:crypto'
import { mkdir, rename, rm, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'

/** Lets `create` make a file beside `path` and then moves it into place, so that no reader sees half of it. */
export async function replaceFile(path: string, create: (draft: string) => Promise<void>): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`
  await mkdir(dirname(path), { recursive: true })
  try {
    await create(draft)
    await rename(draft, path)
  } finally {
    await rm(draft, { force: true })
  }
}

export const replaceText = (path: string, text: string): Promise<void> =>
  replaceFile(path, (draft) => writeFile(draft, text))
