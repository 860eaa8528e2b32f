// The solver's path against plain evaluation. Formulas are made as text and as functions, so no code is shared.
import { createRandom, type Random } from '@rlvr/core'
import { expect, test } from 'vitest'
import { analyzeArgument, type Model, verifyLogic } from '../src/index.js'
import { grounded } from '../src/solver/ground.js'
import { withSolver } from '../src/solver/solver.js'
import { parse } from '../src/syntax/parse.js'

interface World {
  domain: string[]
  holds(atom: string): boolean
  term(name: string): string
}

interface Made {
  text: string
  /** The precedence of its outermost operator. */
  level: number
  at(world: World, bound: Record<string, string>): boolean
}

const ROUNDS = Number(process.env.RLVR_LOGIC_ROUNDS ?? 200)
const BINARY: [string[], (a: boolean, b: boolean) => boolean][] = [
  [['↔', '<->', 'iff'], (a, b) => a === b],
  [['→', '->', '=>'], (a, b) => !a || b],
  [['⊕', 'xor'], (a, b) => a !== b],
  [['∨', '|', 'or'], (a, b) => a || b],
  [['∧', '&', 'and'], (a, b) => a && b],
]
const range = (count: number) => Array.from({ length: count }, (_, at) => at)
const within = ({ text, level }: Made, least: number) => (level < least ? `(${text})` : text)

function proposition(random: Random): Made {
  const text = random.pick(['P', 'Q', 'R', 'S', 'T'])
  return { text, level: 9, at: (world) => world.holds(text) }
}

function predication(random: Random, scope: string[]): Made {
  const name = random.pick(['F', 'G', 'R'])
  const terms = range(name === 'R' ? 2 : 1).map(() => random.pick([...scope, ...scope, 'a', 'b']))
  const at: Made['at'] = (world, bound) =>
    world.holds(`${name}(${terms.map((one) => bound[one] ?? world.term(one)).join(', ')})`)
  return { text: `${name}(${terms.join(', ')})`, level: 9, at }
}

function make(random: Random, depth: number, scope?: string[]): Made {
  const roll = random.next()
  if (depth === 0 || roll < 0.1) return scope ? predication(random, scope) : proposition(random)
  if (roll < 0.25) {
    const inner = make(random, depth - 1, scope)
    return { text: random.pick(['¬', '~', 'not ']) + within(inner, 9), level: 9, at: (...args) => !inner.at(...args) }
  }
  if (scope && roll < 0.6) {
    const [name, isAll] = [random.pick(['x', 'y', 'z']), random.next() < 0.5]
    const body = make(random, depth - 1, [...scope, name])
    return {
      text: `${random.pick(isAll ? ['∀', 'forall '] : ['∃', 'exists '])}${name} (${body.text})`,
      level: -1,
      at: (world, bound) => world.domain[isAll ? 'every' : 'some']((one) => body.at(world, { ...bound, [name]: one })),
    }
  }
  const level = random.int(0, 4)
  const [spellings, join] = BINARY[level]!
  const [left, right] = [make(random, depth - 1, scope), make(random, depth - 1, scope)]
  // Brackets only where precedence needs them. → groups to the right.
  const text = `${within(left, level + Number(level === 1))} ${random.pick(spellings)} ${within(right, level + Number(level !== 1))}`
  return { text, level, at: (...args) => join(left.at(...args), right.at(...args)) }
}

const worldOf = ({ propositions, domain = [], terms = {}, facts = [] }: Model): World => ({
  domain,
  holds: (atom) => propositions[atom] ?? facts.includes(atom),
  term: (name) => terms[name]!,
})

const worldsOver = (atoms: string[], domain: string[] = [], b = ''): World[] =>
  range(2 ** atoms.length).map((bits) => ({
    domain,
    holds: (atom) => ((bits >> atoms.indexOf(atom)) & 1) === 1,
    term: (name) => (name === 'a' ? '0' : b),
  }))

/** Analyses a random argument, and checks any models that come with it. */
async function trial(random: Random, worlds: World[], scope?: string[]) {
  const premises = range(random.int(1, 4)).map(() => make(random, random.int(1, 4), scope))
  const conclusion = make(random, random.int(0, 3), scope)
  const texts = premises.map(({ text }) => text)
  const { label, counterModel, model, inconsistentPremises } = await analyzeArgument(texts, conclusion.text)
  const story = `${texts.join('; ')} ⊢ ${conclusion.text}`
  const meets = (some: Made[]) => (world: World) => some.every(({ at }) => at(world, {}))
  expect(!!counterModel, story).toBe(label === 'False' || label === 'Uncertain')
  expect(!!model, story).toBe(label === 'Uncertain')
  for (const [found, value] of [
    [counterModel, false],
    [model, true],
  ] as const) {
    if (found)
      expect([meets(premises)(worldOf(found)), conclusion.at(worldOf(found), {})], story).toEqual([true, value])
  }
  const core = inconsistentPremises?.map((number) => premises[number - 1]!)
  if (core) expect(worlds.some(meets(core)), story).toBe(false)
  const outcomes = new Set(worlds.filter(meets(premises)).map((world) => conclusion.at(world, {})))
  return {
    label,
    story,
    outcomes,
    isMinimal: core?.every((one) => worlds.some(meets(core.filter((other) => other !== one)))),
  }
}

