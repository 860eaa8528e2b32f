import { randomUUID } from 'node:crypto'
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { InputError, messageOf } from '@rlvr/core'

const DISK_FAULTS = /^(ENOSPC|EDQUOT|EFBIG|EACCES|EPERM|EROFS|ENOTDIR|EEXIST|ENOTEMPTY)$/

/** Lets `fill` write a hidden draft, which becomes `out` only if it succeeds. Nothing is ever overwritten. */
export async function createFolder<Result>(out: string, fill: (draft: string) => Promise<Result>): Promise<Result> {
  const existing = await stat(out).catch(() => undefined)
  // An empty folder may be a mount point or the working folder, so it is filled in place.
  const draft = join(existing ? out : dirname(out), `.${basename(out)}.${randomUUID()}.partial`)
  async function refuseUsed(): Promise<void> {
    if (!existing || (existing.isDirectory() && (await readdir(out)).every((name) => name === basename(draft)))) return
    throw new InputError(`${out} exists and is not an empty folder. Nothing is overwritten: choose another --out.`)
  }
  try {
    await refuseUsed()
    await mkdir(draft, { recursive: true })
    const result = await fill(draft)
    await refuseUsed()
    if (existing) for (const name of await readdir(draft)) await rename(join(draft, name), join(out, name))
    else await rename(draft, out)
    return result
  } catch (error) {
    if (!DISK_FAULTS.test(String((error as NodeJS.ErrnoException).code))) throw error
    throw new InputError(`Cannot write ${out}: ${messageOf(error)}. Choose an --out that is free and has room.`)
  } finally {
    await rm(draft, { recursive: true, force: true }).catch(() => {})
  }
}
