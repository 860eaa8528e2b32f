// The tiny random models that test/python/golden.py writes.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Sequence, TokenScores } from '@rlvr/core'
import { root } from '../../scripts/workspace.js'

export const tinyModels = [
  'llama',
  'llama3',
  'qwen2',
  'qwen2-spare',
  'qwen3',
  'gpt2',
  'gemma3',
  'lfm2',
  'smollm3',
] as const
/** With settings that no published model has, and that a GGUF cannot hold. */
export const tinyVariants = ['gemma3-mixed', 'lfm2-bias', 'qwen2-window'] as const
export type TinyModel = (typeof tinyModels | typeof tinyVariants)[number]

/**
 * The model's folder. Each has 2 to 6 layers and 320 tokens, with one for each byte. All but `gpt2` have a template,
 * which is ChatML except in Gemma, and stop at the end of a turn (2) or of the text (0). `qwen2-spare` has 64 more rows
 * than tokens.
 */
export const tinyModel = (name: TinyModel = 'llama'): string => join(root, 'test/fixtures/models', name)

/** A PEFT adapter of rank 4 and alpha 6, with A and B non-zero on every linear layer but the head. */
export const tinyAdapter = (name: TinyModel = 'llama'): string => join(tinyModel(name), 'adapter')

export interface GoldenCase {
  name: string
  temperature: number
  /** The loss's derivatives, by sequence. */
  derivatives: { dLogprobs?: number[]; dEntropy?: number[] }[]
  /** With the adapter. */
  scores: TokenScores[]
  /** A safetensors file with the gradient, under PEFT's names. */
  gradient: string
}

/** What transformers and PEFT give. `base` is without the adapter, at temperature 1. */
export function golden(name: TinyModel): { sequences: Sequence[]; base: TokenScores[]; cases: GoldenCase[] } {
  const folder = join(tinyModel(name), 'golden')
  const values = JSON.parse(readFileSync(join(folder, 'values.json'), 'utf8'))
  for (const item of values.cases) item.gradient = join(folder, `${item.name}.safetensors`)
  return values
}
