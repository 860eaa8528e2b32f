// A stored run, as seen from the user's working folder: where its project is now, and how far its word counts.
import { existsSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { openRun, type RunConfig } from '@rlvr/run'
import { foldersUp, holds, outsideRuns, projectAround, realPath } from './folders.js'
import { asPortable, configFileOf, placed } from './portable.js'
import { readSeal } from './seal.js'

export interface StoredRun {
  folder: string
  /** With the paths that its files have now. */
  config: RunConfig
  /** This user made it, so it only repeats what they asked for. Any other run is a stranger's word. */
  isOwn: boolean
  /** Whether a file or folder belongs to the project that the user works in, and did not come with the run. */
  isUsers(path: string): boolean
}

/** The files that the run was made from. */
const filesOf = (config: RunConfig): string[] => [
  ...[configFileOf(config) ?? []].flat(),
  ...(config.inputs ?? []).flatMap((inputs) =>
    Object.entries(inputs).flatMap(([option, { path }]) => (/^(run|store)\./.test(option) ? [] : path)),
  ),
]

export function openStored(folder: string, cwd = '.'): StoredRun {
  const { run, config: written } = openRun(resolve(cwd, folder))
  const [real, here] = [realPath(run.folder), outsideRuns(realPath(resolve(cwd)))]
  const stored = asPortable(written, real)
  const { isSigned, isInPlace } = readSeal(written, real)

  const home = resolve(real, stored.project!)
  const marked = projectAround(here)
  const around = foldersUp(here).filter((one) => holds(marked ?? one, one))
  // A copy of the project that the user works in comes before the original, unless the run lies in that.
  const isHomeFirst = holds(home, here) || (isInPlace && holds(home, real))
  const { project, config } = (isHomeFirst ? [home, ...around] : [...around, home])
    .map((project) => ({ project, config: placed(stored, project, real) }))
    .map((one) => ({ ...one, found: filesOf(one.config).filter(existsSync).length }))
    .reduce((best, one) => (one.found > best.found ? one : best))

  // Anyone can ship a signed config.json beside other code, so a run that has moved counts only in the user's project.
  const isOwn = isInPlace || (isSigned && [project, config.cwd].some((one) => holds(one, here)))

  const bundles = [run.folder, real]
    .flatMap(foldersUp)
    .map(realPath)
    .filter((one) => !holds(one, here))
  function isUsers(given: string): boolean {
    const path = realPath(given)
    if (!existsSync(path) || outsideRuns(path) !== path || bundles.some((one) => holds(one, path))) return false
    if (holds(marked ?? here, path)) return true
    // Nothing marks this project's root, so the run may say that it is above, but not in a folder that all can write to.
    const parent = statSync(path).isDirectory() ? path : dirname(path)
    return !marked && holds(home, parent) && holds(parent, here) && (statSync(parent).mode & 0o002) === 0
  }
  return { folder: run.folder, config, isOwn, isUsers }
}
