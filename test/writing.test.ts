// The writing tasks against the verifier that judges them.
import { resolvePlan, type Task, withKernel } from '@rlvr/core'
import writing from '@rlvr/plugin-tasks-writing'
import { verifyText } from '@rlvr/plugin-verifier-text'
import { describe, expect, test } from 'vitest'

async function draw(options: Record<string, unknown>, seed = 0, held = 300) {
  return withKernel(await resolvePlan({ seed, plugins: [{ use: writing, options }] }), {}, async (kernel) => {
    const dataset = await kernel.get('dataset')
    return { train: await dataset.take(1000), test: await dataset.heldOut('test', held) }
  })
}

const passes = (answer: string, task: Task): boolean => verifyText(answer, task).verdict === 'accepted'
const rulesOf = ({ fields }: Task) => fields!.guidelines as Record<string, never>

describe.for([1, 2, 4])('with %i rules', (rules) => {
  test('the reference keeps every rule, and an echo of the prompt does not', async () => {
    const { train } = await draw({ rules })
    expect(train.filter((task) => !passes(task.reference!, task))).toEqual([])
    expect(train.filter((task) => passes(String(task.prompt), task))).toEqual([])
  })

  test('the prompt states every word and number that is checked', async () => {
    for (const task of (await draw({ rules })).train) {
      const values = Object.values(rulesOf(task)).flatMap((rule) =>
        typeof rule === 'object' ? Object.values(rule) : rule,
      )
      for (const value of values) expect(task.prompt).toContain(String(value))
    }
  })
})

test('no fixed reply passes more than a few tasks', async () => {
  const { train, test } = await draw({})
  for (const { reference } of test.slice(0, 10)) {
    expect(test.filter((task) => passes(reference!, task)).length).toBeLessThan(0.05 * test.length)
  }
  expect(new Set(train.map(({ id }) => id)).size).toBeGreaterThan(800)
})

test('no seed trains on a held-out topic', async () => {
  const topics = (tasks: Task[]) => new Set(tasks.map((task) => rulesOf(task).required![0]))
  const held = topics((await draw({}, 1)).test)
  expect([...topics((await draw({}, 2)).train)].filter((topic) => held.has(topic))).toEqual([])
  expect(held.size).toBeGreaterThan(10)
})

test('a held-out set ends when the tasks run out, and has no repeats', async () => {
  const { test } = await draw({ forms: ['bullets'] }, 0, 1e6)
  expect(new Set(test.map(({ prompt }) => prompt)).size).toBe(test.length)
  expect(test.length).toBeLessThan(2000)
})
