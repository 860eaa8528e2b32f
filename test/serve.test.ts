// `rlvr serve` on tiny models, through the real clients.
import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { createOpenAI } from '@ai-sdk/openai'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { loadModel } from '@rlvr/cli'
import { conversationOf, type LoadedModel } from '@rlvr/inference'
import { createBackend } from '@rlvr/plugin-serve'
import { generateText, streamText } from 'ai'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { rlvr } from './support/cli.js'
import { tinyModel } from './support/models.js'
import { needPs } from './support/needs.js'
import { tinyTokenizer } from './support/play.js'
import { all, clientOf, hosting, post, scripted, served, user } from './support/serve.js'
import { familyOf } from './support/serve-command.js'
import { restore } from './support/stored-runs.js'

const ONE_THREAD = 'engine.threads=1'
const question = 'Naïve "café" 🙂 {{ x }}?'
const chat = { model: 'any name', messages: [user(question)], max_tokens: 24 }
const responses = { model: 'any name', input: question, max_output_tokens: 24 }

describe('a model', () => {
  let model: LoadedModel
  beforeAll(async () => {
    model = await loadModel(tinyModel(), { set: [ONE_THREAD] })
  })
  afterAll(() => model.close())
  const host = () => hosting(createBackend(model))

  test('every client gets what generate() gives, streaming or not', async () => {
    const { client, url: baseURL } = await host()
    const { text, usage } = await model.generate(question, { maxTokens: 24 })
    const [input, output] = [usage.promptTokens, usage.completionTokens]
    const streamed = client.chat.completions.stream({ ...chat, stream_options: { include_usage: true } })
    for (const one of [await client.chat.completions.create(chat), await streamed.finalChatCompletion()]) {
      expect(one.choices).toMatchObject([{ message: { role: 'assistant', content: text }, finish_reason: 'length' }])
      expect(one.usage).toEqual({ prompt_tokens: input, completion_tokens: output, total_tokens: input + output })
    }
    for (const one of [
      await client.responses.create(responses),
      await client.responses.stream(responses).finalResponse(),
    ]) {
      expect(one).toMatchObject({ status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } })
      expect(one).toMatchObject({
        output: [{ content: [{ text }] }],
        usage: { input_tokens: input, output_tokens: output },
      })
    }
    const openai = createOpenAI({ baseURL, apiKey: 'unused' })
    const compatible = createOpenAICompatible({ baseURL, name: 'rlvr', includeUsage: true })
    for (const model of [openai('m'), openai.chat('m'), compatible('m')]) {
      const request = { model, prompt: question, maxOutputTokens: 24 }
      for (const one of [await generateText(request), streamText(request)]) {
        expect([await one.text, await one.finishReason]).toEqual([text, 'length'])
        expect(await one.usage).toMatchObject({ inputTokens: input, outputTokens: output })
      }
    }
    expect((await client.models.list()).data).toMatchObject([{ id: 'llama', max_model_len: 2048 }])
  })

  test('a seed repeats, among other requests too, and each choice has its own draw', async () => {
    const { client } = await host()
    async function draw(seed: number | undefined, n = 1) {
      const { choices } = await client.chat.completions.create({ ...chat, temperature: 1, seed, n })
      return choices.map(({ message }) => message.content)
    }
    const alone = await draw(7, 3)
    const [again, ...others] = await Promise.all([draw(7, 3), draw(-(2 ** 62)), draw(undefined), draw(undefined)])
    expect(again).toEqual(alone)
    expect(new Set([...alone, ...others.flat()]).size).toBe(6)
    expect(alone[0]).toBe((await model.generate(question, { maxTokens: 24, temperature: 1, seed: 7 })).text)
    const stream = client.chat.completions.stream({ ...chat, temperature: 1, seed: 7, n: 3 })
    expect((await stream.finalChatCompletion()).choices.map(({ message }) => message.content)).toEqual(alone)
  })

  test("logprobs are the engine's, in both APIs", async () => {
    const { client } = await host()
    const pieces = await all(model.reply(conversationOf(question), { maxTokens: 24 }).pieces)
    const asked = { ...chat, logprobs: true, top_logprobs: 3 }
    const { message, logprobs } = (await client.chat.completions.create(asked)).choices[0]!
    const entries = logprobs!.content!
    expect(entries.map(({ logprob }) => logprob)).toEqual(pieces.map(({ token }) => expect.closeTo(token.logprob, 4)))
    expect(Buffer.from(entries.flatMap(({ bytes }) => bytes!)).toString()).toBe(message.content)
    for (const { top_logprobs, ...drawn } of entries) expect([top_logprobs.length, top_logprobs[0]]).toEqual([3, drawn])

    const near = entries.map(({ bytes, logprob }) => ({ bytes, logprob: expect.closeTo(logprob, 4) }))
    const streamed = await client.chat.completions.stream(asked).finalChatCompletion()
    expect(streamed.choices[0]!.logprobs!.content).toMatchObject(near)
    const { output } = await client.responses.create({ ...responses, include: ['message.output_text.logprobs'] })
    expect(output).toMatchObject([{ content: [{ logprobs: near }] }])
  })

  test('a prompt past the context is refused before a stream begins, and a reply ends at the context', async () => {
    const { client } = await host()
    const tooLong = { status: 400, code: 'context_length_exceeded' }
    const tools = [{ type: 'function' as const, function: { name: 'a', description: 'x'.repeat(1e6) } }]
    for (const more of [{ messages: [user('é'.repeat(2000))] }, { messages: [user('x'.repeat(1e6))] }, { tools }])
      await expect(client.chat.completions.create({ ...chat, ...more, stream: true })).rejects.toMatchObject(tooLong)
    const nearly = { ...chat, messages: [user('é'.repeat(1012))], max_tokens: 1e6 }
    expect((await client.chat.completions.create(nearly)).usage!.total_tokens).toBe(2048)
  })
})

