// Clauses with few solutions, so that a guess seldom passes.
import type { Random } from '@rlvr/core'
import type { Problem, ProblemGenerator } from '@rlvr/core/helpers'
import { bit, listed, range, worked } from './problem.js'

/** From level 1: the variables, and the literals in a clause. */
const SIZES = [
  [4, 2],
  [5, 2],
  [5, 3],
  [7, 3],
  [10, 3],
] as const
const MAX_SOLUTIONS = 2

const literal = (at: number, sign: boolean): string => `${sign ? '' : 'not '}x${at + 1}`

function problemOf(count: number, planted: number, constraints: string[]): Problem {
  const names = range(count).map((at) => literal(at, true))
  return {
    prompt:
      `Make each of ${listed(names)} true or false, so that every line holds.\n\n${constraints.join('\n')}\n\n` +
      'Answer with "NAME = true" or "NAME = false" for each, separated by commas.',
    reference: names.map((name, at) => `${name} = ${bit(planted, at)}`).join(', '),
    fields: { variables: names, constraints },
    essence: constraints.toSorted().join(),
  }
}

/** Each line gives a variable outright, or by way of an earlier line. */
function propagation(random: Random): Problem {
  const [order, planted] = [random.shuffle(range(3)), random.int(0, 7)]
  const setting = (at: number): string => `${literal(at, true)} = ${bit(planted, at)}`
  const lines = order.map((at, line) => {
    const [own, from] = [literal(at, bit(planted, at)), order[random.int(-1, line - 1)]]
    const clause = from === undefined ? own : `${literal(from, !bit(planted, from))} or ${own}`
    return { clause, step: `${clause}: ${from === undefined ? '' : `${setting(from)}, so `}${setting(at)}` }
  })
  const problem = problemOf(
    order.length,
    planted,
    lines.map(({ clause }) => clause),
  )
  return worked(problem, lines.map(({ step }) => step).join('\n'))
}

export const sat: ProblemGenerator = (random, level) => {
  if (level === 0) return propagation(random)
  const [count, width] = SIZES[level - 1]!
  const planted = random.int(0, 2 ** count - 1)
  const clauses: string[] = []
  for (let worlds = range(2 ** count); worlds.length > MAX_SOLUTIONS; ) {
    const chosen = random
      .shuffle(range(count))
      .slice(0, width)
      .sort((a, b) => a - b)
    const literals = chosen.map((at) => ({ at, sign: random.next() < 0.5 }))
    const meets = (world: number): boolean => literals.some(({ at, sign }) => bit(world, at) === sign)
    const left = worlds.filter(meets)
    if (!meets(planted) || left.length === worlds.length) continue
    worlds = left
    clauses.push(literals.map(({ at, sign }) => literal(at, sign)).join(' or '))
  }
  return problemOf(count, planted, random.shuffle(clauses))
}
