// The files that a run has read, kept apart from later downloads. The Hub itself keeps no old Parquet conversion.
import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { copyFile, link, mkdir, readFile, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { replacePath, sha256Of } from '@rlvr/run'

const INDEX = 'files.json'

/** It is stored with whatever else it holds. */
export interface KeptFile {
  path: string
  /** What the file is read as, such as a split. */
  split: string
}

export class Snapshots {
  constructor(private readonly folder: string) {}

  /** Equal for the same bytes in the same splits, whatever the files are called. */
  async digestOf(files: KeptFile[]): Promise<string> {
    const hash = createHash('sha256')
    for (const { path, split } of files) hash.update(split + (await sha256Of(path)))
    return hash.digest('hex')
  }

  /** Hard links take no room, and outlive the cached files, which a download replaces and never edits. */
  async keep(digest: string, files: KeptFile[]): Promise<void> {
    if (await this.find(digest)) return
    await replacePath(join(this.folder, digest), async (draft) => {
      await mkdir(draft)
      const kept = files.map((file, at) => ({ ...file, path: `${at}-${basename(file.path)}` }))
      for (const [at, { path }] of files.entries()) {
        const copy = join(draft, kept[at]!.path)
        await link(path, copy).catch(() => copyFile(path, copy))
      }
      await writeFile(join(draft, INDEX), JSON.stringify(kept))
    })
  }

  /** Undefined unless all the files are there. */
  async find<File extends KeptFile>(digest: string): Promise<File[] | undefined> {
    // The digest comes from a run folder, which may be a stranger's.
    if (!/^[0-9a-f]{64}$/.test(digest)) return undefined
    const kept: File[] | undefined = await readFile(join(this.folder, digest, INDEX), 'utf8')
      .then(JSON.parse)
      .catch(() => undefined)
    const files = kept?.map((file) => ({ ...file, path: join(this.folder, digest, file.path) }))
    return files?.every(({ path }) => existsSync(path)) ? files : undefined
  }
}
