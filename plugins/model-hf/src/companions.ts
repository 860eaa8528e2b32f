// The files that make a folder of fp32 weights a model.
import { join } from 'node:path'
import type { Tokenizer } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { replaceText } from '@rlvr/run'
import { type JsonObject, toJson } from './source.js'
import { type TokenizerFiles, writeTokenizerFiles } from './tokenizer-files.js'

export interface Companions {
  config: JsonObject
  tokenizer: Tokenizer
  files: TokenizerFiles
}

/** A multimodal model keeps the settings of its language model apart. */
export const textConfigOf = (config: JsonObject): JsonObject => ({
  ...(isObject(config.text_config) && config.text_config),
  ...Object.fromEntries(Object.entries(config).filter(([, value]) => value !== null)),
})

/** transformers stores whatever it was loaded with: where the files lay, and sometimes the key that fetched them. */
const OF_LOADING = /name_or_path$|_(file|dir)$|^(token|use_auth_token|hf_token)$/
const LOCAL_PATH = /^(~?\/[^/\s]+\/|\.\.?[\\/]|[a-z]:[\\/]|\\\\|file:)/i
/** These hold a tokenizer's text, which may look like anything. */
const VERBATIM = /_tokens?$|^added_tokens_decoder$/

function withoutLocal(settings: JsonObject): JsonObject {
  const kept = Object.entries(settings).flatMap(([key, value]) => {
    if (OF_LOADING.test(key)) return []
    if (VERBATIM.test(key)) return [[key, value]]
    if ([value].flat().some((one) => typeof one === 'string' && LOCAL_PATH.test(one))) return []
    return [[key, isObject(value) ? withoutLocal(value) : value]]
  })
  return Object.fromEntries(kept)
}

/** transformers loads each part in its config's type, and 16 bits would round a small update away. */
function inFloat32(config: JsonObject): JsonObject {
  const parts = Object.entries(config).flatMap(([key, part]) =>
    isObject(part) && (key === 'text_config' || part.dtype || part.torch_dtype) ? [[key, inFloat32(part)]] : [],
  )
  return { ...config, ...Object.fromEntries(parts), dtype: 'float32', torch_dtype: 'float32' }
}

/** Generates as training sampled: none of the base model's settings, such as a repetition penalty, and no spare rows. */
function generationConfig({ config, tokenizer: { size, stopIds }, files }: Companions): object {
  const text = textConfigOf(config)
  const { bos_token_id, pad_token_id } = { ...text, ...files.generation }
  const spare = Array.from({ length: Number(text.vocab_size) - size }, (_, i) => size + i)
  return { bos_token_id, pad_token_id, eos_token_id: stopIds, ...(spare.length > 0 && { suppress_tokens: spare }) }
}

export async function writeCompanions(folder: string, base: Companions): Promise<void> {
  await writeTokenizerFiles(folder, { ...base.files, settings: withoutLocal(base.files.settings) })
  await replaceText(join(folder, 'generation_config.json'), toJson(generationConfig(base)))
  await replaceText(join(folder, 'config.json'), toJson(inFloat32(withoutLocal(base.config))))
}
