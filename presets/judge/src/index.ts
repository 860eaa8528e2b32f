import { configure, definePreset, remove, use } from '@rlvr/core'
import data, { reader } from '@rlvr/plugin-data'
import engine from '@rlvr/plugin-engine-onnx'
import model from '@rlvr/plugin-model-hf'
import judged, { lessons, local as localJudge } from '@rlvr/plugin-reward-judge'
import supervised from '@rlvr/plugin-sft'
import text from '@rlvr/plugin-verifier-text'
import { base as r1Zero } from '@rlvr/preset-r1-zero'

/** Goes after a preset, and makes a local model its verifier. A trained judge goes in `judge-engine.adapter`. */
export const local = definePreset('@rlvr/preset-judge#local', [
  use(model, { id: 'judge-model', options: { name: 'HuggingFaceTB/SmolLM2-135M-Instruct' } }),
  use(engine, { id: 'judge-engine', options: { model: 'judge-model' } }),
  use(localJudge, { id: 'judge' }),
  use(judged, { id: 'verifier' }),
  reader,
])

export default definePreset('@rlvr/preset-judge', [
  r1Zero,
  use(data, {
    id: 'data',
    options: {
      distinctBy: ['response', 'rubric'],
      hint: 'Give --data FILE, with the columns "prompt", "response", "label" and any "reference".',
    },
  }),
  lessons,
  supervised,
  remove('extractor'),
  configure('environment', { prefill: '', variables: { enable_thinking: false } }),
  use(text, { id: 'verifier' }),
  configure('reward', { parts: { format: null } }),
  configure('run', { steps: 100, prompts: 8, maxTokens: 4 }),
  configure('optimizer', { learningRate: 5e-4, warmup: 5, schedule: 'linear' }),
])
