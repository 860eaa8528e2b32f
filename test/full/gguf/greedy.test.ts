// Each tiny family in llama.cpp and Ollama, asked with a bare user message and no settings, against `rlvr chat`.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { loadModel } from '@rlvr/cli'
import { writeManifest } from '@rlvr/inference'
import { describe, expect, onTestFinished, test } from 'vitest'
import { rlvr } from '../../support/cli.js'
import { mergedModel, plainLlama3, sentencePiece, tensorsIn, tinyGguf, type Variant } from '../../support/gguf.js'
import { serveGguf } from '../../support/llama-server.js'
import { type TinyModel, tinyModels } from '../../support/models.js'
import { needLlamaServer } from '../../support/needs.js'
import { startOllama } from '../../support/ollama.js'
import { scratch } from '../../support/scratch.js'

const QUESTIONS = ['What is the sum of 12 and 345?', 'She has three apples. How many are there?', 'Think step by step.']
const MAX_TOKENS = 24
const EXACT = ['--cache-type-k', 'f32', '--cache-type-v', 'f32', '--flash-attn', 'off']

/** Both servers mangle a text that is not UTF-8, so only tokens that print are left likely. Spare rows become the likeliest. */
const printing = (variant: Variant): Variant => ({
  ...variant,
  edit(tensors, tokenizer) {
    variant.edit?.(tensors, tokenizer)
    const { shape, data } = tensors['lm_head.weight'] ?? tensors['model.embed_tokens.weight'] ?? tensors['wte.weight']!
    const scaleOf = (id: number) =>
      id >= tokenizer.size ? 5 : /^(?!<.*>$)[ -~]+$/.test(tokenizer.decode([id])) ? 1 : 0.1
    for (let id = 0; id < shape[0]!; id++) {
      const row = data.subarray(id * shape[1]!, (id + 1) * shape[1]!)
      row.set(row.map((value) => value * scaleOf(id)))
    }
  },
})

/** Exports a model that was trained with a prompt, and gives what our engine answers. */
async function exported(variant: Variant, stop: string[] = []) {
  const [folder, out] = [await mergedModel(printing(variant)), scratch()]
  const messages = [{ role: 'system', content: 'You add numbers.' }]
  const prompt = { messages, template: '{prompt}\nAnswer:', prefill: '', chat: variant.family !== 'gpt2', stop }
  await writeManifest(folder, { kind: 'merged', usages: [{ prompt, maxTokens: MAX_TOKENS }] })
  const result = await rlvr(['export', folder, '--format', 'gguf', '--precision', 'f32', '--out', out, '--json'])
  expect(result.code, result.stderr).toBe(0)
  const model = await loadModel(folder)
  onTestFinished(() => model.close())
  return { out, model, report: result.stdout, file: join(out, 'model.gguf') }
}

const asked = (content: string) => [{ role: 'user', content }]

const variants: Record<string, Variant> = {
  ...Object.fromEntries(tinyModels.map((family) => [family, { family }])),
  'llama3 without attention biases': plainLlama3,
  'gemma3 within its window': { family: 'gemma3', config: { sliding_window: 512 } },
  'linear rope': { config: { rope_scaling: { type: 'linear', factor: 4 } } },
  'qwen3 with linear rope': {
    family: 'qwen3',
    config: { rope_parameters: { rope_type: 'linear', factor: 4, rope_theta: 100 } },
  },
  SentencePiece: sentencePiece(true),
}

describe.for(Object.entries(variants))('%s', ([name, variant]) => {
  test("llama.cpp's greedy tokens equal ours", async (context) => {
    needLlamaServer(context)
    const { file, model, report } = await exported(variant)
    expect(report).toContain('"runtime":"llama.cpp"')
    const { post } = await serveGguf(context, file, '-n', `${MAX_TOKENS}`, ...EXACT)
    for (const question of QUESTIONS) {
      const { messages, template } = model.usage.prompt!
      const conversation = {
        ...model.usage.prompt!,
        messages: [...messages, ...asked(template.replace('{prompt}', question))],
      }
      const ours: number[] = []
      for await (const { token } of model.reply(conversation, { maxTokens: MAX_TOKENS }).pieces) ours.push(token.id)
      const { choices } = await post('/v1/chat/completions', {
        messages: asked(question),
        logprobs: true,
        top_logprobs: 1,
      })
      expect(choices[0].logprobs.content.map(({ id }: { id: number }) => id)).toEqual(ours)
    }
  })

  // Ollama cannot load these biases, and its window is one token wider than it is told.
  if (name === 'llama3' || name === 'gemma3') return
  test("Ollama's text equals ours, however it is asked", async (context) => {
    const ollama = await startOllama(context)
    const { out, model } = await exported(variant)
    await ollama.create('tiny', out)
    for (const question of QUESTIONS) {
      const chat = { model: 'tiny', messages: asked(question) }
      const texts = [
        (await ollama.post('/api/chat', chat)).message.content,
        (await ollama.post('/api/generate', { model: 'tiny', prompt: question })).response,
        (await ollama.post('/v1/chat/completions', chat)).choices[0].message.content,
        await ollama.command(['run', '--nowordwrap', 'tiny', question]),
      ]
      const { text } = await model.generate(question)
      expect(text.length).toBeGreaterThan(10)
      expect(texts.map((one) => one.trim())).toEqual(texts.map(() => text.trim()))
    }
  })
})

