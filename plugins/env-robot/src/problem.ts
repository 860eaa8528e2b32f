// Reads a task's scene and goal, and refuses those that cannot be played.

import { InputError, type Json, suggest, type Task } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { FILLERS } from './commands.js'
import { type Goal, TABLE, unmet, type World } from './world.js'

export const SPOTS = ['tray', 'mat', 'shelf']
const MAX_NAMES = 64
const NAME = /^[a-z][a-z\d]{0,31}$/

export interface Problem {
  world: World
  goal: Goal
}

function names(value: Json | undefined, column: string): string[] {
  if (!Array.isArray(value) || value.length > MAX_NAMES)
    throw new InputError(`"${column}" must list at most ${MAX_NAMES} names.`)
  const bad = value.find((name) => typeof name !== 'string' || !NAME.test(name) || FILLERS.includes(name))
  if (bad === undefined) return value as string[]
  throw new InputError(
    `"${column}" has the name ${typeof bad === 'string' ? JSON.stringify(bad.slice(0, 50)) : 'of something that is not text'}. Use one lower-case word, other than: ${FILLERS.join(', ')}.`,
  )
}

function positions(value: Json | undefined, column: string): Map<string, string> {
  if (!isObject(value))
    throw new InputError(`"${column}" must say what each block is on, as in {"red": "table", "blue": "red"}.`)
  // Columnar files give every row every key, with null where it has none.
  const scene = Object.fromEntries(Object.entries(value).filter(([, support]) => support !== null))
  const [blocks, supports] = [names(Object.keys(scene), column), names(Object.values(scene), column)]
  return new Map(blocks.map((block, at) => [block, supports[at]!]))
}

function checkKnown(found: Iterable<string>, known: string[], column: string): void {
  const unknown = [...found].find((name) => !known.includes(name))
  if (unknown)
    throw new InputError(
      `"${column}" names "${unknown}" where it needs one of: ${known.join(', ')}.${suggest(unknown, known)}`,
    )
}

function checkPossible(on: ReadonlyMap<string, string>, column: string): void {
  const supports = [...on.values()].filter((support) => support !== TABLE)
  const shared = supports.find((support, at) => supports.indexOf(support) !== at)
  if (shared) throw new InputError(`"${column}" puts two blocks on ${shared}. Only the table has room for several.`)
  for (const block of on.keys()) {
    for (let below = on.get(block); below !== undefined; below = on.get(below)) {
      if (below === block) throw new InputError(`"${column}" puts ${block} above itself. Rest each tower on a spot.`)
    }
  }
}

/** A table's cell holds its JSON as text. */
function cell(fields: Record<string, Json>, name: string): Json | undefined {
  const value = fields[name]
  if (typeof value !== 'string') return value
  try {
    return value.trim() ? JSON.parse(value) : undefined
  } catch {
    throw new InputError(`"${name}" is not valid JSON. Put each name in double quotes.`)
  }
}

function read(fields: Record<string, Json>): Problem {
  const [scene, wanted, given] = ['scene', 'goal', 'spots'].map((name) => cell(fields, name))
  const on = positions(scene, 'scene')
  const [blocks, spots] = [[...on.keys()], [...new Set([TABLE, ...names(given ?? SPOTS, 'spots')])]]
  const both = blocks.find((block) => spots.includes(block))
  if (both) throw new InputError(`"${both}" is both a block and a spot. Rename the block.`)
  if (!isObject(wanted) || Object.keys(wanted).some((key) => key !== 'on' && key !== 'clear')) {
    throw new InputError('"goal" must have "on", "clear" or both, as in {"on": {"red": "tray"}, "clear": ["blue"]}.')
  }
  const goal = { on: positions(wanted.on ?? {}, 'goal.on'), clear: names(wanted.clear ?? [], 'goal.clear') }
  checkKnown(on.values(), [...blocks, ...spots], 'scene')
  checkKnown(goal.on.keys(), blocks, 'goal.on')
  checkKnown(goal.on.values(), [...blocks, ...spots], 'goal.on')
  checkKnown(goal.clear, [...blocks, ...spots.slice(1)], 'goal.clear')
  checkPossible(on, 'scene')
  checkPossible(goal.on, 'goal.on')
  const covered = goal.clear.find((name) => [...goal.on.values()].includes(name))
  if (covered) throw new InputError(`"goal" wants ${covered} both clear and covered. Drop one of the two.`)
  const world = { on, spots }
  if (unmet(world, goal).length === 0) throw new InputError('The scene meets the goal already. Change one of them.')
  return { world, goal }
}

export function problemOf(task: Task): Problem {
  try {
    return read(task.fields ?? {})
  } catch (error) {
    throw new InputError(`The task "${task.id}" is not a robot task: ${(error as Error).message}`, { cause: error })
  }
}
