// Reads are synchronous: a search opens thousands of small files, and the thread pool would cost more than they do.
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
} from 'node:fs'
import { dirname } from 'node:path'
import { codeOf, InputError } from '@rlvr/contracts'

const LARGEST_GUARDED_MB = 128

/** A file that is there, but cannot be used. `reason` does not repeat its path. */
export class RunFileError extends InputError {
  constructor(
    readonly path: string,
    override readonly code: 'damaged' | 'newer' | 'unreadable',
    readonly reason: string,
  ) {
    super(`${path} cannot be read: ${reason}.${code === 'newer' ? '' : ' Restore it, or name another.'}`)
  }
}

/** True if `path` is a folder, and no part of it is a link. */
export function isPlainFolder(path: string): boolean {
  try {
    return realpathSync.native(path) === path && lstatSync(path).isDirectory()
  } catch {
    return false
  }
}

/** In order. A folder that does not exist has none. */
export const namesIn = (folder: string, guarded = false): string[] =>
  (guarded ? isPlainFolder(folder) : existsSync(folder)) ? readdirSync(folder).sort() : []

export interface ByteRange {
  start?: number
  /** At most. */
  length?: number
  /** Takes the bytes if they fit, which spares a search thousands of allocations. */
  into?: Buffer
}

/** Undefined unless `path` is a regular file. With `guarded`, no link is followed and a huge read is refused. */
export function readBytes(path: string, range: ByteRange = {}, guarded = false): Buffer | undefined {
  const { start = 0, length = Infinity, into } = range
  let file: number
  try {
    if (guarded && !(isPlainFolder(dirname(path)) && lstatSync(path).isFile())) return undefined
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | (guarded ? constants.O_NOFOLLOW : 0))
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(codeOf(error)!)) return undefined
    throw new RunFileError(path, 'unreadable', `it cannot be opened (${codeOf(error)})`)
  }
  try {
    const stats = fstatSync(file)
    if (!stats.isFile()) return undefined
    const size = Math.max(0, Math.min(length, stats.size - start))
    if (guarded && size > LARGEST_GUARDED_MB * 2 ** 20) {
      throw new RunFileError(path, 'unreadable', `it is over the limit of ${LARGEST_GUARDED_MB} MB`)
    }
    const buffer = into && into.length >= size ? into : Buffer.allocUnsafe(size)
    return buffer.subarray(0, readSync(file, buffer, 0, size, start))
  } finally {
    closeSync(file)
  }
}
