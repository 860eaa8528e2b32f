// Commands as text.
import type { Command } from './world.js'

/** "Pick up the red block." means "pick red". */
export const FILLERS = ['up', 'the', 'block', 'it', 'on', 'onto', 'in', 'top', 'of']
const MAX_LINE = 200

function parse(line: string): Command | undefined {
  if (line.length > MAX_LINE) return undefined
  const bare = line.toLowerCase().replace(/^[\s>*`-]*(?:\d+[.)]\s*)?|[\s*`.!]+$/g, '')
  if (!/^[a-z][a-z\d\s]*$/.test(bare)) return undefined
  const [verb, ...rest] = bare.split(/\s+/)
  const [first, second, third] = rest.filter((word) => !FILLERS.includes(word))
  if (verb === 'look') return first === undefined ? { verb } : undefined
  if (first === undefined || third !== undefined) return undefined
  if (verb === 'pick') return second === undefined ? { verb, target: first } : undefined
  if (verb !== 'place' && verb !== 'stack') return undefined
  return second === undefined ? { verb, target: first } : { verb, block: first, target: second }
}

/** The lines of `text` that are commands. Thinking, finished or not, moves nothing. */
export function commandsIn(text: string): Command[] {
  const spoken = text.split('</think>').at(-1)!.split('<think>')[0]!
  return spoken.split('\n').flatMap((line) => parse(line) ?? [])
}

export const spell = (command: Command): string =>
  command.verb === 'look' ? 'look' : `${command.verb} ${command.target}`
