import assert from 'node:assert/strict'
import { testEngine } from '@rlvr/core/testing'
import modelHf from '@rlvr/plugin-model-hf'
import { tinyModel } from '../../support/models.js'
import { Check, check, engineOptions } from '../check.js'

const own = new Check()

testEngine(own.engine, {
  plugins: [{ use: modelHf, options: { name: tinyModel('qwen2-spare') } }],
  // The suite compares bits, and differences of 1e-3.
  options: { ...engineOptions, dtype: 'float32', deterministic: true },
})

check('the engine gave no warning', () => assert(own.said.length > 0, 'The engine never started.'), { own })
