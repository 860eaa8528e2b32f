import { definePlugin } from '@rlvr/core'

export default definePlugin({ name: '@rlvr/plugin-chat', kernel: '^1.0.0', setup() {} })
