import { join } from 'node:path'
import { testEngine } from '@rlvr/core/testing'
import engine from '@rlvr/plugin-engine-onnx'
import model from '@rlvr/plugin-model-hf'
import { root } from '../scripts/workspace.js'

const plugins = [{ use: model, options: { name: join(root, 'test/fixtures/models/llama') } }]

testEngine(engine, { plugins, options: { threads: 1 } })
