import { configure, type Reward } from '@rlvr/core'
import { describe, expect, test } from 'vitest'
import { type Contender, groupRewards } from '../src/index.js'
import { withoutPrefill } from '../src/perplexity.js'
import { onTiny, open, reply, task } from './support.js'

const thoughts = ['Light.', 'Short waves scatter the most in air.', 'No idea at all']
const nllOf = (reward: Reward | null | undefined) => reward!.metadata!.nll as number

describe('the reward', () => {
  test('ranks a group by its perplexities, and never reads the answer', async () => {
    const { score } = await open()
    const rewards = await score([...thoughts.map((thought) => reply(thought)), reply('<think>Light.</think>')])
    const contenders = rewards.slice(0, 3).map((reward) => reward!.metadata as unknown as Contender)
    expect(new Set(contenders.map(({ perplexity }) => perplexity)).size).toBe(3)
    expect(rewards).toMatchObject(groupRewards([...contenders, null]))
    expect(rewards[3]).toMatchObject({ total: 0, metadata: { fault: 'repeated-tag' } })
    const other = await score(thoughts.map((thought) => reply(` ${thought}\n`, task.reference)))
    expect(other).toEqual(rewards.slice(0, 3))
  })

  test('scores each group against its own prompt and reference', async () => {
    const { score } = await open()
    const tasks = [task, { ...task, prompt: 'Why?' }, { ...task, reference: 'Rayleigh' }]
    const together = await Promise.all(tasks.map((one) => score([reply('Light.')], one)))
    expect(new Set(together.map(([reward]) => nllOf(reward))).size).toBe(3)
    expect(await score([reply('Light.')], tasks[2])).toEqual(together[2])
  })

  test.for(['llama3', 'gpt2'] as const)('on %s is the same with and without the prefill', async (name) => {
    const plain = configure('template', { prefill: false, example: false, instruction: '' })
    const [a, b] = [
      await open(plain, 'nover#base', onTiny(name)),
      await open([plain, configure('template', { prefill: true })], 'nover#base', onTiny(name)),
    ]
    const [without, begun] = [(await a.groupOf([''])).episodes[0]!, (await b.groupOf([''])).episodes[0]!]
    expect(begun.prefill).toBe('<think>\n')
    expect(a.tokenizer.decode(withoutPrefill(begun, a.tokenizer)).trimEnd()).toBe(
      a.tokenizer.decode(without.promptIds).trimEnd(),
    )
  })

  test('with only the format weight does not run the proxy', async () => {
    const { score } = await open(configure('reward', { weights: { rank: 0, efficiency: 0 } }))
    expect(await score([reply('a'), 'b'])).toEqual([
      { total: 1, parts: { format: 1 }, confidence: 1, metadata: {} },
      { total: 0, parts: { format: 0 }, confidence: 1, metadata: { fault: 'missing-tag' } },
    ])
  })

  test('scores the start of a reference that overflows the context, whatever the reasoning', async () => {
    const { score, warnings } = await open()
    const long = (end: string) => ({ ...task, reference: `${'blue sky '.repeat(2000)}${end}` })
    const texts = [reply('Light.'), reply('word '.repeat(2000))]
    const rewards = await score(texts, long('one'))
    expect(rewards.map((reward) => reward?.parts.format)).toEqual([1, 1])
    expect(await score(texts, long('two'))).toEqual(rewards)
    expect(warnings).toEqual([expect.stringContaining('only their start is scored')])
  })

  test('leaves out a row with no reference, and stops training, but no command, if all are so', async () => {
    const { reward, groupOf, kernel, warnings, environment } = await open()
    const bare = { id: 'bare', prompt: 'Why?' }
    await expect(environment.reset(bare, { seed: 0 })).rejects.toThrow(/"bare" has no reference.*data.reference/)
    const group = { ...(await groupOf([reply('a'), 'b'])), task: bare }
    for (let count = 0; count < 20; count++) await reward.score(group, kernel.position)
    await kernel.emit('stageStart', { resumed: false })
    for (let count = 1; count < 16; count++) expect(await reward.score(group, kernel.position)).toEqual([null, null])
    expect(warnings).toHaveLength(1)
    await expect(reward.score(group, kernel.position)).rejects.toThrow(/16 groups in a row/)
  })
})

