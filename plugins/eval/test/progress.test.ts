import { setImmediate } from 'node:timers/promises'
import { configure, type Progress, resolvePlan, withKernel } from '@rlvr/core'
import { byteTokenizer, scriptedSampler } from '@rlvr/core/testing'
import { expect, onTestFinished, test, vi } from 'vitest'
import { inline } from '../../../test/support/toy.js'
import { evaluate } from '../src/evaluate.js'
import evaluation from '../src/index.js'

/** On a made-up clock, a completion takes 1 ms, and a grade that needs the engine 1 s. Gives what happened, in order. */
async function evaluated({ tasks = 3, turns = 1, graderNeeds = [] as 'sampler'[], seconds = Infinity }) {
  const events: string[] = []
  let now = 0
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now)
  onTestFinished(() => clock.mockRestore())
  const script = scriptedSampler(['a'])
  async function sample(requests, { onProgress, onReply }) {
    events.push(`sample ${requests.length}`)
    const completions = await script.sample(requests)
    for (const [at, [completion]] of completions.entries()) {
      now++
      onReply?.(at, 0, completion)
      for (let tick = 0; tick < 4; tick++) await setImmediate()
      onProgress(at + 1, requests.length)
    }
    return completions
  }
  const reset = ({ id }) => {
    let turn = 0
    const step = () => (++turn === turns ? { done: true } : { done: false, observation: { ids: [1], text: '' } })
    return { promptIds: byteTokenizer.encode(id), step }
  }
  const all = Array.from({ length: tasks }, (_, at) => ({ id: `${at}`, prompt: `${at}` }))
  const services = {
    model: { tokenizer: byteTokenizer },
    sampler: { ...script, sample },
    environment: { reset },
    dataset: { heldOut: () => all },
  }
  async function grade() {
    events.push('grade')
    await setImmediate()
    now += 1000 * graderNeeds.length
    return { answer: 'a', verdict: { verdict: 'accepted', score: 1 } }
  }
  const plugins = [
    Object.entries(services).map(([kind, one]) => inline(kind, (ctx) => ctx.provide(kind, one), { provides: [kind] })),
    inline('grader', (ctx) => ctx.provide('grader', { grade }), { provides: ['grader'], requires: graderNeeds }),
    [evaluation, configure('eval', { tasks })],
  ]
  const progress = ({ label, done, total }: Progress) =>
    events.push(`${label.replace('evaluating on ', '')} ${done}/${total}`)
  const plan = await resolvePlan({ plugins })
  const { settings, instances } = plan.stages[0]!
  const { options } = instances.find(({ id }) => id === 'eval')!
  await withKernel(plan, { reporter: { progress, message() {} } }, async (kernel) => {
    await kernel.enter(0)
    await evaluate(kernel, all, { when: 'before', split: 'test', step: 0, settings, options, seconds })
  })
  return events
}

test('the count moves with each completion, which is graded at once', async () => {
  expect((await evaluated({})).join(', ')).toBe('test 0/3, sample 3, grade, test 1/3, grade, test 2/3, grade, test 3/3')
})

test('a grader that needs the engine waits for the sampler, and has a count of its own', async () => {
  const events = await evaluated({ graderNeeds: ['sampler'] })
  expect(events.indexOf('grade')).toBeGreaterThan(events.indexOf('test 3/3'))
  expect(events.slice(-2)).toEqual(['test (grading) 2/3', 'test (grading) 3/3'])
})

test('episodes of several turns are counted by turn, so the first does not pass for the whole', async () => {
  const counts = (await evaluated({ tasks: 2, turns: 2 })).filter((event) => event.startsWith('test'))
  expect(counts).toEqual([
    'test 0/2',
    'test (turn 1) 1/2',
    'test (turn 1) 2/2',
    'test (turn 2) 1/2',
    'test (turn 2) 2/2',
  ])
})

test('the sampler gets 512 tasks at once, and the count goes on across its calls', async () => {
  const events = await evaluated({ tasks: 600 })
  expect(events.filter((event) => event.startsWith('sample'))).toEqual(['sample 512', 'sample 88'])
  const counts = events.filter((event) => event.startsWith('test'))
  expect([...new Set(counts)]).toEqual(Array.from({ length: 601 }, (_, done) => `test ${done}/600`))
})

test('under a time limit, the total becomes the tasks that fit', async () => {
  const events = await evaluated({ tasks: 100, seconds: 0.0505 })
  expect(events.filter((event) => event.startsWith('sample'))).toEqual(['sample 32', 'sample 18'])
  expect(events.at(-1)).toBe('test 50/50')
})
