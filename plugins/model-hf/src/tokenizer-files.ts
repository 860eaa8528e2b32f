// Gathers what a model's several tokenizer files say, in each layout that transformers has written.

import { join } from 'node:path'
import { InputError, type Json } from '@rlvr/core'
import { isObject, ownTemplate } from '@rlvr/core/helpers'
import { replaceText } from '@rlvr/run'
import { type JsonObject, optionalJson, readJson, readSmallText, type Source, toJson } from './source.js'

export interface TemplateFile {
  /** For messages. */
  file: string
  source: string
}

export interface TokenizerFiles {
  /** `tokenizer.json`. */
  definition: JsonObject
  /** `tokenizer_config.json`. */
  settings: JsonObject
  /** `generation_config.json`. */
  generation: JsonObject
  /** From names such as `eos_token` to their text. */
  special: Record<string, string>
  template: TemplateFile | undefined
}

const END = '<|endoftext|>'
/** What these tokenizers' Python classes assume where the files say nothing. */
const DEFAULT_SPECIAL: Record<string, Record<string, string>> = {
  gpt2: { bos_token: END, eos_token: END, unk_token: END },
  qwen2: { eos_token: END, pad_token: END, unk_token: END },
}
const QWEN_WORDS = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`

const isolate = (pattern: string): JsonObject => ({
  type: 'Split',
  pattern: { Regex: pattern },
  behavior: 'Isolated',
  invert: false,
})

const GPT2_WORDS = String.raw`'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`

/**
 * @huggingface/tokenizers' built-in patterns use JavaScript's `\d` and `\s`, which are not the reference's: they differ on "½",
 * U+0085 and U+FEFF, for example. It translates a `Split` pattern faithfully, so these steps are respelled as one.
 * An export keeps that spelling, since transformers.js has the same library.
 */
function respell(step: Json | undefined): Json {
  if (!isObject(step)) return null
  if (Array.isArray(step.pretokenizers)) return { ...step, pretokenizers: step.pretokenizers.map(respell) }
  if (step.type === 'Digits') return isolate(step.individual_digits ? String.raw`\p{N}` : String.raw`\p{N}+`)
  if (step.type === 'ByteLevel' && step.use_regex !== false && !step.add_prefix_space) {
    return { type: 'Sequence', pretokenizers: [isolate(GPT2_WORDS), { ...step, use_regex: false }] }
  }
  return step
}

/** The definition for a model that has only `vocab.json` and `merges.txt`. */
async function fromVocabulary(source: Source, kind: string, settings: JsonObject): Promise<JsonObject | undefined> {
  const vocabulary = kind in DEFAULT_SPECIAL && (await source.find('vocab.json'))
  const merges = vocabulary && (await source.find('merges.txt'))
  if (!vocabulary || !merges) return undefined
  const qwen = kind === 'qwen2'
  const bytes = {
    type: 'ByteLevel',
    add_prefix_space: settings.add_prefix_space ?? false,
    trim_offsets: true,
    use_regex: !qwen,
  }
  const lines = (await readSmallText(merges)).split(/\r?\n/).filter((line) => line && !line.startsWith('#version'))
  return {
    version: '1.0',
    added_tokens: [],
    normalizer: qwen ? { type: 'NFC' } : null,
    pre_tokenizer: qwen ? { type: 'Sequence', pretokenizers: [isolate(QWEN_WORDS), bytes] } : bytes,
    post_processor: null,
    decoder: bytes,
    model: { type: 'BPE', vocab: await readJson(vocabulary), merges: lines },
  }
}

/** Adds the tokens that only the settings list, as transformers does. */
function withAddedTokens(definition: JsonObject, settings: JsonObject, special: string[]): JsonObject {
  const tokens = Array.isArray(definition.added_tokens) ? definition.added_tokens.filter(isObject) : []
  const add = (id: Json | undefined, token: JsonObject) => {
    if (typeof id !== 'number' || tokens.some(({ content }) => content === token.content)) return
    tokens.push({ single_word: false, lstrip: false, rstrip: false, normalized: false, special: true, ...token, id })
  }
  const listed = isObject(settings.added_tokens_decoder) ? settings.added_tokens_decoder : {}
  for (const [id, token] of Object.entries(listed)) if (isObject(token)) add(Number(id), token)
  const vocabulary = isObject(definition.model) && isObject(definition.model.vocab) ? definition.model.vocab : {}
  for (const content of special) add(vocabulary[content], { content })
  return { ...definition, added_tokens: tokens }
}

async function findTemplate(source: Source, settings: JsonObject): Promise<TemplateFile | undefined> {
  const own = await source.findOptional('chat_template.jinja')
  const given = settings.chat_template
  const listed = Array.isArray(given) ? given.filter(isObject).find(({ name }) => name === 'default')?.template : given
  const text = own ? await readSmallText(own) : listed
  const file = `${source.name}/${own ? 'chat_template.jinja' : 'tokenizer_config.json'}`
  const template = typeof text === 'string' && ownTemplate(text)
  return template ? { file, source: template } : undefined
}

export async function readTokenizerFiles(source: Source, config: JsonObject): Promise<TokenizerFiles> {
  const file = await source.find('tokenizer.json')
  const settings = await optionalJson(source, 'tokenizer_config.json')
  // Settings that list the added tokens are newer than this file, and complete without it.
  if (!settings.added_tokens_decoder) Object.assign(settings, await optionalJson(source, 'special_tokens_map.json'))
  const kind = String(settings.tokenizer_class ?? config.model_type)
    .replace(/Tokenizer(Fast)?$/, '')
    .toLowerCase()

  const special: Record<string, string> = {}
  for (const [name, token] of Object.entries({ ...DEFAULT_SPECIAL[kind], ...settings })) {
    const content = isObject(token) ? token.content : token
    if (name.endsWith('_token') && typeof content === 'string') special[name] = content
  }
  const definition = file ? await readJson(file) : await fromVocabulary(source, kind, settings)
  if (!definition) {
    throw new InputError(
      `${source.name}, a "${config.model_type}" model, has no tokenizer.json. If it is a language model, load its ` +
        "tokenizer with transformers and call save_pretrained on the model's folder.",
    )
  }
  return {
    definition: {
      ...withAddedTokens(definition, settings, Object.values(special)),
      pre_tokenizer: respell(definition.pre_tokenizer),
    },
    settings,
    generation: await optionalJson(source, 'generation_config.json'),
    special,
    template: await findTemplate(source, settings),
  }
}

export async function writeTokenizerFiles(folder: string, files: TokenizerFiles): Promise<void> {
  const settings = {
    ...files.settings,
    ...files.special,
    // A family's own class would put its rules in place of those in tokenizer.json, which training used.
    tokenizer_class: 'PreTrainedTokenizerFast',
    model_input_names: ['input_ids', 'attention_mask'],
    clean_up_tokenization_spaces: false,
    chat_template: files.template?.source,
  }
  await replaceText(join(folder, 'tokenizer.json'), JSON.stringify(files.definition))
  await replaceText(join(folder, 'tokenizer_config.json'), toJson(settings))
  if (files.template) await replaceText(join(folder, 'chat_template.jinja'), files.template.source)
}