describe('the template', () => {
  test('follows its tags in the request, the example, the prefill and the reward', async () => {
    const { promptOf, score } = await open(configure('template', { tags: { reasoning: 'work', answer: 'result' } }))
    const prompt = await promptOf()
    expect(prompt).toMatch(
      /<\/work>\n\n<result>\n[\s\S]*sky blue\?\n\nReason between <work>[\s\S]*assistant\n<work>\n$/,
    )
    expect(prompt).not.toMatch(/<think>|<answer>|scatters/)
    const rewards = await score(['<work>a</work><result>b</result>', reply('a')])
    expect(rewards.map((reward) => reward!.total)).toEqual([2, 0])
  })

  test("keeps a conversation's system message first, and refuses a reply that is begun otherwise", async () => {
    const { promptOf } = await open()
    const prompt = [
      { role: 'system', content: 'Be kind.' },
      { role: 'user', content: 'Hello' },
    ]
    expect(await promptOf({ ...task, prompt })).toMatch(/^[^\n]*system\nBe kind\.[\s\S]*ice[\s\S]*Hello\n\nReason/)
    await expect(promptOf({ ...task, prompt: [...prompt, { role: 'assistant', content: 'Well,' }] })).rejects.toThrow(
      /prefilled with "Well,"/,
    )
  })

  test('takes thinking and tags off a reference', async () => {
    const { score } = await open()
    const [plain] = await score([reply('a')])
    for (const reference of [`<think>Hm.</think>\n${task.reference}`, reply('Hm.', task.reference)]) {
      expect(await score([reply('a')], { ...task, reference })).toEqual([plain])
    }
  })

  test.for([
    [{ fields: { completion: 'Waves <think> scatter.' } }, 'Waves   scatter.'],
    [{ reference: `<think>Hm.</think>${task.reference}` }, 'Hm.'],
    [{ fields: { completion: task.reference! } }, 'The task is: Why is the sky blue?'],
  ] as const)('gives a warm-up on %j a reply in the format', async ([more, reasoning]) => {
    const { environment, tokenizer } = await open()
    const { prefill, expert } = await environment.reset({ ...task, ...more }, { seed: 0 })
    expect(prefill + tokenizer.decode(expert!())).toBe(
      `<think>\n${reasoning}\n</think>\n\n<answer>\n${task.reference}\n</answer><|im_end|>`,
    )
  })

  test('reads answers for a verifier, but none from unfinished thinking', async () => {
    const extractor = await (await open()).kernel.get('extractor')
    const read = (text: string, lenient = false) => extractor.extract({ text, task, lenient }).answer
    expect(
      [reply('a', ' 7 '), extractor.write!('7'), '<think><answer>7</answer>', '<think>a</think>7'].map((text) =>
        read(text),
      ),
    ).toEqual(['7', '7', null, null])
    expect(read('<think>a</think> 7', true)).toBe('7')
  })
})

describe('inverse incentive training', () => {
  const story = ['<product>A fox ran.</product><review>Good.</review>']
  const row = { id: 'fox', prompt: 'Write a story.' }

  test("scores the product by the row's rubric, else the config's, else the reference", async () => {
    const own = await open([], 'nover#inverse')
    const shared = await open(configure('template', { rubric: 'Vivid.' }), 'nover#inverse')
    const [vivid] = await own.score(story, { ...row, reference: 'Vivid.' })
    expect(vivid).toMatchObject({ total: 2, metadata: { length: own.tokenizer.encode('A fox ran.').length } })
    expect(await shared.score(story, { ...row, reference: 'Once upon a time.' })).toEqual([vivid])
    const listed = await shared.score(story, { ...row, fields: { rubric: ['Sad.', 'Short.'] } })
    expect(listed).toEqual(await own.score(story, { ...row, reference: 'Sad.\nShort.' }))
    expect(nllOf(listed[0])).not.toBe(nllOf(vivid))
    await expect(own.promptOf(row)).rejects.toThrow(/has no rubric/)
  })

  test('keeps the rubric out of the prompt and out of a warm-up', async () => {
    const { promptOf, environment, tokenizer } = await open(
      configure('template', { rubric: 'Vivid.' }),
      'nover#inverse',
    )
    expect(await promptOf(row)).toMatch(/<product>\n$/)
    const { expert } = await environment.reset({ ...row, reference: 'Once.' }, { seed: 0 })
    expect(tokenizer.decode(expert!())).toMatch(/^Once\.\n<\/product>/)
    expect((await promptOf(row)) + tokenizer.decode(expert!())).not.toContain('Vivid')
  })
})

test.for([
  ['template', { rubric: 'Vivid.' }, /needs "inverse"/],
  ['template', { tags: { reasoning: 'Answer' } }, /both tags/],
  ['template', { tags: { answer: 'a|b' } }, /tags/],
  ['reward', { topK: 0 }, /topK/],
  ['reward', { proxy: { keep: 2 } }, /keep/],
  ['reward', { steering: { a: { weight: 1 } } }, /"a" needs an "instruction"/],
  ['reward', { steering: { a: { tags: ['b'], phrases: ['c'] } } }, /more than one/],
  ['reward', { steering: { a: { tags: ['think'] } } }, /own tag "think"/],
  ['reward', { steering: { a: { tags: ['b'], weight: { end: 1 } } } }, /by whole step/],
  ['reward', { steering: { a: { verifier: 'logic' } } }, /verifier "logic", which no entry provides/],
] as const)('%s refuses %j', async ([id, options, message]) => {
  await expect(open(configure(id, options))).rejects.toThrow(message)
})
