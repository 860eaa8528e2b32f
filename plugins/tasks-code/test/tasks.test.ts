import { runInNewContext } from 'node:vm'
import { describe, expect, test } from 'vitest'
import { codeTask, heldOutTasks, taskKinds } from '../src/index.js'

const range = (count: number) => Array.from({ length: count }, (_, at) => at)

const passes = (program: string, { fields }) =>
  fields.tests.every(
    ({ args, expected }) =>
      runInNewContext(`${program}; JSON.stringify(f(...${JSON.stringify(args)}))`) === JSON.stringify(expected),
  )

describe.each(taskKinds)('%s', (kind) => {
  test.each([1, 2, 3, 4, 5])(
    'at level %i, a task has that many steps, and neither an echo nor a constant passes',
    (difficulty) => {
      for (const index of range(12)) {
        const task = codeTask({ kinds: [kind], difficulty }, 'train', index)
        expect(task.prompt.split(', then ')).toHaveLength(difficulty)
        const constant = `const f = () => (${JSON.stringify(task.fields.tests[0].expected)})`
        expect([task.reference, 'const f = (x) => x', constant].map((one) => passes(one, task))).toEqual([
          true,
          false,
          false,
        ])
      }
    },
  )

  test('no seed trains on a held-out task', () => {
    const settings = { kinds: [kind], difficulty: [1, 2] }
    const heldOut = new Set(heldOutTasks(settings, 'test', 100).map(({ prompt }) => prompt))
    expect(heldOut.size).toBe(100)
    const trained = range(400).map((index) => codeTask({ ...settings, seed: index % 3 }, 'train', index).prompt)
    expect(trained.filter((prompt) => heldOut.has(prompt))).toEqual([])
  })
})
