import { describe, expect, test } from 'vitest'
import { boot, box, type Reply } from './support.js'

const values = async (part: object, replies: Reply[], on?) => (await boot({ parts: { part } })).totals(replies, on)

describe('format rubrics', () => {
  const tags = ['think', 'answer']
  const good = '<think>hm</think>\n<answer>42</answer>\n'
  test.each<[Reply, number, number]>([
    [good, 1, 1],
    [{ prefill: '<think>\n', text: '<think>\nhm</think><answer>42</answer>' }, 1, 1],
    [{ prefill: 'Let me see.\n<think>', text: 'Let me see.\n<think>hm</think><answer>42</answer>' }, 1, 1],
    [{ prefill: '<think>\n\n</think>\n\n', text: '<think>\n\n</think>\n\n<answer>42</answer>' }, 1, 1],
    [{ prefill: '<think>\n\n</think>\n\n', text: '<think>\n\n</think>\n\n' }, 0, 0],
    [{ prefill: '<think>', text: `<think>${good}` }, 0, 0],
    ['', 0, 0],
    [`${good}more`, 0, 0.666667],
    [`Sure. ${good}`, 0, 0.666667],
    ['<think> </think><answer>42</answer>', 0, 0.666667],
    ['<answer>42</answer><think>hm</think>', 0, 0.666667],
    ['<think>hm</think><answer>42', 0, 0.333333],
    ['</think>hm<think>', 0, 0],
    [`${good}<answer>43</answer>`, 0, 0],
    ['<think><think>hm</think></think><answer>42</answer>', 0, 0],
    ['<think>hm <answer>42</answer></think>', 0, 0],
    ['<think>hm<answer></think>42</answer>', 0, 0],
  ])('%j earns %d, or %d with partial credit', async (reply, whole, partial) => {
    expect(await values({ type: 'format', rubric: { tags } }, [reply])).toEqual([whole])
    expect(await values({ type: 'format', rubric: { tags, partial: true } }, [reply])).toEqual([partial])
  })

  test('thinking and then a boxed answer', async () => {
    const rubric = { tags: ['think'], outside: 'after', answer: true }
    const replies = [`<think>a</think> So ${box('1')}`, '<think>a</think> So 1', `Hi <think>a</think>${box('1')}`]
    expect(await values({ type: 'format', rubric }, replies)).toEqual([1, 0, 0])
  })

  test('empty blocks and outside text can be allowed', async () => {
    const rubric = { tags, allowEmpty: true, outside: 'any' }
    expect(await values({ type: 'format', rubric }, ['a<think></think>b<answer></answer>c'])).toEqual([1])
  })

  test('a pattern that backtracks without end is cut short', async () => {
    const { score } = await boot({ timeout: 0.2, parts: { format: { rubric: { pattern: '^(a+)+$' } } } })
    const [fine, stuck] = await score(['aaa', `${'a'.repeat(60)}!`])
    expect(fine?.total).toBe(1)
    expect(stuck).toMatchObject({ total: 0, metadata: { format: { error: 'timed out after 0.2 s' } } })
  })
})

describe('quality', () => {
  const prose = 'Six groups of seven make forty-two in all.'
  test('falls with repetition, with or without spaces, and pays nothing for nothing', async () => {
    const [clean, ...loops] = await values({ type: 'quality' }, [
      prose,
      prose.repeat(20),
      'a'.repeat(2000),
      '!'.repeat(200),
    ])
    expect(clean).toBe(1)
    for (const value of loops) expect(value).toBeLessThan(0.1)
    expect(await values({ type: 'quality' }, ['', ' \n', '<think></think>', { prefill: 'So', text: 'So' }])).toEqual([
      0, 0, 0, 0,
    ])
  })

  test("falls with scripts that are not the prompt's, but not with formulas", async () => {
    const part = { type: 'quality', checks: ['language'] }
    expect(await values(part, ['The angle θ is π/2, café.', 'so it 答案是的', 'Ответ'])).toEqual([1, 0.5, 0])
    const chinese = { id: 'z', prompt: '六乘以七是多少？', reference: '42' }
    expect(await values(part, ['<think>设 x 为 \\frac{1}{2}</think>', 'the answer'], chinese)).toEqual([1, 0])
    expect(await values({ ...part, scripts: ['Cyrillic'] }, ['Ответ'])).toEqual([1])
  })
})

describe('diversity', () => {
  test('pays what the others did not write', async () => {
    const [a, b] = ['one two three four five', 'six seven eight nine ten']
    expect(await values({ type: 'diversity' }, [a, a, b])).toEqual([0.5, 0.5, 1])
    expect(await values({ type: 'diversity' }, [a, a])).toEqual([0, 0])
    expect(await values({ type: 'diversity' }, [a, ''])).toEqual([1, 0])
    expect(await values({ type: 'diversity' }, [a])).toEqual([0])
  })

  test('can compare answers', async () => {
    const replies = [`a ${box('1')}`, `b ${box(' 1')}`, box('2')]
    expect(await values({ type: 'diversity', of: 'answer' }, replies)).toEqual([0.5, 0.5, 1])
  })
})

describe('efficiency', () => {
  const reply = (answer: string, length: number, stop = 'end') => ({ text: box(answer), length, stop }) as Reply
  test('falls from the budget to the limit', async () => {
    const part = { type: 'efficiency', budget: 10, limit: 110 }
    expect(
      await values(
        part,
        [5, 10, 60, 110, 200].map((length) => reply('42', length)),
      ),
    ).toEqual([1, 1, 0.5, 0, 0])
    expect(await values({ type: 'efficiency' }, [reply('42', 64), reply('42', 64, 'length')])).toEqual([0.75, 0])
  })

  test('does not rank wrong replies, unless asked to', async () => {
    const replies = [reply('1', 64), reply('2', 128), '']
    expect(await values({ type: 'efficiency' }, replies)).toEqual([0, 0, 0])
    expect(await values({ type: 'efficiency', onlyAccepted: false }, replies)).toEqual([0.75, 0.5, 0])
  })
})
