import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { mkdir, readdir, rename, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { InputError, messageOf } from '@rlvr/core'

const DISK_FAULTS = /^(ENOSPC|EDQUOT|EFBIG|EACCES|EPERM|EROFS|ENOTDIR|EEXIST|ENOTEMPTY)$/

/** Lets `work` use a new folder, which is then removed, even if a second Ctrl-C ends the process at once. */
export async function withTemporary<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  await mkdir(folder, { recursive: true, mode: 0o700 })
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
  process.once('exit', remove)
  try {
    return await work()
  } finally {
    process.off('exit', remove)
    remove()
  }
}

/**
 * Lets `fill` write a hidden draft, which becomes `out` only if it succeeds. Nothing is ever overwritten.
 * `spare` is for files that are not kept. It lies on the same disk, since the system's temporary folder may be memory.
 */
export async function createFolder<Result>(
  out: string,
  fill: (draft: string, spare: string) => Promise<Result>,
): Promise<Result> {
  const existing = await stat(out).catch(() => undefined)
  // An empty folder may be a mount point or the working folder, so it is filled in place.
  const hidden = join(existing ? out : dirname(out), `.${basename(out)}.${randomUUID()}.partial`)
  const [draft, spare] = [join(hidden, 'draft'), join(hidden, 'spare')]
  async function refuseUsed(): Promise<void> {
    if (!existing || (existing.isDirectory() && (await readdir(out)).every((name) => name === basename(hidden)))) return
    throw new InputError(`${out} exists and is not an empty folder. Nothing is overwritten: choose another --out.`)
  }
  try {
    await refuseUsed()
    await mkdir(dirname(hidden), { recursive: true })
    return await withTemporary(hidden, async () => {
      await Promise.all([mkdir(draft), mkdir(spare)])
      const result = await fill(draft, spare)
      await refuseUsed()
      if (existing) for (const name of await readdir(draft)) await rename(join(draft, name), join(out, name))
      else await rename(draft, out)
      return result
    })
  } catch (error) {
    if (!DISK_FAULTS.test(String((error as NodeJS.ErrnoException).code))) throw error
    throw new InputError(`Cannot write ${out}: ${messageOf(error)}. Choose an --out that is free and has room.`)
  }
}
