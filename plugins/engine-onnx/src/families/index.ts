import { InputError } from '@rlvr/core'
import { completed } from '@rlvr/model-config'
import type { Architecture, Family, ModelConfig } from './family.js'
import { gemma3 } from './gemma3.js'
import { gpt2 } from './gpt2.js'
import { lfm2 } from './lfm2.js'
import { llama, qwen2, qwen3 } from './llama.js'
import { smollm3 } from './smollm3.js'

const families: Record<string, Family> = { llama, smollm3, qwen2, qwen3, gemma3_text: gemma3, lfm2, gpt2 }

export function architectureOf(name: string, config: ModelConfig, refusal = 'this engine cannot run'): Architecture {
  const type = String(config.model_type)
  if (!Object.hasOwn(families, type)) {
    throw new InputError(
      `${name} is a "${type}" model, which ${refusal}. ` +
        'Choose one of these families: Llama (with SmolLM2), SmolLM3, Qwen2 and 2.5, Qwen3, text-only Gemma 3, LFM2, GPT-2.',
      { code: 'unsupported-model' },
    )
  }
  return families[type]!(completed(config))
}
