import { type Entry, use } from '@rlvr/core'
import extract from '@rlvr/plugin-extract'
import { demonstrations } from '@rlvr/plugin-sft'
import math from '@rlvr/plugin-verifier-math'
import { describe, expect, test } from 'vitest'
import { play, tinyTokenizer } from '../../../test/support/play.js'
import { LLAMA_TOOLS, QWEN_TOOLS, THINKING_QWEN_TOOLS, toolTemplate } from '../../../test/support/tool-templates.js'
import environment, { calculator, defineTool, type Tool, ToolFault } from '../src/index.js'

const task = { prompt: 'What is 6 times 7?', reference: '42', fields: { completion: '6 * 7 = 42' } }
const counted = { type: 'object', properties: { n: { type: 'integer', default: 1 } }, additionalProperties: false }

const setUp = (options = {}, run: Tool['run'] = ({ n }) => ({ n }), parameters: object = counted): Entry[] => [
  calculator,
  defineTool({ name: 'own', description: 'Mine.', parameters, run }),
  use(environment, { id: 'environment', options: { tools: ['calculator', 'own'], ...options } }),
  extract,
  math,
]

const qwen = () => tinyTokenizer(QWEN_TOOLS)
const llama = () => tinyTokenizer(LLAMA_TOOLS)
const called = (name: string, args: unknown) => `<tool_call>${JSON.stringify({ name, arguments: args })}</tool_call>`

describe('tags', () => {
  test('a result comes back outside the trained spans, and the model cannot write its own', async () => {
    const script = ['<calculator>6*7</calculator><result>41</result>', '\\boxed{42}']
    const { prompt, raw, trained, verdict } = await play(setUp(), task, script, { tokenizer: await tinyTokenizer() })
    expect(prompt).toMatch(
      /<calculator>expression<\/calculator>: Works.*\n<own>\{"n"\?: integer\}<\/own>: Mine\..*times 7\?\n\nPut your/s,
    )
    expect(raw).toContain(
      '</calculator><|im_end|>\n<|im_start|>user\n<result>42</result><|im_end|>\n<|im_start|>assistant\n',
    )
    expect(trained).toEqual(['<calculator>6*7</calculator>', '\\boxed{42}<|im_end|>'])
    expect(verdict.verdict).toBe('accepted')
  })

  test('a bad call goes back to the model', async () => {
    const turns = [
      ['<calculator>6*</calculator>', 'Error: the expression ends too soon'],
      ['<calculator>6*7', 'Error: the call must end with </calculator>'],
      ['<own>{n: 1}</own>', 'Error: the call is not valid JSON'],
      ['<own>{"n": "1", "m": 2}</own>', 'Error: arguments must NOT have additional properties: m; n must be integer'],
      [`<own>${'['.repeat(99)}${']'.repeat(99)}</own>`, 'Error: the call nests more than 32 deep'],
      ['<own></own>', '{"n":1}'],
    ]
    const { observations, episode, verdict } = await play(setUp(), task, [
      ...turns.map(([call]) => call),
      '\\boxed{42}',
    ])
    expect(observations).toEqual(turns.map(([, result]) => `<result>${result}</result>`))
    expect(episode.outcome).toEqual({ turns: 7, calls: 6, errors: 5 })
    expect(verdict.verdict).toBe('accepted')
  })
})

