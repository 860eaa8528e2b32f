import { definePlugin } from '@rlvr/core'
import { exportCommand } from './command.js'

export { type ExportRequest, type ExportResult, exportModel } from './export.js'

export default definePlugin({
  name: '@rlvr/plugin-export',
  kernel: '^1.0.0',
  commands: { export: exportCommand },
  setup() {},
})