test.for<TinyModel>(['llama', 'qwen3'])('each of six stop tokens ends a completion of %s', async (family, context) => {
  const ollama = await startOllama(context)
  const stops = [2, 0, 40, 41, 42, 43]
  for (const id of stops) {
    // All inputs get one embedding and the layers add nothing, so the head's row for `id` is the likeliest.
    const { file, out } = await tinyGguf({
      family,
      config: { tie_word_embeddings: false },
      generation: { eos_token_id: stops },
      edit(tensors) {
        for (const [name, { data }] of Object.entries(tensors)) data.fill(/embed|norm/.test(name) ? 1 : 0)
        tensors['lm_head.weight'] = {
          shape: [320, 32],
          data: new Float32Array(320 * 32).fill(1, 32 * id, 32 * id + 32),
        }
      },
    })
    const { post, close } = await serveGguf(context, file)
    const reply = await post('/completion', { prompt: 'Hi', n_predict: 5, return_tokens: true })
    expect([reply.tokens, reply.stop_type]).toEqual([[id], 'eos'])
    await close()
    await ollama.create('tiny', out)
    const ended = await ollama.post('/api/generate', { model: 'tiny', prompt: 'Hi', options: { num_predict: 5 } })
    expect([ended.response, ended.done_reason]).toEqual(['', 'stop'])
  }
})

test("a stop string ends the text in Ollama, and in llama.cpp with the model card's flags", async (context) => {
  const ollama = await startOllama(context)
  const [question] = QUESTIONS as [string]
  const { text } = await (await exported({ family: 'qwen3' })).model.generate(question)
  const stop = text.slice(12, 15)
  const odd = ['\nUser:', '"', '"""', '""\nFROM x', ' a\\n, b\t\r\n', "it's 東京 🙂"]
  const { out, file } = await exported({ family: 'qwen3' }, [stop, ...odd.filter((one) => !text.includes(one))])
  await ollama.create('tiny', out)
  expect((await ollama.post('/api/generate', { model: 'tiny', prompt: question })).response).toBe(text.split(stop)[0])
  const { parameters } = await ollama.post('/api/show', { model: 'tiny' })
  const shown = [...parameters.matchAll(/^stop +(".*")$/gm)].map(([, quoted]) => JSON.parse(quoted))
  expect(shown).toEqual([stop, ...odd.filter((one) => !text.includes(one))])

  const [, line] = /^llama-server -m model.gguf (.*)$/m.exec(readFileSync(join(out, 'README.md'), 'utf8'))!
  const flags = execFileSync('bash', ['-c', `printf '%s\\0' ${line}`], { encoding: 'utf8' })
    .split('\0')
    .slice(0, -1)
  const { post } = await serveGguf(context, file, ...flags)
  const { choices } = await post('/v1/chat/completions', { messages: asked(question) })
  expect(choices[0].message.content).toBe(text.split(stop)[0])
  expect((await post('/completion', { prompt: question, n_predict: 1 })).generation_settings.stop).toEqual(shown)
})

test.for(['f16', 'q8_0'])("%s has the bytes that llama.cpp's own quantiser writes", async (precision, context) => {
  const quantize = join(dirname(needLlamaServer(context)), 'llama-quantize')
  const edit: Variant['edit'] = (tensors) => {
    // Sizes from below the smallest half to near the largest, and exact ties.
    const { data } = tensors['model.embed_tokens.weight']!
    data.set(data.map((value, at) => value * 2 ** (((at >> 5) % 42) - 28)))
    data.set([127, 0.5, -0.5, 1.5, -2.5, 1 + 2 ** -11, 1 + 3 * 2 ** -11, 2 ** -25, 3 * 2 ** -25, -0])
  }
  const [exact, ours, theirs] = [
    await tinyGguf({ edit }),
    await tinyGguf({ edit }, precision),
    join(scratch(), 'theirs.gguf'),
  ]
  // Its converter falls back to f16 for rows of 48, and its quantiser must be told to.
  execFileSync(quantize, ['--tensor-type', 'ffn_down=f16', exact.file, theirs, precision], { stdio: 'ignore' })
  expect(await tensorsIn(ours.file)).toEqual(await tensorsIn(theirs))
})