describe("the model's own template", () => {
  test("Qwen's form, with several calls in a turn", async () => {
    const calls = [
      called('calculator', { expression: '6*7' }),
      called('calculater', {}),
      called('own', '{"n": 2}'),
      called('own', {}),
    ]
    const script = [`<think>${called('own', {})}</think>${calls.join('\n')}`, '\\boxed{42}']
    const { prompt, raw, observations } = await play(setUp({ maxCalls: 3 }), task, script, { tokenizer: await qwen() })
    expect(prompt).toContain('{"type": "function", "function": {"name": "calculator"')
    expect(raw).toContain('</tool_call><|im_end|>\n<|im_start|>user\n<tool_response>42</tool_response>')
    expect(observations[0].split('\n')).toEqual([
      '42',
      'Error: there is no tool "calculater". Did you mean "calculator"? The tools are: calculator, own.',
      '{"n":2}',
      'Error: a turn may make 3 calls, and the rest were not made',
    ])
  })

  test("Llama 3's form, where other JSON is an answer", async () => {
    const script = [
      '<|python_tag|>{"name": "own", "parameters": {}}',
      '{"name": "own", "parameters": {',
      '{"name": "Ann"}',
    ]
    const { raw, observations } = await play(setUp(), task, script, { tokenizer: await llama() })
    expect(raw).toContain('<|im_start|>ipython\n{"n":1}<|im_end|>')
    expect(observations).toEqual(['{"n":1}', 'Error: the call is not valid JSON'])
  })

  test('an unknown form falls back to tags, unless the template was demanded', async () => {
    const tokenizer = await tinyTokenizer(toolTemplate('CALL {{ f.name }}', '{{ m.content }}'))
    expect((await play(setUp(), task, ['x'], { tokenizer })).prompt).toContain('<own>{"n"?: integer}</own>')
    await expect(play(setUp({ syntax: 'template' }), task, ['x'], { tokenizer })).rejects.toThrow(
      /neither Qwen's form.*"tags"/,
    )
  })

  test('a guess in thinking that the template opened earns nothing', async () => {
    const tokenizer = await tinyTokenizer(THINKING_QWEN_TOOLS)
    const last = async (text: string) =>
      (await play(setUp(), task, [`</think>${called('own', {})}`, text], { tokenizer })).lenient
    expect((await last('\\boxed{42}')).reason).toBe('unfinished-thinking')
    expect((await last('</think>\\boxed{42}')).verdict).toBe('accepted')
  })
})

describe('grading', () => {
  test('an answer in a result or in an earlier turn earns nothing', async () => {
    const { episode, lenient } = await play(
      setUp({}, () => '\\boxed{42}'),
      task,
      ['\\boxed{42}<own></own>', 'Done.'],
    )
    expect(episode.text).toBe('\\boxed{42}<own></own>\nDone.')
    expect(lenient.verdict).toBe('rejected')
  })

  test('a call at the limit of turns or tokens is no answer', async () => {
    const call = '<calculator>42</calculator>'
    const turns = await play(setUp({ maxTurns: 3 }), task, [call])
    expect([turns.episode.spans.length, turns.lenient.reason]).toEqual([3, 'turn-limit'])
    for (const maxTokens of [16, call.length, call.length + 5]) {
      const { episode, lenient } = await play(setUp(), task, [`\\boxed{42}${call}`], { maxTokens: maxTokens + 10 })
      expect([episode.stop, lenient.verdict]).toEqual(['length', 'rejected'])
    }
  })

  test("an outage is unscorable, and any other failure is the model's to mend", async () => {
    const failing = (error: Error) =>
      play(
        setUp({}, () => Promise.reject(error)),
        task,
        ['<own></own>', 'x'],
      )
    expect((await failing(new ToolFault('down'))).verdict).toMatchObject({
      score: null,
      reason: 'the tool "own" failed: down',
    })
    expect((await failing(new Error('fetch failed', { cause: { code: 'ECONNREFUSED' } }))).verdict.score).toBeNull()
    const { observations, verdict } = await failing(new RangeError('too big'))
    expect([observations, verdict.score]).toEqual([['<result>Error: too big</result>'], 0])
  })

  test('an outage that passes costs nothing, and a host that the model made up is no outage', async () => {
    let calls = 0
    const flaky = setUp({}, () => (calls++ === 0 ? Promise.reject(new Error('HTTP 429')) : 'fine'))
    expect((await play(flaky, task, ['<own></own>', 'x'])).observations).toEqual(['<result>fine</result>'])
    const fetching: Tool['run'] = ({ host }) =>
      Promise.reject(new Error('fetch failed', { cause: { code: 'ENOTFOUND', hostname: host } }))
    const { verdict } = await play(setUp({}, fetching, { type: 'object' }), task, [
      '<own>{"host":"made.up"}</own>',
      'x',
    ])
    expect(verdict.verdict).toBe('rejected')
  })
})

