import { definePlugin } from '@rlvr/core'
import { checkCommand } from './command.js'

export { type CheckOptions, checkPlan } from './check.js'
export type { Finding } from './finding.js'

export default definePlugin({
  name: '@rlvr/plugin-check',
  kernel: '^1.0.0',
  commands: { check: checkCommand },
  setup() {},
})
