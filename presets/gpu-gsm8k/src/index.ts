import { configure, definePreset, use } from '@rlvr/core'
import data from '@rlvr/plugin-data'
import engine from '@rlvr/plugin-engine-torch'
import { base as r1Zero } from '@rlvr/preset-r1-zero'

// The sizes and rates are those of verl's GRPO and LoRA example for this model. 64 steps are one pass over the tasks.
export default definePreset('@rlvr/preset-gpu-gsm8k', [
  r1Zero,
  configure('model', { name: 'Qwen/Qwen2.5-0.5B-Instruct' }),
  use(engine, { id: 'engine', options: { device: 'cuda', rank: 32, alpha: 32 } }),
  use(data, { id: 'data', options: { path: 'hf:openai/gsm8k' } }),
  configure('run', { steps: 64, prompts: 116, groupSize: 5, maxTokens: 1024 }),
  configure('environment', { prefill: '' }),
  configure('extractor', {
    format: 'hashes',
    instruction: { hashes: 'Think step by step. End with a line that has "####" and then your final answer.' },
  }),
  configure('reward', { parts: { format: null } }),
  configure('loss', { method: 'dapo', clipLow: 0.2, clipHigh: 0.2, kl: 0.001, entropy: 0.001 }),
  configure('optimizer', { learningRate: 3e-5 }),
  configure('eval', { tasks: 1319 }),
])
