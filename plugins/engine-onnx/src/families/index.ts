import { InputError } from '@rlvr/core'
import type { Architecture, Family, ModelConfig } from './family.js'
import { gpt2 } from './gpt2.js'
import { llama, qwen2, qwen3 } from './llama.js'

const families: Record<string, Family> = { llama, qwen2, qwen3, gpt2 }

export function architectureOf(name: string, config: ModelConfig, refusal = 'this engine cannot run'): Architecture {
  const type = String(config.model_type)
  if (!Object.hasOwn(families, type)) {
    throw new InputError(
      `${name} is a "${type}" model, which ${refusal}. ` +
        'Choose one of these families: Llama (with SmolLM2), Qwen2 and 2.5, Qwen3, GPT-2.',
      { code: 'unsupported-model' },
    )
  }
  return families[type]!(config)
}
