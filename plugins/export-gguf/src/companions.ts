// The config and tokenizer that lie beside a GGUF, with which rlvr itself can load it.
import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError, messageOf } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import type { ModelConfig } from '@rlvr/model-config'
import { replaceText } from '@rlvr/run'

export const GGUF = 'model.gguf'
export const COMPANIONS = 'transformers'

const NAMES = ['config.json', 'generation_config.json', 'tokenizer.json', 'tokenizer_config.json'] as const
const MAX_BYTES = 256 * 2 ** 20

export type Companions = Record<(typeof NAMES)[number], ModelConfig>

export const damaged = (path: string, why: string): InputError =>
  new InputError(`${path} cannot be read: ${why}. Export the run again.`)

/** The size of a plain file. A pipe or a device would never end. */
export async function sizeOfFile(path: string): Promise<number> {
  const found = await stat(path).catch(() => undefined)
  if (found?.isFile()) return found.size
  throw damaged(path, 'there is no such file')
}

async function readObject(path: string): Promise<ModelConfig> {
  if ((await sizeOfFile(path)) > MAX_BYTES) throw damaged(path, 'it is over the limit of 256 MiB')
  const value = await readFile(path, 'utf8')
    .then(JSON.parse)
    .catch((error: unknown) => Promise.reject(damaged(path, messageOf(error))))
  if (isObject(value)) return value
  throw damaged(path, 'it holds no JSON object')
}

export const readCompanions = async (folder: string): Promise<Companions> =>
  Object.fromEntries(await Promise.all(NAMES.map(async (name) => [name, await readObject(join(folder, name))])))

export async function writeCompanions(folder: string, files: Companions): Promise<void> {
  for (const name of NAMES) await replaceText(join(folder, name), JSON.stringify(files[name]))
}
