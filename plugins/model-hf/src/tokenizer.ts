import { InputError, type Json, type Tokenizer } from '@rlvr/core'
import { findJson, isObject, type JsonObject, readText, type Source } from './source.js'

export const TOKENIZER_FILES = [
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'chat_template.jinja',
]

export async function loadTokenizer(source: Source, config: JsonObject): Promise<Tokenizer> {
  const definition = await findJson(source, 'tokenizer.json')
  if (!definition) throw new InputError(`${source.name} has no tokenizer.json.`)
  const settings = {
    ...(await findJson(source, 'special_tokens_map.json')),
    ...(await findJson(source, 'tokenizer_config.json')),
  }
  const generation = await findJson(source, 'generation_config.json')
  const { Tokenizer } = await import('@huggingface/tokenizers')
  const { Template } = await import('@huggingface/jinja')
  const inner = new Tokenizer(definition, { ...settings, clean_up_tokenization_spaces: false })
  const special: Record<string, Json> = {}
  for (const [key, value] of Object.entries(settings)) {
    const content = isObject(value) ? value.content : value
    if (key.endsWith('_token') && typeof content === 'string') special[key] = content
  }
  let size = 0
  for (const id of inner.get_vocab().values()) size = Math.max(size, id + 1)
  const stops = [inner.token_to_id(String(special.eos_token)), generation?.eos_token_id, config.eos_token_id].flat()
  const tokenizer: Tokenizer = {
    size,
    stopIds: [...new Set(stops.filter((id) => typeof id === 'number'))],
    encode: (text, options) => inner.encode(text, { add_special_tokens: options?.addSpecial ?? false }).ids,
    decode: (ids) => (ids.length === 0 ? '' : inner.decode([...ids])),
  }
  const file = await source.find('chat_template.jinja')
  const text = file ? await readText(file) : settings.chat_template
  if (typeof text === 'string') {
    const template = new Template(text)
    tokenizer.chat = (messages, options) =>
      template.render({ ...special, ...options?.variables, messages, add_generation_prompt: options?.open ?? true })
  }
  return tokenizer
}
