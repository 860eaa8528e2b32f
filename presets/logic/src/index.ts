import { definePreset, use } from '@rlvr/core'
import tasks from '@rlvr/plugin-tasks-logic'
import logic from '@rlvr/plugin-verifier-logic'
import r1Zero from '@rlvr/preset-r1-zero'

export default definePreset('@rlvr/preset-logic', [
  r1Zero,
  use(tasks, { id: 'data' }),
  // To punish a bad step while a reply with no steps goes free would teach the model to hide its working.
  use(logic, { id: 'verifier', options: { steps: 'report', trust: 'agreement' } }),
])
