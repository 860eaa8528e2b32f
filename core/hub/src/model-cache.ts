// One model's folder in the cache that Hugging Face's clients share.
import { copyFile, link, mkdir, readFile, stat, symlink } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import { replacePath, replaceText } from '@rlvr/run'
import { COMMIT } from './revision.js'
import type { HubSettings } from './settings.js'

const isFile = async (path: string): Promise<boolean> => (await stat(path).catch(() => undefined))?.isFile() ?? false

export class ModelCache {
  readonly folder: string

  constructor(
    name: string,
    private readonly settings: HubSettings,
  ) {
    this.folder = join(settings.cache, `models--${name.replace('/', '--')}`)
  }

  path = (commit: string, file: string): string => join(this.folder, 'snapshots', commit, file)

  blob = (etag: string): string => join(this.folder, 'blobs', etag)

  /** The path of the first of `files` that is cached. */
  async find(commit: string, ...files: string[]): Promise<string | undefined> {
    for (const file of files) if (await isFile(this.path(commit, file))) return this.path(commit, file)
    return undefined
  }

  async commitOf(revision: string): Promise<string | undefined> {
    if (COMMIT.test(revision)) return revision
    const commit = (await readFile(join(this.folder, 'refs', revision), 'utf8').catch(() => '')).trim()
    return /^\w+$/.test(commit) ? commit : undefined
  }

  async setCommit(revision: string, commit: string): Promise<void> {
    if (revision !== commit) await replaceText(join(this.folder, 'refs', revision), commit)
  }

  /** True if a client has noted that the commit has no such file, or has listed the commit without it. */
  async lacks(commit: string, file: string): Promise<boolean> {
    if (await isFile(join(this.folder, '.no_exist', commit, file))) return true
    const tree = await readFile(join(this.folder, 'trees', `${commit}.json`), 'utf8')
      .then(JSON.parse)
      .catch(() => {})
    return tree?.format_version === 1 && tree.files instanceof Object && !(file in tree.files)
  }

  /** Only saves a request next time, so a read-only cache is no fault. */
  async noteLacking(commit: string, file: string): Promise<void> {
    await replaceText(join(this.folder, '.no_exist', commit, file), '').catch(() => {})
  }

  /** Puts a blob in a snapshot. Windows and some file systems have no symbolic links. */
  async publish(commit: string, file: string, etag: string): Promise<void> {
    const [path, blob] = [this.path(commit, file), this.blob(etag)]
    await mkdir(dirname(path), { recursive: true })
    if (this.settings.symlinks) await symlink(relative(dirname(path), blob), path).catch(() => {})
    if (!(await isFile(path))) await replacePath(path, (draft) => link(blob, draft).catch(() => copyFile(blob, draft)))
  }
}
