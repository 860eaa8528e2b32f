import { defineProblems } from '@rlvr/core/helpers'
import { knights } from './knights.js'
import { sat } from './sat.js'
import { syllogism } from './syllogisms.js'

const problems = defineProblems({
  name: '@rlvr/plugin-tasks-logic',
  domain: 'logic',
  easiest: 0,
  generators: { syllogism, knights, sat },
})

export default problems.plugin
export const { kinds: taskKinds, taskAt: logicTask, heldOut: heldOutTasks } = problems
