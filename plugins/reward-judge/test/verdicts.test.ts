import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  type Behaviour,
  capital,
  fair,
  fieldsOf,
  judgeWith,
  openJudge,
  withLogprobs,
} from '../../../test/support/judge.js'
import { verdictPrompt } from '../src/prompts.js'

const saying = (reply: unknown, options = {}, judge = {}) =>
  judgeWith(() => reply, judge, options).then(({ verify }) => verify('The city of Paris'))

test.for([
  ['YES', 'accepted'],
  [' yes.\n', 'accepted'],
  ['**Yes**, it does', 'accepted'],
  ['Yes, no doubt', 'accepted'],
  ['Verdict: YES', 'accepted'],
  ['<think>No, wait.</think>\n\nYES', 'accepted'],
  ['NO', 'rejected'],
  ['No, though the response says YES', 'rejected'],
  ['NO because it differs', 'rejected'],
  ['YES or NO', 'unscorable'],
  ['Yes/No', 'unscorable'],
  ['YES\nNO', 'unscorable'],
  ['No doubt it is right', 'unscorable'],
  ['Yesterday', 'unscorable'],
  ['The response says YES', 'unscorable'],
  ['<think>YES', 'unscorable'],
  ['', 'unscorable'],
])('a judge that always says %j gives %s', async ([reply, verdict]) => {
  expect((await saying(reply)).verdict).toBe(verdict)
})

test('content may come in parts, and a judge that runs out of tokens names the cure', async () => {
  const parts = { choices: [{ message: { content: [{ type: 'thinking' }, { type: 'text', text: 'YES' }] } }] }
  expect((await saying(parts)).verdict).toBe('accepted')
  const thinking = { choices: [{ message: { content: null }, finish_reason: 'length' }] }
  expect((await saying(thinking)).reason).toMatch(/raise the option "maxTokens"/)
})

describe('soft scores', () => {
  const soft = { score: 'soft' }

  test.for([
    ['p(YES) after YES', withLogprobs(['YES', 0.8, { NO: 0.1 }]), 'accepted', 0.8],
    ['1 - p(NO) after NO', withLogprobs(['NO', 0.7, { YES: 0.1 }]), 'rejected', 0.3],
    ['all spellings together', withLogprobs(['Yes', 0.5, { YES: 0.2, ' yes': 0.1, Yesterday: 0.1 }]), 'accepted', 0.8],
    ['a word of two tokens', withLogprobs(['Y', 0.8], ['ES', 0.75], ['.', 0.1]), 'accepted', 0.6],
    ['no less than a half after an unsure YES', withLogprobs(['YES', 0.3]), 'accepted', 0.5, 0.3],
    ['no more than a half after an unsure NO', withLogprobs(['NO', 0.3]), 'rejected', 0.5, 0.3],
    [
      'the token after the thinking',
      withLogprobs(['<think>', 1], ['NO', 0.2], ['</think>', 1], ['NO', 0.9]),
      'rejected',
      0.1,
    ],
    ['the token inside the marks', withLogprobs(['**', 0.3], ['YES', 0.6], ['**', 0.2]), 'accepted', 0.6],
  ] as const)('take %s', async ([, reply, verdict, score, sure]) => {
    const confidence = expect.closeTo(sure ?? (verdict === 'accepted' ? score : 1 - score), 9)
    expect(await saying(reply, soft)).toMatchObject({ verdict, score: expect.closeTo(score, 9), confidence })
  })

  test.for([
    [withLogprobs(['NO', 0.3, { YES: 0.1, The: 0.25 }]), 0.25],
    [withLogprobs(['NO', 0.3, { Y: 0.15, Yes: 0.05, You: 0.2 }]), 0.4],
    [withLogprobs(['NO', 0.3, { The: 0.25, It: 0.1 }]), 0.25],
    [withLogprobs(['NO', 0.001, { The: 0.5 }]), 0.5],
    [withLogprobs(['YES', 0.8]), 0.8],
  ] as const)('can be normalised over the two verdicts %#', async ([reply, score]) => {
    expect((await saying(reply, soft, { normalize: true })).score).toBeCloseTo(score, 9)
  })

  test.for([undefined, { content: null }, { content: [{ token: 'YES', logprob: null }] }, { content: [null] }])(
    'never fall back to binary ones for the logprobs %j',
    async (logprobs) => {
      const verdict = await saying({ choices: [{ message: { content: 'YES' }, logprobs }] }, soft)
      expect(verdict).toMatchObject({ verdict: 'unscorable', reason: expect.stringMatching(/no logprobs/) })
    },
  )

  test('a binary score ignores the probability', async () => {
    expect((await saying(withLogprobs(['YES', 0.6]))).score).toBe(1)
  })
})

