// The folder of the run that this process is training.
import { mkdir, open, rmdir, truncate } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { codeOf, InputError, messageOf } from '@rlvr/contracts'
import { isDraft, removeAll, removeDrafts } from './atomic.js'
import { namesIn } from './files.js'
import { readLines } from './json.js'
import { pathsOf, stepOf } from './layout.js'
import { isLock, lockFolder } from './lock.js'
import type { StepMetrics } from './records.js'
import { Run } from './run.js'

export class RunWriter extends Run {
  private constructor(
    folder: string,
    private readonly unlock: () => Promise<void>,
    private readonly isNew: boolean,
  ) {
    super(folder)
  }

  /** Makes and locks a folder below `parent`, named after the time. */
  static async fresh(parent: string): Promise<RunWriter> {
    const stamp = new Date().toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '')
    for (let copy = 1; ; copy++) {
      const folder = join(parent, copy === 1 ? stamp : `${stamp}-${copy}`)
      if (await make(folder)) return new RunWriter(folder, await lockFolder(folder), true)
    }
  }

  /** Locks `folder`, which must be empty or, for a resume, a run's. */
  static async claim(folder: string, resume: boolean): Promise<RunWriter> {
    const isNew = await make(folder)
    const unlock = await lockFolder(folder).catch((error: unknown) => {
      throw codeOf(error) ? unwritable(folder, error) : error
    })
    const names = namesIn(folder).filter((name) => !isLock(name) && !isDraft(name))
    // A config that cannot be read is refused by whoever reads it, with the cause.
    const hasConfig = names.includes(basename(pathsOf(folder).config))
    if (names.length === 0 || (resume && hasConfig)) return new RunWriter(folder, unlock, isNew)
    await unlock()
    throw new InputError(
      hasConfig
        ? `${folder} already holds a run. Add --resume to continue it, or choose another --out.`
        : `${folder} is not empty, and holds no run. Choose an empty or a new folder for --out.`,
    )
  }

  /** `discard` takes back the config of a run that never began, so that the same command can be tried again. */
  async close(discard = false): Promise<void> {
    if (discard) await removeAll(this.paths.config)
    await this.unlock()
    if (discard && this.isNew) await rmdir(this.folder).catch(() => {})
  }

  addMetrics(metrics: StepMetrics): Promise<void> {
    return append(this.paths.metrics, `${JSON.stringify(metrics)}\n`)
  }

  /** Drops all that came after `step`, since the run is about to make it again, and all that is half written. */
  async rewind(step: number): Promise<void> {
    const { summary, metrics, rollouts, index, evaluations, checkpoints, trackers, stages } = this.paths
    await removeAll(summary)
    await mkdir(rollouts, { recursive: true })
    const byStep = [rollouts, index, evaluations]
    const byStage = namesIn(stages).map((name) => join(stages, name))
    for (const folder of [this.folder, checkpoints, trackers, ...byStep, ...byStage]) await removeDrafts(folder)
    for (const folder of byStep) {
      for (const name of namesIn(folder)) if (stepOf(name) > step) await removeAll(join(folder, name))
    }
    await append(metrics, '')
    await truncate(metrics, await lengthUpTo(metrics, step))
  }
}

async function append(path: string, text: string): Promise<void> {
  const file = await open(path, 'a')
  try {
    await file.appendFile(text)
    await file.datasync()
  } finally {
    await file.close()
  }
}

/** The bytes of the whole lines up to `step`. A killed run may have left half a line after them. */
async function lengthUpTo(path: string, step: number): Promise<number> {
  let length = 0
  for await (const { text, row } of readLines(path)) {
    if (!(Number(row?.step) <= step)) break
    length += Buffer.byteLength(text) + 1
  }
  return length
}

/** True if the folder is new. */
async function make(folder: string): Promise<boolean> {
  try {
    return (await mkdir(folder, { recursive: true })) !== undefined
  } catch (error) {
    throw unwritable(folder, error)
  }
}

const unwritable = (folder: string, error: unknown): InputError =>
  new InputError(`${folder} cannot be the run folder (${messageOf(error)}). Choose another --out.`)