describe('running tools', () => {
  test('time and the length of a result are capped', async () => {
    let signal: AbortSignal | undefined
    const hang: Tool['run'] = (_, context) => new Promise(() => (signal = context.signal))
    // Long enough for the tool to start on a busy machine.
    const slow = await play(setUp({ timeout: 1 }, hang), task, ['<own></own>', 'x'])
    expect([slow.observations[0], signal?.aborted]).toEqual(['<result>Error: no result after 1 s</result>', true])
    const long = await play(
      setUp({ maxResult: 16 }, () => `a${'🙂'.repeat(500)}z`),
      task,
      ['<own></own>', 'x'],
    )
    expect(long.observations[0]).toBe('<result>a🙂🙂🙂[986 characters left out]🙂🙂🙂z</result>')
  })

  test('episodes call side by side within the bound, each with its own state', async () => {
    let [running, most] = [0, 0]
    const count: Tool['run'] = async (_, { state }) => {
      most = Math.max(most, ++running)
      await new Promise(setImmediate)
      running--
      state.n = Number(state.n ?? 0) + 1
      return Number(state.n)
    }
    const { episodes } = await play(setUp({ concurrency: 3, maxTurns: 3 }, count), task, ['<own></own>'], {
      groupSize: 8,
    })
    expect(most).toBe(3)
    expect(new Set(episodes.map(({ turns }) => turns![1].observation))).toEqual(new Set(['<result>2</result>']))
  })

  test("a busy loop meets the deadline, and each episode's state is closed", async () => {
    const closed: unknown[] = []
    const run: Tool['run'] = (_, { state }) => {
      for (state.page = 'open'; ; );
    }
    const own = defineTool({
      name: 'own',
      description: '',
      parameters: counted,
      run,
      close: ({ state }) => closed.push(state),
    })
    const { observations } = await play([setUp({ timeout: 0.05 }), { id: 'own', use: own }], task, ['<own></own>', 'x'])
    expect([observations, closed]).toEqual([['<result>Error: no result after 0.05 s</result>'], [{ page: 'open' }]])
  })

  test('a bad schema is named at the start', async () => {
    await expect(play(setUp({}, undefined, { type: 'object', required: 1 }), task)).rejects.toThrow(
      /"own" are not a valid JSON Schema/,
    )
    await expect(play(setUp({}, undefined, { type: 'string' }), task)).rejects.toThrow(/of type "object"/)
  })
})

test("a supervised stage teaches the row's calls in each syntax", async () => {
  const taught = async (fields: object, options = {}) => {
    const { episode, verdict } = await play(
      [setUp(), demonstrations],
      { ...task, fields: fields as never },
      undefined,
      options,
    )
    expect([verdict.verdict, episode.outcome!.errors]).toEqual(['accepted', 0])
    return episode.turns!.map(({ text }) => text.trim())
  }
  expect(await taught(task.fields)).toEqual(['<calculator>6 * 7</calculator>', '\\boxed{42}'])
  expect(await taught({ completion: 'So <<2*3=6>>6 and <<6*7=42>>42.' }, { tokenizer: await llama() })).toEqual([
    '{"name": "calculator", "parameters": {"expression": "2*3"}}',
    '{"name": "calculator", "parameters": {"expression": "6*7"}}',
    '\\boxed{42}',
  ])
  const [call] = await taught({ calls: [{ name: 'own', arguments: { n: 2 } }] }, { tokenizer: await qwen() })
  expect(call).toBe('<tool_call>\n{"name": "own", "arguments": {"n": 2}}\n</tool_call>')
  expect((await taught({ calls: '[{"name": "own", "arguments": {}}]' }))[0]).toBe('<own>{}</own>')
  await expect(taught({ calls: [{ name: 'other' }] })).rejects.toThrow(/"calls" of the task "task"/)
})
