// Where a model's files come from, and how its JSON files are read.

import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError, type Json, messageOf } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import type { ModelRepo } from '@rlvr/hub'
import { LFS_POINTER, lfsPointerError } from '@rlvr/safetensors'
import { readText } from '@rlvr/text'

export type JsonObject = Record<string, Json>

/** A model on the Hub, or a folder that answers as one does and is named by its absolute path. */
export type Source = Pick<ModelRepo, 'name' | 'find' | 'findOptional' | 'has'>

const MAX_TEXT_BYTES = 256 * 2 ** 20

export const isFile = async (path: string): Promise<boolean> =>
  (await stat(path).catch(() => undefined))?.isFile() ?? false

export const isFolder = async (path: string): Promise<boolean> =>
  (await stat(path).catch(() => undefined))?.isDirectory() ?? false

export function folderSource(folder: string): Source {
  const has = (file: string) => isFile(join(folder, file))
  async function find(...files: string[]): Promise<string | undefined> {
    for (const file of files) if (await has(file)) return join(folder, file)
    return undefined
  }
  return { name: folder, has, find, findOptional: find }
}

export async function readSmallText(path: string): Promise<string> {
  if ((await stat(path)).size > MAX_TEXT_BYTES) throw new InputError(`${path} is over the limit of 256 MiB.`)
  return readText(path)
}

/** Python writes a bare `Infinity`, which JSON lacks. A number too large for a double reads as the same. */
const withoutInfinity = (text: string): string =>
  /[\s,:[-]Infinity\b/.test(text)
    ? text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|Infinity/g, (token) => (token === 'Infinity' ? '1e999' : token))
    : text

export async function readJson(path: string): Promise<JsonObject> {
  const text = await readSmallText(path)
  if (text.startsWith(LFS_POINTER)) throw lfsPointerError(path)
  let value: unknown
  try {
    value = JSON.parse(withoutInfinity(text))
  } catch (error) {
    throw new InputError(`${path} is not valid JSON (${messageOf(error)}). Fix it, or fetch it again.`)
  }
  if (!isObject(value)) throw new InputError(`${path} must hold a JSON object.`)
  return value
}

export async function optionalJson(source: Source, file: string): Promise<JsonObject> {
  const path = await source.findOptional(file)
  return path === undefined ? {} : readJson(path)
}

export const toJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`