test('a stop string is left out, with its logprobs, and a character may lie across tokens', async () => {
  const { client } = await scripted(['é🙂 EN, END more'])
  const asked = { ...chat, max_tokens: 99, stop: ['never', 'END'], logprobs: true }
  const chunks = (await all(await client.chat.completions.create({ ...asked, stream: true }))).map(
    (one) => one.choices[0]!,
  )
  expect(chunks.map(({ delta }) => delta.content ?? '').join('')).toBe('é🙂 EN, ')
  expect(chunks[1]).toMatchObject({
    delta: { content: 'é' },
    logprobs: { content: [{ bytes: [195] }, { bytes: [169] }] },
  })
  const bytes = chunks.flatMap(({ logprobs }) => logprobs?.content ?? []).flatMap(({ bytes }) => bytes!)
  expect([Buffer.from(bytes).toString(), chunks.at(-1)!.finish_reason]).toEqual(['é🙂 EN, ', 'stop'])
})

test("a template's refusal reaches the client, and its path does not", async () => {
  const { client } = await scripted([''], { tokenizer: await tinyTokenizer("{{ raise_exception('Not like this') }}") })
  const message = "The model's chat template refuses these messages: Not like this"
  await expect(client.chat.completions.create(chat)).rejects.toMatchObject({ status: 400, error: { message } })
})

