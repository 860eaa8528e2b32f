// The usual blocks-world strategy: put a block where it belongs if that place is ready, and else clear one away.
// No block moves more than twice, so a plan is at most twice the shortest.
import { type Command, coverOf, type Goal, heldBlock, perform, TABLE, type World } from './world.js'

/** True if the block cannot stay where it is. */
function mustMove(world: World, goal: Goal, block: string): boolean {
  const support = world.on.get(block)!
  if (support !== (goal.on.get(block) ?? support) || support === null) return true
  if (support === TABLE) return false
  const isClaimed =
    goal.clear.includes(support) || [...goal.on].some(([other, wanted]) => other !== block && wanted === support)
  return isClaimed || (world.on.has(support) && mustMove(world, goal, support))
}

/** Where the block belongs, if it can go there for good now. */
function homeOf(world: World, goal: Goal, block: string): string | undefined {
  const home = goal.on.get(block) ?? TABLE
  return coverOf(world, home) || (world.on.has(home) && mustMove(world, goal, home)) ? undefined : home
}

/** The expert's next command in any state, or undefined once the goal is met. */
export function nextCommand(world: World, goal: Goal): Command | undefined {
  const held = heldBlock(world)
  if (held !== undefined) {
    const target = homeOf(world, goal, held) ?? TABLE
    return { verb: world.on.has(target) ? 'stack' : 'place', target }
  }
  const movable = [...world.on.keys()].filter((block) => !coverOf(world, block) && mustMove(world, goal, block))
  const target =
    movable.find((block) => homeOf(world, goal, block)) ?? movable.find((block) => world.on.get(block) !== TABLE)
  return target === undefined ? undefined : { verb: 'pick', target }
}

export function planFor(start: World, goal: Goal): Command[] {
  const plan: Command[] = []
  for (let world = start, next = nextCommand(world, goal); next; next = nextCommand(world, goal)) {
    plan.push(next)
    world = perform(world, next).world
  }
  return plan
}
