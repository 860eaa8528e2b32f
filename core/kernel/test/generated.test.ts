import { accepted, definePlugin, Kernel, rejected, resolvePlan, type Task, textEpisode, withKernel } from '@rlvr/core'
import { defineProblems, provideGenerated } from '@rlvr/core/helpers'
import { describe, expect, onTestFinished, test } from 'vitest'

test('a generated held-out set is as large as was asked for', async () => {
  const endless = definePlugin({
    name: 'endless',
    kernel: '^1.0.0',
    provides: ['dataset'],
    setup: (ctx) => provideGenerated(ctx, (split, index) => ({ id: `${split}-${index}`, prompt: '' })),
  })
  const tasks = await withKernel(await resolvePlan({ plugins: [endless] }), {}, async (kernel) =>
    (await kernel.get('dataset')).heldOut('test', 12_000),
  )
  expect(tasks.length).toBe(12_000)
})

test('a kind with too few tasks to fill every split is refused', () => {
  const generators = { one: () => ({ prompt: '1 + 1', reference: '2', fields: {} }) }
  const { taskAt } = defineProblems({ name: 'sums', domain: 'sums', generators })
  expect(() => [taskAt({}, 'train', 0), taskAt({}, 'test', 0)]).toThrow(/"one" has too few tasks at level 1/)
})

describe('a curriculum', () => {
  const number = (random) => ({ prompt: String(random.next()), reference: '', fields: {} })
  const { plugin } = defineProblems({ name: 'levels', domain: 'levels', generators: { a: number, b: number } })
  const levelsOf = (tasks: Task[]) =>
    [...new Set(tasks.map(({ fields }) => `${fields.kind}${fields.difficulty}`))].sort()

  async function open() {
    const options = { difficulty: [3, 1, 2], curriculum: 0.6 }
    const kernel = new Kernel(await resolvePlan({ plugins: [{ use: plugin, options }] }))
    onTestFinished(() => kernel.close())
    const dataset = await kernel.get('dataset')
    async function step(isRight: (task: Task) => boolean) {
      const groups = (await dataset.take(60)).map((task) => {
        const verdict = isRight(task) ? accepted() : rejected('mismatch')
        return { task, episodes: [{ ...textEpisode(task, ''), logprobs: [0], verdict, reward: {} }] }
      })
      await kernel.emit('stepEnd', { groups })
      return levelsOf(await dataset.take(100))
    }
    return { kernel, dataset, step }
  }

  test("opens a kind's next level once its hardest is mastered, and tests on all", async () => {
    const { dataset, step } = await open()
    expect(await step(() => false)).toEqual(['a1', 'b1'])
    expect(await step(({ fields }) => fields.kind === 'a')).toEqual(['a1', 'a2', 'b1'])
    expect(await step(({ fields }) => fields.kind === 'a' && fields.difficulty === 1)).toEqual(['a1', 'a2', 'b1'])
    expect(levelsOf(await dataset.heldOut('test', 100))).toHaveLength(6)
  })

  test('goes on after a restore', async () => {
    const [first, second, state] = [await open(), await open(), {}]
    await first.step(() => true)
    await first.kernel.emit('checkpoint', state)
    await second.kernel.emit('restore', JSON.parse(JSON.stringify(state)))
    const tasks = await second.dataset.take(40)
    expect([tasks, levelsOf(tasks)]).toEqual([await first.dataset.take(40), ['a1', 'a2', 'b1', 'b2']])
  })
})
