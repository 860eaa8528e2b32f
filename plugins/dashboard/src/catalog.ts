// Finds the runs in a folder. A request can only pick one of these: no path is ever built from it.
import { readdirSync, realpathSync, statSync } from 'node:fs'
import { basename, join, relative, sep } from 'node:path'
import { InputError } from '@rlvr/core'
import { isPlainFolder, isRun, Run } from '@rlvr/run'

const DEPTH = 3
/** No link is followed, so nothing outside the served folder can be reached. */
const GUARDED = { guarded: true }

export interface Listed {
  /** The folder's path below the one that is served. */
  id: string
  /** The same as its user would type it. */
  path: string
  run: Run
}

function runsBelow(folder: string, depth: number): string[] {
  try {
    if (isRun(folder, GUARDED)) return [folder]
    if (depth === 0) return []
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.') && entry.name !== 'node_modules')
      .flatMap(({ name }) => runsBelow(join(folder, name), depth - 1))
  } catch {
    // A folder that is closed to us, or has just been removed, holds no run to show.
    return []
  }
}

export class Catalog {
  readonly root: string
  private known = new Map<string, Listed>()

  /** `path` is one run, or a folder of runs. */
  constructor(private readonly path: string) {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats?.isDirectory()) {
      const fault = stats ? 'is not a folder' : 'does not exist'
      throw new InputError(`${path} ${fault}. Name a run's folder, or a folder of runs.`)
    }
    this.root = realpathSync.native(path)
  }

  list(): Listed[] {
    const runs = runsBelow(this.root, DEPTH).map((folder) => ({
      id: relative(this.root, folder).split(sep).join('/') || basename(folder),
      path: join(this.path, relative(this.root, folder)),
      run: new Run(folder, GUARDED),
    }))
    this.known = new Map(runs.map((listed) => [listed.id, listed]))
    return runs
  }

  find(id: string): Listed | undefined {
    if (!this.known.has(id)) this.list()
    const listed = this.known.get(id)
    return listed && isPlainFolder(listed.run.folder) ? listed : undefined
  }
}
