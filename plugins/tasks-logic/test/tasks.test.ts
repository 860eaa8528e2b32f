import { Kernel, resolvePlan } from '@rlvr/core'
import { verifyLogic } from '@rlvr/plugin-verifier-logic'
import { describe, expect, test } from 'vitest'
import plugin, { heldOutTasks, logicTask, taskKinds } from '../src/index.js'

const range = (count: number) => Array.from({ length: count }, (_, at) => at)

describe.each(taskKinds)('%s', (kind) => {
  test.each([0, 1, 2, 3, 4, 5])(
    'at level %i, the solver agrees with the reference, and the question fails',
    async (difficulty) => {
      for (const index of range(10)) {
        const { reference, ...task } = logicTask({ kinds: [kind], difficulty }, 'train', index)
        expect((await verifyLogic(reference, task)).verdict, task.prompt).toBe('accepted')
        expect((await verifyLogic(task.prompt, task)).verdict, task.prompt).toBe('rejected')
        expect(task.prompt).not.toMatch(/NaN|undefined/)
      }
    },
  )

  test('no seed trains on a held-out problem', () => {
    const prompts = (split: 'validation' | 'test') =>
      heldOutTasks({ kinds: [kind] }, split, 50).map(({ prompt }) => prompt)
    const heldOut = new Set([...prompts('validation'), ...prompts('test')])
    expect(heldOut.size).toBe(100)
    const trained = range(600).map((index) => logicTask({ kinds: [kind], seed: index % 3 }, 'train', index).prompt)
    expect(trained.filter((prompt) => heldOut.has(prompt))).toEqual([])
  })
})

test.each([
  ['knights', ['knight', 'knave'], 1],
  ['sat', ['true', 'false'], 2],
] as const)('few of all the answers to a %s puzzle pass', async (kind, values, most) => {
  for (const index of range(15)) {
    const task = logicTask({ kinds: [kind], difficulty: [1, 2, 3] }, 'train', index)
    const { variables } = task.fields
    const names = Array.isArray(variables) ? variables : Object.keys(variables)
    const answers = range(2 ** names.length).map((bits) =>
      names.map((name, at) => `${name} = ${values[(bits >> at) & 1]}`).join(),
    )
    const passed = (await Promise.all(answers.map((answer) => verifyLogic(answer, task)))).filter(({ score }) => score)
    expect(passed.length, task.prompt).toBeGreaterThan(0)
    expect(passed.length, task.prompt).toBeLessThanOrEqual(most)
  }
})

test.each(taskKinds)('the working of a %s at level 0 ends in what its reference says', (kind) => {
  for (const index of range(60)) {
    const { reference, fields } = logicTask({ kinds: [kind], difficulty: 0 }, 'train', index)
    const [last] = /\w+ is a \w+(?=\.$)|x\d = \w+$|[A-Z]\w+$/.exec(fields.completion)
    expect(reference.split(', ')).toContain(last)
  }
})

test('to echo a puzzle never solves it', async () => {
  for (const index of range(300)) {
    const task = logicTask({ kinds: ['knights', 'sat'], difficulty: [1, 2] }, 'train', index)
    expect((await verifyLogic(task.prompt, task)).reason, task.prompt).toBe('no-answer')
  }
})

test('the three labels are about equally common', () => {
  const labels = range(600).map((index) => logicTask({ kinds: ['syllogism'] }, 'train', index).reference)
  for (const label of ['True', 'False', 'Uncertain'])
    expect(labels.filter((one) => one === label).length).toBeGreaterThan(160)
})

test('a restored dataset goes on where it was saved', async () => {
  const open = async () => {
    const kernel = new Kernel(await resolvePlan({ plugins: [{ use: plugin, options: { difficulty: [1, 3] } }] }))
    return { kernel, dataset: await kernel.get('dataset') }
  }
  const [first, second] = [await open(), await open()]
  await first.dataset.take(7)
  const state = {}
  await first.kernel.emit('checkpoint', state)
  await second.kernel.emit('restore', JSON.parse(JSON.stringify(state)))
  expect(await second.dataset.take(9)).toEqual(await first.dataset.take(9))
  await Promise.all([first, second].map(({ kernel }) => kernel.close()))
})
