// The files beside the graphs, which tell transformers.js how to load and prompt the model.
import { realpathSync, statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join, sep } from 'node:path'
import { type ExportSource, InputError, type Json, messageOf } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { completed } from '@rlvr/model-config'
import { replaceText } from '@rlvr/run'

const NAMES = ['config.json', 'generation_config.json', 'tokenizer.json', 'tokenizer_config.json'] as const
const MAX_BYTES = 256 * 2 ** 20

type Settings = Record<string, Json | undefined>
export type Companions = Record<(typeof NAMES)[number], Settings>

export const damaged = (path: string, why: string): InputError =>
  new InputError(`${path} cannot be read: ${why}. Export the run again.`)

/** The size of a plain file that lies in `folder`. A pipe or a device would never end. */
export function sizeWithin(folder: string, path: string): number {
  const file = join(folder, path)
  const found = statSync(file, { throwIfNoEntry: false })
  if (!found?.isFile()) throw damaged(file, 'there is no such file')
  if (realpathSync(file).startsWith(realpathSync(folder) + sep)) return found.size
  throw new InputError(`${file} is a link that leads out of the export. Put a copy of its target there.`)
}

export async function readSettings(folder: string, name: keyof Companions): Promise<Settings> {
  const file = join(folder, name)
  if (sizeWithin(folder, name) > MAX_BYTES) throw damaged(file, 'it is over the limit of 256 MiB')
  const settings: unknown = await readFile(file, 'utf8')
    .then(JSON.parse)
    .catch((error: unknown) => Promise.reject(damaged(file, messageOf(error))))
  if (isObject(settings)) return settings as Settings
  throw damaged(file, 'it holds no JSON object')
}

/** `changes` replace settings, and one that is undefined removes its key. */
export async function copyCompanions(from: string, to: string, changes: Partial<Companions> = {}): Promise<void> {
  for (const name of NAMES) {
    const settings = { ...(await readSettings(from, name)), ...changes[name] }
    await replaceText(join(to, name), `${JSON.stringify(settings, null, name === 'tokenizer.json' ? 0 : 2)}\n`)
  }
}

export interface Layout {
  /** The rows that the graphs keep of the embedding. */
  vocabulary: number
  precisions: string[]
  /** For each graph's file name, how many files of external data it has. */
  dataFiles: Record<string, number>
}

/** transformers.js sizes the cache by these, and has none of transformers' defaults. */
function cacheSettings(config: Settings): Settings {
  const { num_hidden_layers, num_key_value_heads, head_dim, layer_types, conv_L_cache } = completed(config)
  return { num_hidden_layers, num_key_value_heads, head_dim, ...(conv_L_cache && { layer_types, conv_L_cache }) }
}

export const changesFor = (
  source: ExportSource,
  { vocabulary, precisions, dataFiles }: Layout,
): Partial<Companions> => ({
  'config.json': {
    ...cacheSettings(source.model.config),
    vocab_size: vocabulary,
    // With both precisions, the library's own defaults are right: fp32 in Node, and q8 in WebAssembly.
    'transformers.js_config': {
      ...(precisions.length === 1 && { dtype: precisions[0]! }),
      use_external_data_format: dataFiles,
    },
  },
  'generation_config.json': {
    suppress_tokens: undefined,
    // transformers.js would take these from an older config.json, which transformers and training ignore.
    repetition_penalty: 1,
    no_repeat_ngram_size: 0,
    num_beams: 1,
    // For an app, since the library knows neither.
    prefill: source.prefill || undefined,
    hidden_stop_strings: source.hiddenStop?.length ? source.hiddenStop : undefined,
  },
})
