// Every read of a run folder goes through here. No link is followed, so nothing outside the folder can be reached.
// Reads are synchronous: a search opens thousands of small files, and the thread pool would cost more than they do.

import { closeSync, constants, fstatSync, lstatSync, openSync, readdirSync, readSync, realpathSync } from 'node:fs'
import { basename } from 'node:path'
import { isObject } from '@rlvr/core/helpers'
import { RUN_FORMAT } from '@rlvr/run'

export const MB = 2 ** 20
const LARGEST_FILE = 128 * MB
// Without O_NONBLOCK, opening a named pipe would wait for a writer.
const FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0)

export interface OpenFile {
  size: number
  /** Up to `length` bytes, in `into` if that is given. */
  read(start: number, length: number, into?: Buffer): Buffer
}

/** True if the folder exists, and no part of its path is a link. */
export function isPlainFolder(path: string): boolean {
  try {
    return realpathSync.native(path) === path && lstatSync(path).isDirectory()
  } catch {
    return false
  }
}

export const namesIn = (folder: string): string[] => (isPlainFolder(folder) ? readdirSync(folder) : [])

/** Undefined unless the path is a regular file. */
export function statOf(path: string): { size: number; mtimeMs: number } | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  return stats?.isFile() ? stats : undefined
}

/** On Linux, the first read of a file would also write its access time, which costs more than the read. */
function open(path: string): number {
  try {
    return openSync(path, FLAGS | (constants.O_NOATIME ?? 0))
  } catch (error) {
    // Only a file's owner may ask for that.
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') throw error
    return openSync(path, FLAGS)
  }
}

/** Undefined unless the path is a regular file. The caller has checked its folder with `isPlainFolder`. */
export function withFile<T>(path: string, use: (file: OpenFile) => T): T | undefined {
  if (constants.O_NOFOLLOW === undefined && !statOf(path)) return undefined
  let descriptor: number
  try {
    descriptor = open(path)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === 'ENOENT' || code === 'ELOOP') return undefined
    throw new Error(`it cannot be opened (${code})`)
  }
  try {
    const stats = fstatSync(descriptor)
    if (!stats.isFile()) return undefined
    return use({
      size: stats.size,
      read(start, wanted, into) {
        const length = Math.max(0, Math.min(wanted, stats.size - start))
        if (length > LARGEST_FILE) throw new Error(`it is over the limit of ${LARGEST_FILE / MB} MB`)
        const buffer = into && into.length >= length ? into : Buffer.allocUnsafe(length)
        return buffer.subarray(0, readSync(descriptor, buffer, 0, length, start))
      },
    })
  } finally {
    closeSync(descriptor)
  }
}

export const readWhole = (path: string, into?: Buffer): Buffer | undefined =>
  withFile(path, (file) => file.read(0, file.size, into))

function parseRecord(text: string): Record<string, unknown> | undefined {
  try {
    // A byte order mark is all that an editor may add.
    const value: unknown = JSON.parse(text.replace(/^\ufeff/, ''))
    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** Each line as an object, or undefined for a damaged one. Blank lines are passed over. */
export function* recordsIn(bytes: Buffer): Generator<Record<string, unknown> | undefined> {
  for (let start = 0; start < bytes.length; ) {
    const newline = bytes.indexOf(10, start)
    const end = newline < 0 ? bytes.length : newline
    const line = bytes.toString('utf8', start, end)
    if (line.trim()) yield parseRecord(line)
    start = end + 1
  }
}

/** A `.json` file of the run. It throws, in words for `attempt`, if the file is there but cannot be used. */
export function readJson(
  path: string,
  toText: (bytes: Buffer) => string = String,
): Record<string, unknown> | undefined {
  const bytes = readWhole(path)
  if (!bytes) return undefined
  const value = parseRecord(toText(bytes))
  if (typeof value?.format !== 'number') throw new Error('it is damaged, or not a file of a run')
  if (value.format > RUN_FORMAT) {
    throw new Error(`it has format ${value.format}, and this version reads up to ${RUN_FORMAT}. Upgrade rlvr`)
  }
  return value
}

/** One bad file must not hide the rest of a run, so its failure becomes a line in `problems`. */
export function attempt<T>(path: string, problems: string[], read: (path: string) => T): T | undefined {
  try {
    return read(path)
  } catch (error) {
    const reason = error instanceof TypeError ? 'it is damaged' : (error as Error).message
    problems.push(`${basename(path)} is left out: ${reason}.`)
    return undefined
  }
}