test('random propositional arguments agree with their truth tables', { timeout: 3_600_000 }, async () => {
  const worlds = worldsOver(['P', 'Q', 'R', 'S', 'T'])
  const labels = new Set<string>()
  for (const round of range(ROUNDS)) {
    const { label, story, outcomes, isMinimal } = await trial(createRandom('propositional', round), worlds)
    expect(label, story).toBe(['Inconsistent', outcomes.has(true) ? 'True' : 'False', 'Uncertain'][outcomes.size])
    expect(isMinimal, story).not.toBe(false)
    labels.add(label)
  }
  expect(labels.size).toBe(4)
})

test('random first-order arguments have true models, and no small world refutes a proof', {
  timeout: 3_600_000,
}, async () => {
  const atoms = ['F(0)', 'F(1)', 'G(0)', 'G(1)', 'R(0, 0)', 'R(0, 1)', 'R(1, 0)', 'R(1, 1)']
  const worlds = ['0', '1'].flatMap((b) => worldsOver(atoms, ['0', '1'], b))
  const undecided: string[] = []
  for (const round of range(ROUNDS / 2)) {
    const { label, story, outcomes } = await trial(createRandom('first-order', round), worlds, [])
    if (label === 'True') expect(outcomes.has(false), story).toBe(false)
    if (label === 'False') expect(outcomes.has(true), story).toBe(false)
    if (label === 'Undecided') undecided.push(story)
  }
  expect(undecided).toEqual([])
})

test('the first step that a truth table refutes is the one that is named', async () => {
  const worlds = worldsOver(['P', 'Q', 'R', 'S', 'T'])
  let named = 0
  for (const round of range(100)) {
    const random = createRandom('steps', round)
    const premises = range(3).map(() => make(random, 2))
    const possible = worlds.filter((world) => premises.every(({ at }) => at(world, {})))
    if (possible.length === 0) continue
    const steps = range(4).map(() => make(random, 2))
    const reply = steps.map(({ text }, at) => `${at + 1}. ${text}`).join('\n')
    const fields = { premises: premises.map(({ text }) => text), conclusion: 'Z' }
    const { verdict, details } = await verifyLogic('Uncertain', { fields }, { reply })
    const first = steps.findIndex(({ at }) => !possible.every((world) => at(world, {})))
    expect(details.firstBadStep?.step ?? 0, reply).toBe(first + 1)
    expect(verdict).toBe(first < 0 ? 'accepted' : 'rejected')
    named += Number(first > 0)
  }
  expect(named).toBeGreaterThan(10)
})

test('no jumble of logic and prose throws, or makes a sound row unscorable', async () => {
  const pieces = [
    ...'∀∃¬∧∨→↔=()[],.:;|-⊥\n\n',
    ...'x a P Q F(x) F(a) f(x) 1. 2. (1,2) 1-9 Assume Case so from is false true ∃! </think>'.split(' '),
  ]
  const rows = [
    { premises: ['P → Q', '∃x F(x)'], conclusion: 'Q' },
    { variables: { x: '1..3', P: 'bool' }, constraints: ['P ∨ x = 1'] },
  ]
  for (const round of range(ROUNDS * 3)) {
    const random = createRandom('jumble', round)
    const text = range(random.int(1, 30))
      .map(() => random.pick(pieces))
      .join(' ')
    for (const fields of rows) expect((await verifyLogic(text, { fields })).verdict, text).not.toBe('unscorable')
  }
})

test('a formula written out over two objects holds in the same worlds of that size', async () => {
  const atoms = ['F(0)', 'F(1)', 'G(0)', 'G(1)', 'R(0, 0)', 'R(0, 1)', 'R(1, 0)', 'R(1, 1)']
  const worlds = ['0', '1'].flatMap((b) => worldsOver(atoms, ['0', '1'], b))
  for (const round of range(60)) {
    const random = createRandom('grounded', round)
    const made = range(3).map(() => make(random, 3, []))
    const formulas = grounded(
      made.map(({ text }) => parse(text)),
      2,
    )
    const { model } = await withSolver({ effort: 100_000 }, (solver) => solver.solve(formulas))
    const holdsIn = (world: World) => made.every(({ at }) => at(world, {}))
    expect(model ? holdsIn(worldOf(model)) : !worlds.some(holdsIn), made.map(({ text }) => text).join('; ')).toBe(true)
  }
})
