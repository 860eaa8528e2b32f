import { definePlugin } from '@rlvr/core'
import { serve } from './command.js'

export { createBackend } from './backend.js'

export default definePlugin({ name: '@rlvr/plugin-serve', kernel: '^1.0.0', commands: { serve }, setup() {} })