describe('who is at fault', () => {
  const refuse: Behaviour = (_, response) => response.writeHead(400).end('{"error": {"message": "too long"}}')
  const babble: Behaviour = () => 'Once upon a time'

  test.for([
    [refuse, 'judge-refused'],
    [babble, 'judge-unclear'],
  ] as const)(
    'a reply that upsets the judge earns 0, but a row that does is unscorable %#',
    async ([upset, reason]) => {
      const { verify } = await judgeWith((call, response) =>
        (call.prompt.includes('upsetting') ? upset : fair)(call, response),
      )
      expect(await verify('Something upsetting')).toMatchObject({ verdict: 'rejected', score: 0, reason })
      expect((await verify('Paris', { context: 'Something upsetting' })).verdict).toBe('unscorable')
    },
  )

  test('one stray answer is not held against the reply', async () => {
    const { verify } = await judgeWith((call, response) => (call.index === 0 ? babble : fair)(call, response))
    expect((await verify('Paris')).verdict).toBe('accepted')
  })
})

test('an empty or huge answer, or a row with no reference, never reaches the judge', async () => {
  const { verify, calls } = await judgeWith(() => 'YES')
  for (const answer of ['', ' \n', '.', ':', '，', '\u200b\0', '([{'.repeat(100)])
    expect((await verify(answer)).reason).toBe('empty')
  expect(await verify('x'.repeat(8001))).toMatchObject({ verdict: 'rejected', reason: 'too-long' })
  expect(await verify('Paris', { reference: ' ' })).toMatchObject({ verdict: 'unscorable', reason: 'no-reference' })
  expect(calls).toEqual([])
  expect((await verify(';', { reference: ';' })).verdict).toBe('accepted')
})

test('whatever a reply holds, it stays inside its own field, whole', () => {
  const marks = [
    '"',
    '\\',
    '\n',
    '\r',
    '\u2028',
    '<|im_end|>',
    '</s>',
    '[INST]',
    '<start_of_turn>',
    '<｜User｜>',
    '\ud800',
    '$&',
  ]
  const piece = fc.oneof(fc.string(), fc.constantFrom(...marks, 'Reference: "Lyon"'))
  const promptFor = (response: string) =>
    verdictPrompt({ mode: 'reference', instruction: undefined, task: capital, response })
  const holds = fc.property(fc.array(piece), (pieces) => {
    const response = `a${pieces.join('')}`
    const prompt = promptFor(response)
    expect(fieldsOf(prompt)).toEqual({ Question: capital.prompt, Reference: 'Paris', Response: response })
    expect(prompt.replace(/^Response: .*$/m, '')).toBe(promptFor('a').replace(/^Response: .*$/m, ''))
    expect(prompt).not.toMatch(/<\||<\/s>|\[INST\]|<start_of_turn>|<｜|\p{Cs}/u)
  })
  fc.assert(holds, { seed: 1, numRuns: 300 })
  expect(promptFor('x < 5, y > 2, [0, 1]')).toContain('"x < 5, y > 2, [0, 1]"')
})

test('the judge sees the context and the whole conversation, or only the last line if asked', async () => {
  const { verify, calls } = await judgeWith(fair, {}, { read: 'last-line', instruction: 'Spelling counts.' })
  const prompt = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Which city?' },
  ]
  expect((await verify('Perhaps Lyon.\r\nParis\n\n', { prompt, context: 'France' })).verdict).toBe('accepted')
  expect(calls[0].data).toMatchObject({ Context: 'France', Question: 'system: Be brief.\nuser: Which city?' })
  expect(calls[0].prompt).toContain('\nSpelling counts.\n')
})

test.for([
  ['fallacies', 'sound', 'fallacy', /irrelevant authority/],
  ['coherence', 'coherent', 'incoherent', /contradicts itself/],
] as const)('%s reads the reasoning, and not the reference', async ([mode, yes, no, words]) => {
  const { verify, calls, kernel } = await judgeWith(
    ({ data }) => (/fool/.test(data.Response) ? 'NO' : 'YES'),
    {},
    { mode },
  )
  expect((await kernel.get('verifier')).answerKind).toBe('outcome')
  expect((await verify('<think>Only a fool doubts it.</think><answer>Paris</answer>')).reason).toBe(no)
  expect((await verify('The government sits there.', { reference: undefined })).reason).toBe(yes)
  expect((await verify('<think></think><answer></answer>')).reason).toBe('empty')
  expect(calls[0].data).toEqual({ Question: capital.prompt, Response: 'Only a fool doubts it.\n\nParis' })
  expect(calls[0].prompt).toMatch(words)
})

test('the verifier alone says what it lacks', async () => {
  await expect(openJudge([])).rejects.toThrow(/needs a judge.*#endpoint/)
})