describe("the run's prompt", () => {
  const messages = [{ role: 'system', content: 'Be exact.' }]
  const prompt = { messages, template: 'Q: {prompt}', prefill: '<think>', stop: ['</answer>'] }
  const turn = (role: string, content: string) => `<|im_start|>${role}\n${content}<|im_end|>\n`
  const OPEN = '<|im_start|>assistant\n'

  test('goes with one user message, and the content has its prefill and stop string', async () => {
    const { client, prompts } = await scripted(['a</answer>b', 'x'.repeat(99)], { usage: { prompt, maxTokens: 20 } })
    const parts = [{ role: 'user' as const, content: [{ type: 'text' as const, text: 'hi' }] }]
    const { choices } = await client.chat.completions.create({ model: '', messages: parts })
    expect(choices[0]).toMatchObject({ message: { content: '<think>a</answer>' }, finish_reason: 'stop' })
    expect((await client.responses.create({ input: 'hi' })).output_text).toBe(`<think>${'x'.repeat(20)}`)
    expect((await client.responses.create({ input: 'hi', max_output_tokens: 30 })).usage!.output_tokens).toBe(30)
    expect(new Set(prompts)).toEqual(new Set([`${turn('system', 'Be exact.')}${turn('user', 'Q: hi')}${OPEN}<think>`]))
  })

  test('goes with no other request', async () => {
    const reply = `${'x'.repeat(30)}</answer>b`
    const { client, prompts } = await scripted([reply], { usage: { prompt, maxTokens: 20 } })
    await client.chat.completions.create({ model: '', messages: [{ role: 'developer', content: 'S' }, user('hi')] })
    const first = await client.responses.create({ instructions: 'S', input: 'hi' })
    await client.responses.create({ previous_response_id: first.id, input: 'more' })
    await client.responses.create({ input: [user('hi'), { id: first.output[0]!.id! }, user('more')] })
    const [instructed, continued] = [
      turn('system', 'S') + turn('user', 'hi'),
      turn('assistant', reply) + turn('user', 'more'),
    ]
    expect(first.output_text).toBe(reply)
    expect(prompts).toEqual([
      ...Array(2).fill(instructed + OPEN),
      ...Array(2).fill(turn('user', 'hi') + continued + OPEN),
    ])
  })

  test('stays for a request for JSON only if the run was trained on JSON', async () => {
    const schema = { type: 'object', properties: { a: { type: 'number' } }, required: ['a'] }
    const request = { input: 'hi', text: { format: { type: 'json_schema' as const, name: 'n', schema } } }
    const extractor = { plugin: '@rlvr/plugin-extract', options: { format: 'json' } }
    const trained = await scripted(['{"a": 1}'], { usage: { prompt: { ...prompt, prefill: '' }, extractor } })
    const other = await scripted([' 1}'], { usage: { prompt } })
    for (const { client } of [trained, other])
      expect((await client.responses.parse(request)).output_text).toBe('{"a": 1}')
    const guide = `Write only the answer, as JSON. The JSON follows this schema: ${JSON.stringify(schema)}`
    expect(trained.prompts).toEqual([turn('system', 'Be exact.') + turn('user', 'Q: hi') + OPEN])
    expect(other.prompts).toEqual([`${turn('system', guide)}${turn('user', 'hi')}${OPEN}{"a":`])
  })
})

describe('the command', () => {
  test('serves a stored run as generate() answers, needs the key that is set, and stops on SIGTERM', async () => {
    const run = join(restore('format-1/lora').cwd, 'run')
    const [{ url, stop }, model] = await Promise.all([
      served([run, '--set', ONE_THREAD], { env: { RLVR_API_KEY: 'sesame' } }),
      loadModel(run, { set: [ONE_THREAD] }, { reporter: { message() {}, progress() {} } }),
    ])
    onTestFinished(() => model.close())
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/v1$/)
    expect((await post(`${url}/responses`, responses)).status).toBe(401)
    const { text, usage } = await model.generate(question)
    const answer = await clientOf(url, 'sesame').responses.create({ input: question })
    expect([answer.output_text, answer.usage!.input_tokens]).toEqual([text, usage.promptTokens])
    const { code, stdout, stderr } = await stop('SIGTERM')
    expect([code, JSON.parse(stdout).model, stderr.includes('sesame')]).toEqual([0, 'run', false])
  })

  test('ends with 1 once its engine has died', async (context) => {
    needPs(context)
    const { client, pid, ended } = await served([tinyModel('gpt2'), '--set', ONE_THREAD])
    expect((await client.responses.create(responses)).status).toBe('incomplete')
    process.kill(familyOf(pid).find((one) => one.pid !== pid)!.pid, 'SIGKILL')
    await expect(client.responses.create(responses)).rejects.toMatchObject({ status: 500 })
    expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining('The model no longer answers') })
  })

  test('refuses what cannot be served, before it loads the model', async () => {
    const taken = createServer().listen(0, '127.0.0.1')
    onTestFinished(() => void taken.close())
    await once(taken, 'listening')
    const { port } = taken.address() as { port: number }
    const cases = [
      [['--port', String(port)], `Port ${port} is in use. Choose another with --port`],
      [['--port', '0', '--host', '0.0.0.0'], 'needs a key. Put one in the variable RLVR_API_KEY'],
      [['--port', '8o'], '--port must be a whole number from 0 to 65535'],
      [['--port', '0', '--allow-origin', '*'], '--allow-origin takes origins'],
      [['--port', '0'], 'There is no folder'],
    ] as const
    for (const [flags, message] of cases) {
      const { code, stderr } = await rlvr(['serve', './nowhere', ...flags], { env: { RLVR_API_KEY: '' } })
      expect([code, stderr]).toEqual([2, expect.stringContaining(message)])
    }
  })
})
