import { accepted, defineVerifier, messageOf, rejected, unscorable, type VerifyRequest } from '@rlvr/core'
import { commandsIn } from './commands.js'
import { type Problem, problemOf } from './problem.js'
import { describe, perform, unmet, type World } from './world.js'

/** Far more than any plan needs. It bounds the work. */
const MAX_COMMANDS = 1024

/** The simulator's last state. A reply that was not played, as in `rlvr verify`, is played now. */
function finalWorld({ world: start, goal }: Problem, { answer, episode }: VerifyRequest): World {
  const scene = episode?.outcome?.scene as Record<string, string | null> | undefined
  if (scene) return { ...start, on: new Map(Object.entries(scene)) }
  let world = start
  for (const command of commandsIn(answer).slice(0, MAX_COMMANDS)) {
    if (unmet(world, goal).length > 0) world = perform(world, command).world
  }
  return world
}

/** Accepts an episode that leaves the blocks as the goal wants them, whatever its text claims. */
export const verifier = defineVerifier({
  name: '@rlvr/plugin-env-robot#verifier',
  answerKind: 'outcome',
  bounded: true,
  verify(request) {
    let problem: Problem
    try {
      problem = problemOf(request.task)
    } catch (error) {
      return unscorable('bad-task', { details: { problem: messageOf(error) } })
    }
    const world = finalWorld(problem, request)
    const missing = unmet(world, problem.goal)
    return missing.length === 0
      ? accepted('goal-met')
      : rejected('goal-not-met', { details: { scene: describe(world), unmet: missing } })
  },
})
