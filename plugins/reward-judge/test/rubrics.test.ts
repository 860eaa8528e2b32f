import { expect, test } from 'vitest'
import { type Behaviour, endpointAt, judgeWith, openJudge, serve, withLogprobs } from '../../../test/support/judge.js'
import { parseRubric } from '../src/rubric.js'

const rubric = { mode: 'rubric' }
/** A criterion is met if the response holds its last word. */
const marker: Behaviour = ({ data: { Criterion, Response } }) => {
  if (!Criterion) return 'Here they are:\n1. It names Paris\n2. It names France\n3. It names the Seine\nGood luck!'
  return Response.includes(Criterion.split(' ').at(-1)!) ? 'YES' : 'NO'
}

test('a rubric is written once for a task, without the reply, and each criterion is scored', async () => {
  const { verify, calls } = await judgeWith(marker, {}, rubric)
  const verdicts = await Promise.all(
    ['Paris on the Seine, in France', 'Paris, France', 'Lyon'].map((one) => verify(one)),
  )
  expect(verdicts.map(({ verdict, score }) => [verdict, score])).toEqual([
    ['accepted', 1],
    ['rejected', 2 / 3],
    ['rejected', 0],
  ])
  expect(verdicts[1].details!.criteria).toContainEqual({ criterion: 'It names the Seine', met: false, score: 0 })
  await verify('Nice')
  await verify('Rome', { prompt: 'And of Italy?', reference: undefined })
  expect(calls.filter(({ data }) => !data.Criterion).map(({ data }) => data)).toEqual([
    { Question: 'What is the capital of France?', 'A good response': 'Paris' },
    { Question: 'And of Italy?' },
  ])
})

test('`pass` and `maxCriteria` apply, and a soft score is the mean over the criteria', async () => {
  const unsure: Behaviour = (call, response) => {
    const reply = marker(call, response) as string
    return call.data.Criterion ? withLogprobs([reply, 0.9]) : reply
  }
  const { verify } = await judgeWith(unsure, {}, { ...rubric, pass: 0.5, maxCriteria: 2, score: 'soft' })
  expect(await verify('Paris')).toMatchObject({ verdict: 'accepted', score: expect.closeTo(0.5, 9) })
})

test('another judge can write them', async () => {
  const [small, large] = [await serve(marker), await serve(marker)]
  const judges = [endpointAt(small.url), endpointAt(large.url, {}, 'large')]
  await (await openJudge(judges, { ...rubric, writer: 'large' })).verify('Paris')
  expect([small.calls.length, large.calls.length]).toEqual([3, 1])
})

test.for([
  [['Names Paris', 'Names Lyon']],
  ['["Names Paris", "Names Lyon"]'],
  ['- Names Paris\r\n\r\n- Names Lyon\r\n'],
])("the row's own rubric %j comes before the option's, and nothing is written", async ([own]) => {
  const { verify, calls } = await judgeWith(marker, {}, { ...rubric, criteria: ['Names Rome'] })
  expect((await verify('Paris', { fields: { rubric: own } })).score).toBe(0.5)
  expect((await verify('Rome')).score).toBe(1)
  expect(calls.map(({ data }) => data.Criterion).sort()).toEqual(['Names Lyon', 'Names Paris', 'Names Rome'])
})

test.for([[[]], [[1]], [{ a: 'b' }], ['["broken'], ['[{"criterion": "x"}]'], [Array(33).fill('Is long')]])(
  'the rubric %j is unscorable',
  async ([own]) => {
    const { verify } = await judgeWith(marker, {}, rubric)
    expect(await verify('Paris', { fields: { rubric: own } })).toMatchObject({ score: null, reason: 'bad-rubric' })
  },
)

test('no list, or a criterion that cannot be judged, is unscorable', async () => {
  const chatty = await judgeWith(() => 'I would love to help.', {}, rubric)
  expect(await chatty.verify('Paris')).toMatchObject({ score: null, reason: 'no-rubric' })
  const failing: Behaviour = (call, response) =>
    /Seine/.test(call.prompt) ? response.writeHead(500).end() : marker(call, response)
  expect((await (await judgeWith(failing, {}, rubric)).verify('Paris')).verdict).toBe('unscorable')
})

test.for([
  ['1) One\n(2) Two\n* Three\n• Four', false, ['One', 'Two', 'Three', 'Four']],
  ['**1. Clear:** it is\n   brief\n2. Facts:\n   - has a date', false, ['Clear: it is brief', 'Facts: has a date']],
  ['1. Same.\n2. same\n3. ...\n4. Other', false, ['Same.', 'Other']],
  ['1. Whole\n2. Cut of', true, ['Whole']],
  ['1. Whole\n\nI hope th', true, ['Whole']],
] as const)('the list %j is read', ([text, cutOff, criteria]) =>
  expect(parseRubric({ text, cutOff }, 5)).toEqual(criteria),
)

test('options that would do nothing are refused', async () => {
  await expect(judgeWith(marker, {}, { pass: 0.5 })).rejects.toThrow(/"pass" is for rubrics/)
  await expect(judgeWith(marker, {}, { ...rubric, criteria: ['Is brief'], maxCriteria: 2 })).rejects.toThrow(
    /Remove one/,
  )
})
