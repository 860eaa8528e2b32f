import { configure, definePreset, stage, use } from '@rlvr/core'
import environment, { calculator } from '@rlvr/plugin-env-tools'
import supervised from '@rlvr/plugin-sft'
import r1Zero from '@rlvr/preset-r1-zero'

/** Goes after the preset, for a model that has never called a tool. */
export const warmUp = definePreset('@rlvr/preset-tools#warmUp', [
  stage('warm-up', [
    supervised,
    configure('run', { steps: 12, prompts: 4 }),
    configure('optimizer', { learningRate: 1e-3 }),
  ]),
  stage('rl', []),
])

export default definePreset('@rlvr/preset-tools', [
  r1Zero,
  calculator,
  use(environment, { id: 'environment', options: { tools: ['calculator'] } }),
  // Numbers too large to work out without the tool.
  configure('data', { maxTerm: 99_999, maxFactor: 999 }),
  configure('extractor', { format: 'boxed' }),
  configure('reward', { cutOff: 'reject', parts: { format: { weight: 0.1, rubric: null } } }),
  configure('run', { maxTokens: 512 }),
  configure('advantage', { method: 'dr-grpo' }),
  configure('loss', { method: 'dapo' }),
])
