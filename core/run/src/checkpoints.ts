// A run's checkpoints. Each is whole or absent, and has a manifest by which damage is found.
import { existsSync } from 'node:fs'
import { mkdir, readdir, rename, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf, type PluginState, type Position } from '@rlvr/contracts'
import { removeAll, removeWhole, replacePath } from './atomic.js'
import { sha256Of } from './digest.js'
import { namesIn, RunFileError } from './files.js'
import { RUN_FORMAT, readRunFile, runFileText, writeRunFile } from './json.js'
import { pathsOf, type RunPaths, stepName, stepOf } from './layout.js'

const MANIFEST = 'manifest.json'
const STATE = 'state.json'
const LEARNER = 'learner'

export interface Snapshot {
  position: Position
  state: PluginState
}

/** The checkpoint with the highest validation accuracy. */
export type Best = { step: number; stage: number; score: number } | null

interface Manifest {
  format: number
  /** The SHA-256 of every other file, by path. */
  files?: Record<string, string>
  /** It is kept only for its weights, and cannot be resumed from. */
  weightsOnly?: boolean
}

export const isCheckpoint = (folder: string): boolean => existsSync(join(folder, MANIFEST))

export class Checkpoints {
  readonly paths: RunPaths

  constructor(run: string) {
    this.paths = pathsOf(run)
  }

  /** Newest first. */
  steps(): number[] {
    const names = namesIn(this.paths.checkpoints).filter((name) => /^step-\d+$/.test(name))
    return names.map(stepOf).sort((a, b) => b - a)
  }

  /** The folder that the learner saved its state in. */
  learnerOf(step: number): string {
    return join(this.paths.checkpointOf(step), LEARNER)
  }

  stageOf(step: number): number | undefined {
    return readRunFile<Snapshot>(join(this.paths.checkpointOf(step), STATE))?.position?.stage
  }

  /** `addWeights` gets the checkpoint's folder, and an empty one inside it for the learner's state. */
  write(snapshot: Snapshot, addWeights: (folder: string, learner: string) => Promise<void>): Promise<void> {
    return replacePath(this.paths.checkpointOf(snapshot.position.step), async (draft) => {
      await mkdir(join(draft, LEARNER), { recursive: true })
      await addWeights(draft, join(draft, LEARNER))
      await writeFile(join(draft, STATE), JSON.stringify(snapshot))
      const files: Manifest['files'] = {}
      for (const path of (await readdir(draft, { recursive: true })).sort()) {
        if ((await stat(join(draft, path))).isFile())
          files[path.replaceAll('\\', '/')] = await sha256Of(join(draft, path))
      }
      await writeFile(join(draft, MANIFEST), runFileText({ files }))
    })
  }

  /**
   * The snapshot, or what is wrong with the checkpoint, or undefined if it is kept only for its weights. A newer format
   * is not damage, and throws.
   */
  async read(step: number): Promise<Snapshot | string | undefined> {
    const folder = this.paths.checkpointOf(step)
    let reading = MANIFEST
    try {
      const manifest = readRunFile<Manifest>(join(folder, MANIFEST))
      if (manifest?.format !== RUN_FORMAT || !manifest.files?.[STATE]) return `${MANIFEST} is missing or incomplete`
      if (manifest.weightsOnly) return undefined
      for (const [path, expected] of Object.entries(manifest.files)) {
        reading = path
        if (path.split(/[\\/]/).includes('..')) return `${MANIFEST} lists ${path}, which is outside the checkpoint`
        if ((await sha256Of(join(folder, path))) !== expected) return `${path} does not match its checksum`
      }
      return readRunFile<Snapshot>(join(folder, STATE))!
    } catch (error) {
      if (!(error instanceof RunFileError)) return `${reading} cannot be read: ${messageOf(error)}`
      if (error.code === 'newer') throw error
      return `${reading} cannot be read: ${error.reason}`
    }
  }

  /** Keeps a damaged checkpoint for inspection, under a name that nothing loads. */
  async setAside(step: number): Promise<void> {
    const aside = join(this.paths.checkpoints, `damaged-${stepName(step)}`)
    await removeAll(aside)
    await rename(this.paths.checkpointOf(step), aside)
  }

  /** Keeps the newest `keep` whole, and of an older `best` only its weights. */
  async prune(keep: number, best: Best): Promise<void> {
    for (const step of this.steps().slice(keep)) {
      await (step === best?.step ? this.dropLearner(step) : removeWhole(this.paths.checkpointOf(step)))
    }
  }

  /** The manifest changes first, so that a kill cannot leave what looks like damage. */
  private async dropLearner(step: number): Promise<void> {
    if (!existsSync(this.learnerOf(step))) return
    const path = join(this.paths.checkpointOf(step), MANIFEST)
    const files = Object.entries(readRunFile<Manifest>(path)?.files ?? {})
    const kept = files.filter(([file]) => !file.startsWith(`${LEARNER}/`))
    await writeRunFile(path, { files: Object.fromEntries(kept), weightsOnly: true })
    await removeAll(this.learnerOf(step))
  }

  best(): Best {
    return readRunFile<Best>(this.paths.best) ?? null
  }

  markBest(best: Best): Promise<void> {
    const path = this.paths.best
    return best ? writeRunFile(path, { checkpoint: stepName(best.step), ...best }) : removeAll(path)
  }
}
