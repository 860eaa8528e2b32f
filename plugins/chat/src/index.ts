import { definePlugin } from '@rlvr/core'
import { chat } from './command.js'

export default definePlugin({
  name: '@rlvr/plugin-chat',
  kernel: '^1.0.0',
  commands: { chat },
  setup() {},
})
