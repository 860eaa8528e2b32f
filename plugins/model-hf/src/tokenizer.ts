// Hugging Face's tokenizer library and the chat template, behind the kernel's interface.

import type { Tokenizer as Library } from '@huggingface/tokenizers'
import { codeOf, InputError, messageOf, type Tokenizer } from '@rlvr/core'
import type { JsonObject } from './source.js'
import type { TokenizerFiles } from './tokenizer-files.js'

type Chat = NonNullable<Tokenizer['chat']>

/** Gemma has a token for each. They are text, unless a template gives them a meaning. */
const HTML_TAG =
  /^<\/?([abiu]|em|strong|su[bp]|code|h\d|t[rhd]|table|caption|thead|tbody|tfoot|blockquote|html|body|img|span|ul|li|div|iframe|footer)>$/

/** The special token that the template puts after an assistant's reply. Some models list it in no config. */
function turnEnd(library: Library, chat: Chat | undefined): number | undefined {
  const reply = 'The last reply'
  const messages = [
    { role: 'user', content: 'A question' },
    { role: 'assistant', content: reply },
  ]
  try {
    const after = chat?.(messages, { open: false }).split(reply)[1]?.trimStart()
    const tokens = [...library.get_added_tokens_decoder().values()]
    return tokens.find(({ special, content }) => special && after?.startsWith(content))?.id
  } catch (error) {
    if (codeOf(error) === 'runaway-template') throw error
    return undefined
  }
}

/** A vocabulary spells bytes as GPT-2's characters, or as SentencePiece does: `▁` for a space, and `<0xE2>`. */
function bytesOf(library: Library, id: number, isAdded: boolean): Uint8Array {
  const token = library.id_to_token(id) ?? ''
  const { byte_decoder: table } = (library.decoder ?? {}) as { byte_decoder?: Record<string, number> }
  if (table) return isAdded ? Buffer.from(token) : Uint8Array.from([...token], (character) => table[character]!)
  const [, hex] = /^<0x([\dA-F]{2})>$/.exec(token) ?? []
  return hex ? Buffer.from(hex, 'hex') : Buffer.from(token.replaceAll('▁', ' '))
}

/** The library's byte fallback would drop a U+FEFF that starts a run of bytes. */
function keepByteOrderMarks({ decoder }: Library): void {
  for (const step of (decoder as { decoders?: object[] } | null)?.decoders ?? [])
    if ('text_decoder' in step) step.text_decoder = new TextDecoder('utf-8', { ignoreBOM: true })
}

export async function createTokenizer(
  model: string,
  files: TokenizerFiles,
  config: JsonObject,
  date: string,
): Promise<Tokenizer> {
  const { definition, generation, special, template } = files
  const { Tokenizer: Library } = await import('@huggingface/tokenizers')
  let library: Library
  try {
    library = new Library(definition, { ...special, clean_up_tokenization_spaces: false })
  } catch (error) {
    throw new InputError(`tokenizer.json of ${model} cannot be used: ${messageOf(error)}`, { cause: error })
  }
  keepByteOrderMarks(library)
  const size = library.model!.vocab.length
  const isToken = (id: unknown): id is number => typeof id === 'number' && library.id_to_token(id) !== undefined
  const chat = template && (await import('./template.js')).createChat(template, special, date)
  const named = special.eos_token && library.token_to_id(special.eos_token)
  const stops = [turnEnd(library, chat), named, generation.eos_token_id, config.eos_token_id].flat()
  const added = library.get_added_tokens_decoder()
  // Marks such as <tool_call> are added tokens too, but are not flagged as special.
  const isMark = (token: string): boolean =>
    /^[<[].*[>\]]$/.test(token) && (!HTML_TAG.test(token) || !!template?.source.includes(token))
  const marks = [...added.values()].filter(({ special, content }) => special || isMark(content))
  return {
    size,
    specialIds: marks.map(({ id }) => id),
    stopIds: [...new Set(stops.filter(isToken))],
    encode: (text, options) => library.encode(text, { add_special_tokens: options?.addSpecial ?? false }).ids,
    decode(ids) {
      const known = ids.filter(isToken)
      return known.length === 0 ? '' : library.decode(known)
    },
    bytesOf: (id) => bytesOf(library, id, added.has(id)),
    ...(chat && { chat }),
  }
}
