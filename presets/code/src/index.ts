import { configure, definePreset, use } from '@rlvr/core'
import data from '@rlvr/plugin-data'
import verifier, { extractor } from '@rlvr/plugin-verifier-code'
import r1Zero from '@rlvr/preset-r1-zero'

export default definePreset('@rlvr/preset-code', [
  r1Zero,
  configure('run', { maxTokens: 384 }),
  use(data, { id: 'data' }),
  configure('environment', { prefill: '' }),
  use(extractor, { id: 'extractor' }),
  // Partial credit ranks a group in which no reply passes every test.
  use(verifier, { id: 'verifier', options: { partial: true, timeout: 2, totalTimeout: 10 } }),
  configure('reward', { parts: { format: { weight: 0.05, rubric: null } } }),
])
