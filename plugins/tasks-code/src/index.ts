import { defineProblems } from '@rlvr/core/helpers'
import { lists } from './lists.js'
import { pipelines } from './pipeline.js'
import { texts } from './texts.js'

const problems = defineProblems({
  name: '@rlvr/plugin-tasks-code',
  domain: 'code',
  generators: { list: pipelines(lists), text: pipelines(texts) },
})

export default problems.plugin
export const { kinds: taskKinds, taskAt: codeTask, heldOut: heldOutTasks } = problems
