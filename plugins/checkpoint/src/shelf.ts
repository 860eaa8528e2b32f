// Checkpoints on disk. One is written under another name, flushed, and then renamed, so it is whole or absent.
import { createHash } from 'node:crypto'
import { createReadStream, existsSync } from 'node:fs'
import { mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError, isInputError, messageOf, type PluginState, type Position } from '@rlvr/core'

const FORMAT = 1
const MANIFEST = 'manifest.json'
const STATE = 'state.json'

export interface Snapshot {
  position: Position
  state: PluginState
}

/** The checkpoint with the highest validation accuracy. */
export type Best = { step: number; stage: number; score: number } | null

interface Manifest {
  format: number
  /** The SHA-256 of every other file, by path. */
  files: Record<string, string>
}

export const nameOf = (step: number): string => `step-${String(step).padStart(6, '0')}`

export class Shelf {
  constructor(readonly folder: string) {}

  pathOf(step: number): string {
    return join(this.folder, nameOf(step))
  }

  /** Newest first. */
  async steps(): Promise<number[]> {
    const names = await this.names()
    return names.flatMap((name) => (/^step-\d+$/.test(name) ? Number(name.slice(5)) : [])).sort((a, b) => b - a)
  }

  async write(snapshot: Snapshot, addWeights: (folder: string) => Promise<void>): Promise<void> {
    const { step } = snapshot.position
    const partial = join(this.folder, `.${nameOf(step)}.partial`)
    try {
      await mkdir(partial, { recursive: true })
      await addWeights(partial)
      await writeFile(join(partial, STATE), JSON.stringify(snapshot))
      const manifest: Manifest = { format: FORMAT, files: {} }
      const paths = (await readdir(partial, { recursive: true })).sort()
      for (const path of paths) {
        if ((await stat(join(partial, path))).isDirectory()) continue
        manifest.files[path.replaceAll('\\', '/')] = await digest(join(partial, path))
      }
      await writeFile(join(partial, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`)
      for (const path of [...paths, MANIFEST, '.']) await flush(join(partial, path))
      await rename(partial, this.pathOf(step))
      await flush(this.folder)
    } finally {
      await rm(partial, { recursive: true, force: true })
    }
  }

  /** The snapshot, or what is wrong with the checkpoint. */
  async read(step: number): Promise<Snapshot | string> {
    const folder = this.pathOf(step)
    let reading = MANIFEST
    try {
      const { format, files }: Manifest = JSON.parse(await readFile(join(folder, MANIFEST), 'utf8'))
      if (format > FORMAT) {
        throw new InputError(`${folder} has format ${format}, and this version reads up to ${FORMAT}. Upgrade rlvr.`)
      }
      if (format !== FORMAT || !files[STATE]) return `${MANIFEST} is incomplete`
      for (const [path, expected] of Object.entries(files)) {
        reading = path
        if ((await digest(join(folder, path))) !== expected) return `${path} does not match its checksum`
      }
      return JSON.parse(await readFile(join(folder, STATE), 'utf8'))
    } catch (error) {
      if (isInputError(error)) throw error
      return `${reading} cannot be read: ${messageOf(error)}`
    }
  }

  /** Keeps a damaged checkpoint for inspection, under a name that nothing loads. */
  async setAside(step: number): Promise<void> {
    const aside = join(this.folder, `damaged-${nameOf(step)}`)
    await rm(aside, { recursive: true, force: true })
    await rename(this.pathOf(step), aside)
  }

  /** The rename comes first, so that a kill cannot leave half a checkpoint under a good name. */
  async remove(step: number): Promise<void> {
    const doomed = join(this.folder, `.${nameOf(step)}.partial`)
    await rename(this.pathOf(step), doomed)
    await rm(doomed, { recursive: true, force: true })
  }

  /** Removes what a killed process left half done. */
  async sweep(): Promise<void> {
    for (const name of await this.names()) {
      if (name.endsWith('.partial')) await rm(join(this.folder, name), { recursive: true, force: true })
    }
  }

  /** Writes best.json, or removes it if there is no best. */
  async markBest(best: Best): Promise<void> {
    const [path, partial] = [join(this.folder, 'best.json'), join(this.folder, '.best.json.partial')]
    if (!best) return rm(path, { force: true })
    await writeFile(partial, `${JSON.stringify({ format: FORMAT, checkpoint: nameOf(best.step), ...best }, null, 2)}\n`)
    await flush(partial)
    await rename(partial, path)
  }

  private async names(): Promise<string[]> {
    return existsSync(this.folder) ? readdir(this.folder) : []
  }
}

async function digest(path: string): Promise<string> {
  const hash = createHash('sha256')
  for await (const chunk of createReadStream(path)) hash.update(chunk)
  return hash.digest('hex')
}

async function flush(path: string): Promise<void> {
  const isFolder = (await stat(path)).isDirectory()
  // Windows cannot open a folder, and flushes only what is open for writing.
  if (isFolder && process.platform === 'win32') return
  const file = await open(path, isFolder ? 'r' : 'r+')
  try {
    await file.sync()
  } catch (error) {
    // Some network file systems cannot flush a folder.
    if (!isFolder) throw error
  } finally {
    await file.close()
  }
}
