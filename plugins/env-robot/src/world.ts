// The simulator: blocks that rest on spots or on each other, and an arm that holds at most one.

/** The one spot with room for any number of blocks. */
export const TABLE = 'table'

export interface World {
  /** What each block rests on: a spot, a block, or null in the arm. */
  on: ReadonlyMap<string, string | null>
  spots: readonly string[]
}

export interface Goal {
  on: ReadonlyMap<string, string>
  /** Blocks and spots that must have nothing on them. */
  clear: readonly string[]
}

export type Command = { verb: 'look' } | { verb: 'pick' | 'place' | 'stack'; target: string; block?: string }

const find = ({ on }: World, support: string | null): string | undefined =>
  [...on].find(([, below]) => below === support)?.[0]

export const heldBlock = (world: World): string | undefined => find(world, null)

/** The block that keeps `name` from being picked or built on. */
export const coverOf = (world: World, name: string): string | undefined =>
  name === TABLE ? undefined : find(world, name)

export const describe = ({ on }: World): string =>
  [...on].map(([block, support]) => (support === null ? `holding ${block}` : `${block} on ${support}`)).join(', ')

/** Why the arm cannot obey, if so. */
function refusal(world: World, { verb, target, block }: Exclude<Command, { verb: 'look' }>): string | undefined {
  const [held, isBlock] = [heldBlock(world), world.on.has(target)]
  if (!isBlock && !world.spots.includes(target)) return `there is no ${target}`
  if (verb === 'place' && isBlock) return `${target} is a block, so use stack`
  if (verb !== 'place' && !isBlock) return `${target} is a spot${verb === 'stack' ? ', so use place' : ''}`
  if (verb !== 'pick' && held === undefined) return 'the arm is empty'
  if (held !== undefined && (verb === 'pick' || held === target || (block ?? held) !== held))
    return `the arm holds ${held}`
  const cover = coverOf(world, target)
  return cover && `${cover} is on ${target}`
}

/** A refused command changes nothing. */
export function perform(world: World, command: Command): { world: World; report: string; refused: boolean } {
  if (command.verb === 'look') return { world, report: describe(world), refused: false }
  const reason = refusal(world, command)
  if (reason) return { world, report: `error: ${reason}`, refused: true }
  const { verb, target } = command
  const [block, support] = verb === 'pick' ? [target, null] : [heldBlock(world)!, target]
  const report = support === null ? `holding ${block}` : `${block} on ${support}`
  return { world: { ...world, on: new Map(world.on).set(block, support) }, report, refused: false }
}

/** What still keeps the world from meeting the goal. A block in the arm always does. */
export function unmet(world: World, goal: Goal): string[] {
  const held = heldBlock(world)
  return [
    ...[...goal.on]
      .filter(([block, support]) => world.on.get(block) !== support)
      .map(([block, support]) => `${block} is not on ${support}`),
    ...goal.clear.filter((name) => coverOf(world, name)).map((name) => `${name} is not clear`),
    ...(held === undefined ? [] : [`the arm holds ${held}`]),
  ]
}
