import { createRandom } from '@rlvr/core'
import { testVerifier } from '@rlvr/core/testing'
import { expect, test } from 'vitest'
import logic, { verifyLogic } from '../src/index.js'

const range = (count: number) => Array.from({ length: count }, (_, at) => at)
const sum = { variables: { x: '1..9', y: '1..9' }, constraints: ['x + y = 10', 'x < y'] }
const roles = ['knight', 'knave']
const island = { variables: { A: roles, B: roles, C: roles }, constraints: ['A = knight <-> B = knave', 'B = C'] }
const clauses = {
  clauses: [
    [1, 2],
    [-1, 3],
    [-2, -3],
  ],
}
const never = { constraints: ['P | Q', '~P', '~Q'] }
const pigeons = {
  variables: Object.fromEntries(range(14).map((at) => [`p${at}`, '1..13'])),
  constraints: [`distinct(${range(14).map((at) => `p${at}`)})`],
}
const cases = (fields: object, answers: string[], reason?: string) =>
  answers.map((answer) => ({ answer, fields, reason }))

testVerifier(logic, {
  junk: true,
  options: { effort: 30_000 },
  accepted: [
    ...cases(sum, [
      'x = 1, y = 9',
      'y=6; x=4.',
      '{"x": 2, "y": 8}',
      '- **x**: 3\n- **y**: 7',
      '(3, 7)',
      'X is 4 and Y is 6',
    ]),
    ...cases(sum, ['Try x = 5, y = 5. That has no solution. So x = 4 and y = 6.', 'x = 1, y = 9. Indeed x + y = 10.']),
    ...cases(island, ['A is a knight, B is a knave and C is a knave', 'A is a knave; B and C are both knights.']),
    ...cases(island, ['(1) A is a knight (truthful)\n(2) B is not a knight\n(3) C: Knave', 'knave, knight, knight']),
    ...cases(clauses, [
      'x1 = true, x2 = false, x3 = true',
      'x_1=0, x_2=1, x_3=0',
      '1 -2 3 0',
      '¬x1 ∧ x2 ∧ ¬x3',
      'x2 = T, x1 = x3 = F',
    ]),
    ...cases(never, ['UNSAT', 'There is no solution.', 'Try P = true, Q = true. That fails. It is unsatisfiable.']),
    ...cases(sum, ['If x is 5, it fails. So x is 4. Then y is 6.', 'x = 1, y = 9. Check: x is 1.']),
    { answer: 'SAT\nv 1 -2 3 0', fields: clauses },
    { answer: 'x is 1', text: 'The answer is x is 1. y is 9.', fields: sum },
    { answer: 'x = 1', text: 'Answer:\nx = 1\ny = 9\n\nDone.', fields: sum },
    { answer: 'n = 9007199254740993', fields: { variables: { n: 'int' }, constraints: 'n - 1 = 9007199254740992' } },
    {
      answer: 'n = -3',
      fields: { variables: '{"n": "-5..5"}', constraints: '["abs(n) = 3", "-4 < n < 0", "2 * n + 1 = -5"]' },
    },
  ],
  rejected: [
    ...cases(sum, ['x = 5, y = 5', 'x = 9, y = 1', 'x = 1, y = 9 fails, so x = 2, y = 9'], 'broken-constraint'),
    ...cases(sum, ['x = 0, y = 10', 'x = 4.5, y = 5.5', 'x = 1, y = 9e0'], 'outside-domain'),
    ...cases(sum, ['x = 1', 'x = 1, y = 9 + 1'], 'incomplete'),
    ...cases(
      sum,
      ['x = 1, y = 8, y = 9', 'x = 1, y = 9 or 8', 'x = 5, y = 5 or x = 1, y = 9', 'x = 1, y = 9 or no solution'],
      'several-answers',
    ),
    { answer: 'x = 2', text: '<answer>x = 2</answer> y = 8', fields: sum, reason: 'incomplete' },
    ...cases(sum, ['No solution'], 'has-solution'),
    ...cases(sum, ['x + y = 10, x < y'], 'no-answer'),
    ...cases(clauses, ['1 -1 2 -2 3 -3', 'x1, ¬x1, ¬x2, x3', 'satisfiable']),
    ...cases(never, ['P = true, Q = false', 'It is not unsatisfiable', 'satisfiable or unsatisfiable']),
    { answer: 'n = 9007199254740992', fields: { variables: { n: 'int' }, constraints: 'n - 1 = 9007199254740992' } },
  ],
  unscorable: [
    { answer: 'No solution', fields: pigeons, reason: 'solver-unknown' },
    ...['x + z = 1', 'x ∧ y', 'x + 1', 'max(x, y) = 1', '∀z (z < x)', 'x = true'].map((constraints) => ({
      answer: constraints,
      fields: { ...sum, constraints },
      reason: 'bad-formula',
    })),
    ...[{ x: '9..1' }, { x: [] }, { x: [1.5] }, { 'x y': 'bool' }, { x: ['y'], y: 'bool' }, 3].map((variables) => ({
      answer: JSON.stringify(variables),
      fields: { ...sum, variables },
      reason: 'bad-task',
    })),
    { answer: 'x = 1', fields: { ...sum, constraints: [] }, reason: 'bad-task' },
    { answer: '1', fields: { clauses: [[1, 0]] }, reason: 'bad-task' },
  ],
})

