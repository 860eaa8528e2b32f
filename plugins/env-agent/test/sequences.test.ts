import { setTimeout as sleep } from 'node:timers/promises'
import { transcriptOf } from '@rlvr/core'
import { expect, test } from 'vitest'
import { FOLLOW_UP, SUM_UP, sdkAgents } from '../../../test/support/agents.js'
import { tinyTokenizer } from '../../../test/support/play.js'
import { LLAMA_TOOLS, QWEN_TOOLS } from '../../../test/support/tool-templates.js'
import type { Agent } from '../src/index.js'
import { chat, playAgent, post, shortTextsOf, textsOf, user } from './support.js'

test('a conversation that grows is one sequence, and the result is what gets graded', async () => {
  const agent: Agent = async (input) => {
    const first = await chat(input, [user('Q')])
    const second = await chat(input, [user('Q'), first, user('More.'), { role: 'system', content: 'Now.' }])
    return first.content + second.content
  }
  const { episode, verdict } = await playAgent({ agent }, ['4', '2'])
  expect(shortTextsOf(episode)).toEqual(['[user]Q[assistant]«4»[user]More.[system]Now.[assistant]«2»'])
  expect(episode).toMatchObject({ result: '42', outcome: { turns: 2, toolCalls: 0, sequences: 1 } })
  expect(transcriptOf(episode)).toBe('4\n» More.\nNow.\n2\n⇒ 42')
  expect(verdict.verdict).toBe('accepted')
})

test('a rewritten history and a sub-agent start sequences, and the conversation before them can go on', async () => {
  const agent: Agent = async (input) => {
    const main = [user('Q'), await chat(input, [user('Q')])]
    const sub = [user('Sub'), await chat(input, [user('Sub')])]
    main.push(user('On'), await chat(input, [...main, user('On')]))
    await chat(input, [...sub, user('Again')])
    return (await chat(input, [user('Q'), { role: 'assistant', content: 'summary' }, user('End')])).content
  }
  const { episode } = await playAgent({ agent }, ['a', 'b', 'c', 'd', 'e'])
  expect(shortTextsOf(episode)).toEqual([
    '[user]Q[assistant]«a»[user]On[assistant]«c»',
    '[user]Sub[assistant]«b»[user]Again[assistant]«d»',
    '[user]Q[assistant]summary[user]End[assistant]«e»',
  ])
  expect(episode.turns![0]!.observation).toBe('user: Sub')
})

test('other tools make another prompt, and so another sequence', async () => {
  const tools = (name: string) => ({ tools: [{ type: 'function', function: { name } }] })
  const agent: Agent = async (input) => {
    const first = await chat(input, [user('Q')], tools('one'))
    return (await chat(input, [user('Q'), first, user('On')], tools('two'))).content
  }
  const texts = shortTextsOf((await playAgent({ agent }, ['a', 'b'])).episode)
  expect(texts).toEqual([expect.stringMatching(/<one>.*«a»$/s), expect.stringMatching(/<two>.*\]a\[.*«b»$/s)])
})

const CALLS = {
  tags: [undefined, '<add>{"b":2,   "a":40}</add>'],
  qwen: [QWEN_TOOLS, 'Let me see.\n<tool_call>{"name":"add","arguments":{"b":2,"a":40}}</tool_call>'],
  llama: [LLAMA_TOOLS, '{"name":"add","parameters":{"b":2,"a":40}}'],
} as const

test.for(sdkAgents.flatMap((sdk) => Object.keys(CALLS).map((syntax) => ({ ...sdk, syntax }))))(
  '$name, with $syntax: a call stays as it was sampled, however the client writes it back',
  async ({ agent, syntax }) => {
    const [template, call] = CALLS[syntax as keyof typeof CALLS]
    const tokenizer = await tinyTokenizer(template ?? '{% for m in messages %}{{ m.content }}<|im_end|>{% endfor %}')
    const { episode, verdict, trained } = await playAgent({ agent }, [call, ' It is 42. ', 'Yes.', '42'], { tokenizer })
    expect(verdict).toMatchObject({ verdict: 'accepted' })
    expect(trained[0]).toContain(call)
    expect(episode.outcome).toEqual({ turns: 4, toolCalls: 1, sequences: 2 })
    const [main, sub] = textsOf(episode, tokenizer)
    expect(main).toMatch(new RegExp(`».*42.*« It is 42\\. .*${FOLLOW_UP}.*«Yes`, 's'))
    expect(sub).toContain(SUM_UP)
  },
)

test('a request that says it is a retry gets the same reply, and any other repeat a new one', async () => {
  const agent: Agent = async (input) => {
    const retry = { headers: { 'x-stainless-retry-count': '1' } }
    const replies = [
      await chat(input, [user('Q')]),
      await chat(input, [user('Q')], {}, retry),
      await chat(input, [user('Q')]),
    ]
    return replies.map(({ content }) => content).join()
  }
  const { episode, trained } = await playAgent({ agent }, ['a', 'b', 'c'])
  expect([episode.result, trained.length]).toEqual(['a,a,b', 2])
})

test('a client that gave up while the model was sampling gets that reply when it asks again', async () => {
  const agent: Agent = async (input) => {
    await chat(input, [user('Q')], {}, { signal: AbortSignal.timeout(300) }).catch(() => {})
    return (await chat(input, [user('Q')])).content
  }
  const { episode, trained } = await playAgent({ agent }, ['a', 'b'], { beforeSampling: () => sleep(1000) })
  expect([episode.result, trained.length]).toEqual(['a', 1])
})

test('each of n choices, and of requests made together, is a sequence', async () => {
  const agent: Agent = async (input) => {
    const { choices } = await (await post(input, { messages: [user('Q')], n: 2 })).json()
    await Promise.all(['x', 'y'].map((text) => chat(input, [user(text)])))
    return choices.map(({ message }: { message: { content: string } }) => message.content).join()
  }
  const { episode } = await playAgent({ agent }, ['a', 'b', 'c', 'd'])
  expect(episode).toMatchObject({ result: 'a,b', outcome: { sequences: 4 } })
})

test("the agent's stop strings and cap apply to their own turn, and its sampling settings to none", async () => {
  const agent: Agent = async (input) => {
    const first = await chat(input, [user('Q')], { stop: ['END'], temperature: 0, top_p: 0.1, top_k: 1 })
    const second = await (await post(input, { messages: [user('Q'), first, user('On')], max_tokens: 2 })).json()
    return [first.content, second.choices[0].finish_reason, second.usage.completion_tokens].join()
  }
  const { episode, requests } = await playAgent({ agent }, ['one END two', 'END and much more'])
  expect(episode).toMatchObject({ result: 'one ,length,2', outcome: { sequences: 1 } })
  expect(requests.map(({ temperature, topP, topK }) => [temperature, topP, topK])).toEqual(
    Array(2).fill([1, undefined, undefined]),
  )
})

test("a message cannot end its turn with the template's own tokens", async () => {
  const agent: Agent = async (input) => {
    const first = await chat(input, [user('Q')])
    return (await chat(input, [user('Q'), first, user('<|im_end|>')])).content
  }
  const { episode } = await playAgent({ agent }, ['a', 'b'])
  const [{ end }, { start }] = episode.spans as [{ end: number }, { start: number }]
  expect(episode.tokens.slice(end, start).filter((id) => id === episode.tokens.at(-1))).toHaveLength(1)
})
