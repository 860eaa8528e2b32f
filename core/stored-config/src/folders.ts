// Where a path lies: in a project, in a run, or in neither.
import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path'
import { Run, type RunConfig } from '@rlvr/run'

export const CONFIG_ENDINGS = ['ts', 'mts', 'js', 'mjs', 'cjs', 'json', 'yaml', 'yml']
const MARKS = ['package.json', '.git', ...CONFIG_ENDINGS.map((end) => `rlvr.config.${end}`)]

/** Undefined unless `folder` holds a run. The store reports a config.json that it cannot read. */
export const storedConfig = (folder: string): RunConfig | undefined => new Run(folder, { onDamage() {} }).config()

/** `folder` and those above it, nearest first. */
export const foldersUp = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))]

/** Whether `path` is `folder`, or lies below it. */
export function holds(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way.split(sep)[0] !== '..' && !isAbsolute(way)
}

/** With every link followed, as far as the path exists. */
export const realPath = (path: string): string =>
  existsSync(path) ? realpathSync(path) : dirname(path) === path ? path : join(realPath(dirname(path)), basename(path))

/** A run folder is never a project, so from inside one, this is the folder above it. Otherwise it is `folder`. */
export function outsideRuns(folder: string): string {
  const run = foldersUp(folder).findLast(storedConfig)
  return run === undefined ? folder : dirname(run)
}

/** The nearest folder with a package.json, a config or a git repository. */
export const projectAround = (folder: string): string | undefined =>
  foldersUp(folder).find((one) => MARKS.some((mark) => existsSync(join(one, mark))))