test('a reference that works spares the search, and one that fails is not believed', async () => {
  const task = { fields: sum, reference: 'x = 1, y = 9' }
  expect((await verifyLogic('x = 2, y = 8', task, { effort: 1 })).verdict).toBe('accepted')
  expect((await verifyLogic('x = 2, y = 8', { fields: sum }, { effort: 1 })).verdict).toBe('unscorable')
  expect((await verifyLogic('P = 1, Q = 1', { fields: never, reference: 'P = 1, Q = 1' })).details).toMatchObject({
    solvable: false,
    broken: [
      { constraint: 2, text: '~P' },
      { constraint: 3, text: '~Q' },
    ],
  })
})

test('exactly the two ways to place four queens pass', async () => {
  const pairs = range(4).flatMap((a) => range(a).map((b) => `abs(q${a} - q${b}) != ${a - b}`))
  const fields = {
    variables: { q0: '1..4', q1: '1..4', q2: '1..4', q3: '1..4' },
    constraints: ['distinct(q0, q1, q2, q3)', ...pairs],
  }
  const passed: string[] = []
  for (const code of range(256)) {
    const answer = range(4)
      .map((at) => ((code >> (2 * at)) & 3) + 1)
      .join(' ')
    if ((await verifyLogic(answer, { fields })).score) passed.push(answer)
  }
  expect(passed.sort()).toEqual(['2 4 1 3', '3 1 4 2'])
})

test('"no solution" passes exactly where no assignment does', async () => {
  const seen = new Set<boolean>()
  for (const round of range(60)) {
    const random = createRandom('puzzles', round)
    const term = () => random.pick(['x', 'y', 'abs(x - y)', 'x * y', '-x', 'count(P, x < y)', String(random.int(0, 3))])
    const relation = () => `${term()} ${random.pick(['=', '!=', '<', '>='])} ${term()}`
    const constraints = range(3).map(() =>
      random.pick([relation(), `P xor ${relation()}`, `${relation()} -> distinct(x, y, 1)`]),
    )
    const fields = { variables: { x: '-1..1', y: [0, 2], P: 'bool' }, constraints }
    const answers = [-1, 0, 1].flatMap((x) =>
      [0, 2].flatMap((y) => [true, false].map((P) => JSON.stringify({ x, y, P }))),
    )
    const isSolvable = (await Promise.all(answers.map((answer) => verifyLogic(answer, { fields })))).some(
      ({ score }) => score,
    )
    expect((await verifyLogic('no solution', { fields })).score, String(constraints)).toBe(isSolvable ? 0 : 1)
    seen.add(isSolvable)
  }
  expect(seen.size).toBe(2)
})
