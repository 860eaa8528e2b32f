// Reads the `parts` option, and checks what its schema cannot.
import { messageOf, suggest } from '@rlvr/core'
import { scriptPattern } from './parts/quality.js'
import type { Part, PartType, RewardOptions, Shaping } from './types.js'

export type PartKind = PartType | 'function'

export interface NamedPart extends Omit<Part, 'gate'> {
  name: string
  kind: PartKind
  weight: number
  /** From another part's name to the value that it must reach. */
  gate: Record<string, number>
}

const ownOptions: Record<PartKind, (keyof Part)[]> = {
  verification: ['verifier', 'binary'],
  format: ['rubric'],
  quality: ['checks', 'scripts', 'ngram'],
  diversity: ['of', 'ngram'],
  efficiency: ['budget', 'limit', 'onlyAccepted'],
  reward: ['reward'],
  function: ['score', 'scoreGroup', 'bounded'],
}
const types = Object.keys(ownOptions).filter((kind) => kind !== 'function')

export function readParts(parts: RewardOptions['parts']): NamedPart[] {
  return Object.entries(parts).map(([name, given]) => {
    const { gate = [], weight = 1, ...part }: Part = typeof given === 'function' ? { score: given } : given
    const kind = part.type ?? ('score' in part || 'scoreGroup' in part ? 'function' : (name as PartKind))
    const listed = typeof gate === 'string' ? [gate] : gate
    const least = Array.isArray(listed) ? Object.fromEntries(listed.map((other) => [other, 1])) : listed
    return { ...part, name, kind, weight, gate: least }
  })
}

export function checkOptions({ parts: given, total }: RewardOptions): string | undefined {
  for (const [name, part] of Object.entries(given)) {
    if (typeof part === 'function' || (typeof part === 'object' && !Array.isArray(part))) continue
    return `the part "${name}" must be a function or an object, such as { "type": "format", "weight": 0.2 }.`
  }
  const parts = readParts(given)
  if (parts.length === 0) return 'option "parts" is empty. Add one, such as { "accuracy": { "type": "verification" } }.'
  for (const part of parts) {
    const problem = kindProblem(part) ?? optionProblem(part) ?? shapingProblem(part) ?? gateProblem(parts, [part])
    if (problem) return `the part "${part.name}" ${problem}`
  }
  const problem = total && shapingProblem(total)
  return problem && `option "total" ${problem}`
}

function kindProblem(part: NamedPart): string | undefined {
  const { kind, name, score, scoreGroup } = part
  if (kind === 'function' && (score !== undefined || scoreGroup !== undefined)) {
    if (score && scoreGroup) return 'has both "score" and "scoreGroup". Keep one.'
    if (typeof (score ?? scoreGroup) !== 'function') return 'needs a function. Write it in a .ts or .js config.'
  } else if (!types.includes(kind)) {
    return (
      `needs a "type" (${types.join(', ')}) or a function.${suggest(name, types)} ` +
      'To set the options of a function, declare it as { score: fn }.'
    )
  }
  const stray = Object.values(ownOptions)
    .flat()
    .find((option) => option in part && !ownOptions[kind].includes(option))
  return (
    stray && `has the option "${stray}", which a ${kind} part does not read. It takes: ${ownOptions[kind].join(', ')}.`
  )
}

function optionProblem({ kind, reward, rubric, scripts = [], budget = 0, limit }: NamedPart): string | undefined {
  if (kind === 'reward' && !reward) return 'needs "reward", the id of another reward plugin.'
  if (limit !== undefined && budget >= limit) return 'needs a "budget" below its "limit".'
  // With `partial` and no tags, a rubric checks the blocks of the extractor's format.
  if (rubric && !rubric.tags && !('partial' in rubric)) {
    if (!rubric.answer && rubric.pattern === undefined)
      return 'has a rubric that checks nothing. Add "tags" or "pattern".'
    if ('outside' in rubric || 'allowEmpty' in rubric) return 'has rubric options for blocks, but no "tags". Add them.'
  }
  try {
    new RegExp(rubric?.pattern ?? '', 's')
  } catch (error) {
    return `has an invalid "pattern": ${messageOf(error)}.`
  }
  for (const script of scripts) {
    try {
      scriptPattern([script])
    } catch {
      return `names "${script}", which is not a Unicode script. Use names such as Latin, Cyrillic or Han.`
    }
  }
  return undefined
}

const shapingProblem = ({ clip }: Shaping): string | undefined =>
  clip && clip[0] > clip[1] ? 'has a "clip" whose ends are the wrong way round. Write [lowest, highest].' : undefined

function gateProblem(parts: NamedPart[], path: NamedPart[]): string | undefined {
  const names = parts.map(({ name }) => name)
  for (const name of Object.keys(path.at(-1)!.gate)) {
    const next = parts[names.indexOf(name)]
    if (!next)
      return `is gated on "${name}", which is not a part.${suggest(name, names)} The parts are: ${names.join(', ')}.`
    if (path.includes(next)) {
      return `has gates in a cycle: ${[...path, next].map((part) => part.name).join(' → ')}. Remove one.`
    }
    const problem = gateProblem(parts, [...path, next])
    if (problem) return problem
  }
  return undefined
}
