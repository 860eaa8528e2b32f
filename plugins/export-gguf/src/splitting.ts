// llama.cpp has a fixed set of tokenizers. This finds the one that does what a tokenizer.json says.
import { cannotHold } from './config.js'

/** A normalizer or a pre-tokenizer. */
interface Step {
  type: string
  normalizers?: Step[]
  pretokenizers?: Step[]
  pattern?: { Regex?: string; String?: string }
  [setting: string]: unknown
}

export interface AddedToken {
  id: number
  content: string
  special?: boolean
  lstrip?: boolean
  rstrip?: boolean
}

/** tokenizer.json. */
export interface Definition {
  added_tokens?: AddedToken[]
  normalizer?: Step | null
  pre_tokenizer?: Step | null
  model: {
    type?: string
    vocab: Record<string, number>
    merges?: (string | [string, string])[]
    unk_token?: string | null
    byte_fallback?: boolean
    ignore_merges?: boolean
    continuing_subword_prefix?: string | null
    end_of_word_suffix?: string | null
  }
}

/** Byte-level BPE with one of llama.cpp's patterns, or SentencePiece's BPE, which may put a space before a text. */
export type Splitting = { pre: string } | { space: 'always' | 'first' | 'never' }

const GPT2 = String.raw`'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`
const wordsWith = (digits: string): string =>
  String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|${digits}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`
const DIGIT = String.raw`\p{N}`

/** `whole` is `ignore_merges`: a word that is a token is not merged from its bytes. */
const KNOWN: [steps: string[], splitting: Splitting][] = [
  [[GPT2, 'bytes'], { pre: 'gpt-2' }],
  [[DIGIT, GPT2, 'bytes'], { pre: 'smollm' }],
  [[wordsWith(DIGIT), 'bytes'], { pre: 'qwen2' }],
  [[wordsWith(`${DIGIT}{1,3}`), 'bytes'], { pre: 'dbrx' }],
  [[wordsWith(`${DIGIT}{1,3}`), 'bytes', 'whole'], { pre: 'llama-bpe' }],
  // A vocabulary that was trained on single digits has no token that could join the three of this pattern.
  [[wordsWith(DIGIT), 'bytes', 'whole'], { pre: 'llama-bpe' }],
  [['prepend ▁', 'replace " " ▁', 'byte fallback'], { space: 'always' }],
  [['replace " " ▁', 'byte fallback'], { space: 'never' }],
  // Gemma splits at spaces when none is left.
  [['replace " " ▁', 'split " "', 'byte fallback'], { space: 'never' }],
  [['metaspace first', 'byte fallback'], { space: 'first' }],
  [['metaspace never', 'byte fallback'], { space: 'never' }],
]

/** In the words of `KNOWN`. A step that llama.cpp lacks is spelled out, and so matches nothing. */
function describe(step: Step | null | undefined): string[] {
  // llama.cpp leaves NFC out. Text from a keyboard has that form already.
  if (!step || step.type === 'NFC') return []
  const { type, pattern } = step
  if (type === 'Sequence') return (step.normalizers ?? step.pretokenizers ?? []).flatMap(describe)
  if (type === 'Digits' && step.individual_digits) return [DIGIT]
  if (type === 'Split' && pattern?.Regex && step.behavior === 'Isolated' && !step.invert) return [pattern.Regex]
  if (type === 'Split' && pattern?.String && !step.invert) return [`split "${pattern.String}"`]
  if (type === 'ByteLevel' && !step.add_prefix_space) return step.use_regex === false ? ['bytes'] : [GPT2, 'bytes']
  if (type === 'Prepend') return [`prepend ${step.prepend}`]
  if (type === 'Replace') return [`replace "${pattern?.String}" ${step.content}`]
  if (type === 'Metaspace' && step.replacement === '▁' && step.split === false)
    return [`metaspace ${step.prepend_scheme}`]
  return [JSON.stringify(step)]
}

export function splittingOf({ normalizer, pre_tokenizer, model }: Definition): Splitting {
  const { type = 'BPE' } = model
  if (type !== 'BPE' || !model.merges || model.continuing_subword_prefix || model.end_of_word_suffix)
    throw cannotHold(`this model's ${type} tokenizer, only byte-level BPE and SentencePiece's BPE`)
  const steps = [normalizer, pre_tokenizer].flatMap(describe)
  if (model.byte_fallback && !steps.includes('bytes')) steps.push('byte fallback')
  if (model.ignore_merges) steps.push('whole')
  const [, splitting] = KNOWN.find(([known]) => known.join('\n') === steps.join('\n')) ?? []
  if (splitting) return splitting
  throw cannotHold(`the way in which this model's tokenizer.json splits text (${steps.join('; ')})`)
}
