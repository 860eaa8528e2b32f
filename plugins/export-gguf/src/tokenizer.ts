// A tokenizer as the keys of a GGUF.
import type { Model, PromptFrame } from '@rlvr/core'
import { cannotHold } from './config.js'
import { flag, integers, type Keys, reals, text, texts, under, whole } from './header.js'
import { type Definition, splittingOf } from './splitting.js'
import { rowsOf } from './weights.js'

const [NORMAL, UNKNOWN, CONTROL, ADDED, UNUSED, BYTE] = [1, 2, 3, 4, 5, 6]

/** llama.cpp has no list of stop tokens, but each of these ends a completion. */
const ENDS = ['eos', 'eot', 'eom', 'fim_pad', 'fim_rep', 'fim_sep']

export function checkStops({ tokenizer: { stopIds } }: Model): void {
  if (stopIds.length === 0 || stopIds.length > ENDS.length)
    throw cannotHold(`a model with ${stopIds.length} stop tokens, only 1 to ${ENDS.length}`)
}

export interface Vocabulary {
  keys: Keys
  /** The start token that a runtime adds to each prompt, or nothing. */
  addedStart: string
  /** What a template must write before a prompt, for a runtime to split it as training did. */
  lead: string
}

/** SentencePiece makes the best token that two neighbours can, and transformers the earliest merge. */
const ranksOf = (merges: string[]): Map<string, number> =>
  new Map(merges.map((merge, rank) => [merge.replace(' ', ''), rank] as const).reverse())

/** `start` is what the tokenizer's settings call the start token. */
export function vocabularyOf(model: Model, definition: Definition, frame: PromptFrame, start?: string): Vocabulary {
  const { tokenizer } = model
  const opening = frame.start + frame.toReply + frame.toQuestion + frame.end
  const splitting = splittingOf(definition)
  const { added_tokens: added = [], model: bpe } = definition
  const stripping = added.find(({ content, lstrip, rstrip }) => (lstrip || rstrip) && opening.includes(content))
  if (stripping) throw cannotHold(`the token ${stripping.content} of this prompt, which strips the spaces beside it`)

  const merges = bpe.merges!.map((merge) => [merge].flat().join(' '))
  const ranks = ranksOf(merges)
  // Gemma's runs of blanks are added tokens too. As such, llama.cpp would print "▁" and Ollama match the shortest run.
  const isMerged = (token: string): boolean =>
    'space' in splitting && /^[\s▁]+$/.test(token) && (token.length === 1 || ranks.has(token))
  const entries = Array.from({ length: tokenizer.size }, (_, id): [string, number] => [`[PAD${id}]`, UNUSED])
  for (const [token, id] of Object.entries(bpe.vocab))
    entries[id] = [token, 'space' in splitting && /^<0x[\dA-F]{2}>$/.test(token) ? BYTE : NORMAL]
  for (const { id, content, special } of added)
    entries[id] = [
      content,
      content === bpe.unk_token ? UNKNOWN : special ? CONTROL : isMerged(content) ? NORMAL : ADDED,
    ]
  entries.length = rowsOf(model)
  const tokens = entries.map(([token]) => token)

  // llama.cpp adds the start token to every prompt or to none, and drops the one that a template writes.
  const [first] = tokenizer.encode('', { addSpecial: true })
  const addsStart = first !== undefined && tokenizer.encode(opening)[0] === first
  // Its default is token 11, which Ollama may add to a prompt.
  const startId = first ?? added.find(({ content }) => content === start)?.id ?? tokenizer.stopIds[0]!
  const keys = under('tokenizer.ggml', {
    ...('pre' in splitting
      ? { model: text('gpt2'), pre: text(splitting.pre), merges: texts(merges) }
      : { model: text('llama'), scores: reals(tokens.map((token) => -(ranks.get(token) ?? merges.length))) }),
    tokens: texts(tokens),
    token_type: integers(entries.map(([, type]) => type)),
    add_space_prefix: flag('space' in splitting && splitting.space === 'always'),
    add_bos_token: flag(addsStart),
    add_eos_token: flag(false),
    bos_token_id: whole(startId),
    ...Object.fromEntries(tokenizer.stopIds.map((id, at) => [`${ENDS[at]}_token_id`, whole(id)])),
    // Ollama's own engine reads this one.
    eos_token_ids: integers([...tokenizer.stopIds]),
  })
  // llama.cpp puts a space after every special token too, or nowhere.
  const startsBare = ![' ', ...added.map(({ content }) => content)].some((mark) => opening.startsWith(mark))
  const lead = 'space' in splitting && splitting.space === 'first' && startsBare ? ' ' : ''
  return { keys, addedStart: addsStart ? tokens[first]! : '', lead }
}
