// Knights always tell the truth and knaves always lie. Each puzzle has exactly one solution.

import type { Random } from '@rlvr/core'
import type { Problem, ProblemGenerator } from '@rlvr/core/helpers'
import { bit, listed, range, worked } from './problem.js'

interface Claim {
  words: string
  formula: string
  holds(world: number): boolean
}

const NAMES = 'Ada Ben Cleo Dev Eli Fay Gus Hana Ivo Jun Kit Lena Max Nia Omar Pia Raj Sol Tom Uma'.split(' ')

const roleOf = (isKnight: boolean): string => (isKnight ? 'knight' : 'knave')

function claimOf(random: Random, names: string[], speaker: number): Claim {
  const about = (at: number): Claim => {
    const isKnight = random.next() < 0.5
    return {
      words: `${at === speaker ? 'I am' : `${names[at]} is`} a ${roleOf(isKnight)}`,
      formula: `${names[at]} = ${roleOf(isKnight)}`,
      holds: (world) => bit(world, at) === isKnight,
    }
  }
  const [first, second] = random.shuffle(range(names.length)) as [number, number]
  const [a, b] = [about(first), about(second)]
  const [count, isSame] = [random.int(1, names.length - 1), random.next() < 0.5]
  const pair =
    first === speaker ? `${names[second]} and I` : `${names[first]} and ${second === speaker ? 'I' : names[second]}`
  return random.pick<Claim>([
    first === speaker ? b : a,
    {
      words: `${a.words} and ${b.words}`,
      formula: `${a.formula} ∧ ${b.formula}`,
      holds: (w) => a.holds(w) && b.holds(w),
    },
    {
      words: `${a.words} or ${b.words}, or both`,
      formula: `${a.formula} ∨ ${b.formula}`,
      holds: (w) => a.holds(w) || b.holds(w),
    },
    {
      words: `If ${a.words}, then ${b.words}`,
      formula: `${a.formula} → ${b.formula}`,
      holds: (w) => !a.holds(w) || b.holds(w),
    },
    {
      words: `${pair} are ${isSame ? 'of the same kind' : 'of different kinds'}`,
      formula: `${names[first]} ${isSame ? '=' : '≠'} ${names[second]}`,
      holds: (world) => (bit(world, first) === bit(world, second)) === isSame,
    },
    {
      words: `Exactly ${count} of us ${count === 1 ? 'is a knight' : 'are knights'}`,
      formula: `count(${names.map((name) => `${name} = knight`).join(', ')}) = ${count}`,
      holds: (world) => names.filter((_, at) => bit(world, at)).length === count,
    },
  ])
}

/** What is `said` in words is the `constraints` in formulas. */
function puzzleOf(names: string[], solution: number, said: string, constraints: string[]): Problem {
  return {
    prompt:
      `Knights always tell the truth, and knaves always lie. ${listed(names)} are each a knight or a knave.\n\n${said}\n\n` +
      'Who is what? Answer with "NAME is a knight" or "NAME is a knave" for each, separated by commas.',
    reference: names.map((name, at) => `${name} is a ${roleOf(bit(solution, at))}`).join(', '),
    fields: { variables: Object.fromEntries(names.map((name) => [name, ['knight', 'knave']])), constraints },
    essence: said,
  }
}

/** One of two people is known, and one says what the other is. */
function oneStep(random: Random, names: string[], solution: number): Problem {
  const [known, speaker] = [random.int(0, 1), random.int(0, 1)]
  const [role, claimed] = [roleOf(bit(solution, known)), roleOf(bit(solution, 0) === bit(solution, 1))]
  const [given, who, other] = [names[known], names[speaker], names[1 - speaker]]
  const puzzle = puzzleOf(names, solution, `${given} is a ${role}.\n${who} says: "${other} is a ${claimed}."`, [
    `${given} = ${role}`,
    `${who} = knight ↔ (${other} = ${claimed})`,
  ])
  const isTrue = bit(solution, speaker)
  const completion =
    known === speaker
      ? `${who} is a ${role}, so it is ${isTrue} that ${other} is a ${claimed}. So ${other} is a ${roleOf(bit(solution, 1 - speaker))}.`
      : `${other} is a ${role}, and ${who} says ${claimed}, which is ${isTrue}. So ${who} is a ${roleOf(isTrue)}.`
  return worked(puzzle, completion)
}

export const knights: ProblemGenerator = (random, level) => {
  const names = random
    .shuffle(NAMES)
    .slice(0, Math.max(2, level + 1))
    .sort()
  // The solution is drawn first, so that none is likelier than another.
  const solution = random.int(0, 2 ** names.length - 1)
  if (level === 0) return oneStep(random, names, solution)
  for (;;) {
    const claims = names.map((_, speaker) => {
      for (;;) {
        const claim = claimOf(random, names, speaker)
        if (claim.holds(solution) === bit(solution, speaker)) return claim
      }
    })
    const worlds = range(2 ** names.length).filter((world) =>
      claims.every((claim, at) => claim.holds(world) === bit(world, at)),
    )
    if (worlds.length > 1) continue
    const said = claims.map(({ words }, at) => `${names[at]} says: "${words}."`).join('\n')
    const constraints = claims.map(({ formula }, at) => `${names[at]} = knight ↔ (${formula})`)
    return puzzleOf(names, solution, said, constraints)
  }
}
