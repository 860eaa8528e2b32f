// The GGUF exporter with Node alone. test/full/gguf runs its files in llama.cpp and Ollama.
import { readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gguf } from '@huggingface/gguf'
import { loadModel } from '@rlvr/cli'
import { writeManifest } from '@rlvr/inference'
import { createExporter } from '@rlvr/plugin-export-gguf'
import { openModel } from '@rlvr/plugin-model-hf'
import { readTensors } from '@rlvr/safetensors'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { largestGap } from './support/compare.js'
import { editJson, mergedModel, sentencePiece, tinyGguf, tinySource, type Variant } from './support/gguf.js'
import { tinyModel, tinyModels } from './support/models.js'
import { AWKWARD, PROMPTS } from './support/prompts.js'
import { scratch } from './support/scratch.js'

const exporter = createExporter()
const keysOf = async (file: string) => (await gguf(file, { allowLocalFile: true })).metadata as Record<string, unknown>
const modelfileIn = (out: string) => readFileSync(join(out, 'Modelfile'), 'utf8')

async function restored(out: string) {
  const into = scratch()
  await exporter.restore(out, into)
  return readTensors(join(into, 'model.safetensors'))
}

describe('reading back', () => {
  test.for(tinyModels)('f32 holds every weight of %s, less its spare rows', async (family) => {
    const { out, source } = await tinyGguf({ family })
    const merged = Object.entries(await readTensors(join(source.folder, 'model.safetensors')))
    const expected = merged.map(([name, { shape, data }]) => [
      family === 'gpt2' ? `transformer.${name}` : name,
      shape[0] === 384 ? { shape: [320, 32], data: data.slice(0, 320 * 32) } : { shape, data },
    ])
    const [own, back] = [Object.fromEntries(expected), await restored(out)]
    // Gemma's norms are stored as 1 + w, which rounds.
    for (const name of family === 'gemma3' ? Object.keys(own).filter((name) => name.includes('norm')) : []) {
      expect(largestGap([[...back[name]!.data]], [[...own[name].data]]), name).toBeLessThan(2 ** -22)
      back[name]!.data = own[name].data
    }
    expect(back).toEqual(own)
  })

  test.for([
    ['f16', 2 ** -11],
    ['q8_0', 0.5 / 127 + 2 ** -11],
  ] as const)('%s rounds within its step', async ([precision, step]) => {
    const { out, source } = await tinyGguf({}, precision)
    const exact = await readTensors(join(source.folder, 'model.safetensors'))
    for (const [name, { shape, data }] of Object.entries(await restored(out))) {
      const peak = Math.max(...exact[name]!.data.map(Math.abs))
      const error = Math.max(...data.map((value, at) => Math.abs(value - exact[name]!.data[at]!))) / peak
      // Vectors stay exact, and rows of 48 do not divide into blocks of 32.
      const limit = shape.length === 1 ? 0 : shape[1] === 48 ? 2 ** -11 : step
      expect(error, name).toBeLessThanOrEqual(limit)
      expect(error, name).toBeGreaterThanOrEqual(limit / 4)
    }
  })

  test('an export answers as the model that it was made from', async () => {
    const { out, source } = await tinyGguf({ family: 'qwen2-spare' })
    await writeManifest(out, { kind: 'gguf', usages: [] })
    const texts = [out, source.folder].map(async (folder) => {
      const model = await loadModel(folder)
      onTestFinished(() => model.close())
      return (await model.generate('What is 2 + 2?', { maxTokens: 16 })).text
    })
    expect(await texts[0]).toBe(await texts[1])
  })

  const overwrite = (file: string, ...numbers: number[]) => {
    const bytes = readFileSync(file)
    Buffer.from(Uint32Array.from(numbers).buffer).copy(
      bytes,
      bytes.indexOf('output_norm.weight') + 'output_norm.weight'.length + 4,
    )
    writeFileSync(file, bytes)
  }
  test.for<[string, (file: string, out: string) => void, RegExp]>([
    ['no GGUF', (file) => rmSync(file), /model.gguf cannot be read: there is no such file/],
    ['another kind of file', (file) => writeFileSync(file, 'version https://git-lfs'), /not a valid gguf/],
    ['half a header', (file) => truncateSync(file, 900), /model.gguf cannot be read/],
    ['half the weights', (file) => truncateSync(file, 60_000), /truncated at 60000 bytes/],
    // A vector's entry is its length in two words, its type, and its offset in two.
    ['a huge tensor', (file) => overwrite(file, 2 ** 31), /"output_norm.weight" ends at/],
    ['another precision', (file) => overwrite(file, 32, 0, 2), /stored in none of f32, f16, q8_0/],
    ['tensors that overlap', (file) => overwrite(file, 32, 0, 0, 0, 0), /no bytes of its own/],
    ['no config', (_, out) => rmSync(join(out, 'transformers/config.json')), /config.json cannot be read/],
    [
      "another family's config",
      (_, out) =>
        editJson(join(out, 'transformers/config.json'), { model_type: 'gpt2', n_embd: 32, n_layer: 2, n_head: 4 }),
      /a gpt2 model has no such tensor/,
    ],
  ])('an export with %s is refused', async ([, damage, message]) => {
    const { out, file } = await tinyGguf()
    damage(file, out)
    await expect(restored(out)).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(message) })
  })
})

describe('the GGUF', () => {
  test('has the template, greedy defaults, every stop token and no path', async () => {
    const { file, template, source } = await tinyGguf({ family: 'qwen2-spare' }, 'f16')
    const keys = await keysOf(file)
    expect(keys).toMatchObject({
      'general.architecture': 'qwen2',
      'general.file_type': 1,
      'general.sampling.temp': 0,
      'qwen2.rope.freq_base': 1000,
      'tokenizer.chat_template': template,
      'tokenizer.ggml.eos_token_id': 2,
      'tokenizer.ggml.eot_token_id': 0,
      'tokenizer.ggml.eos_token_ids': [2, 0],
      'tokenizer.ggml.tokens': { length: 320 },
    })
    expect(readFileSync(file).includes(source.folder)).toBe(false)
  })

  test.for<[Variant, string | undefined, boolean]>([
    [{ family: 'llama' }, 'smollm', false],
    [{ family: 'llama3' }, 'llama-bpe', true],
    [PROMPTS['a start token that the template leaves out']!, 'llama-bpe', false],
    [{ family: 'qwen3' }, 'qwen2', false],
    [{ family: 'gpt2' }, 'gpt-2', false],
    [sentencePiece(true), undefined, true],
    [{ family: 'gemma3' }, undefined, true],
    [{ family: 'lfm2' }, 'dbrx', true],
    [{ family: 'smollm3' }, 'llama-bpe', false],
  ])('names its tokenizer, and adds a start token only where the prompt has one: %#', async ([variant, pre, adds]) => {
    const keys = await keysOf((await tinyGguf(variant)).file)
    expect([keys['tokenizer.ggml.pre'], keys['tokenizer.ggml.add_bos_token']]).toEqual([pre, adds])
  })
})

describe('the Modelfile', () => {
  test("holds a prompt's text as text", async () => {
    const modelfile = modelfileIn((await tinyGguf({ ...PROMPTS['awkward text everywhere'], maxTokens: 40 })).out)
    const [settings, template, rest, ...more] = modelfile.split('"""')
    expect(settings!.match(/^[A-Z].*/gm)).toEqual([
      'FROM ./model.gguf',
      ...['temperature 0', 'top_k 1', 'repeat_penalty 1', 'num_ctx 8192', 'num_predict 40'].map(
        (one) => `PARAMETER ${one}`,
      ),
      'TEMPLATE ',
    ])
    expect(template!.split('\n').filter((line) => !/^ *\{\{- \P{C}* \}\}$/u.test(line))).toEqual([])
    expect([rest, more]).toEqual(['\n', []])
  })

  test("ends the turn of a model with no prompt and no template at the user's label", async () => {
    const [{ source }, out] = [await tinySource({ family: 'gpt2' }), scratch()]
    const folder = await mergedModel({ family: 'gpt2' })
    await exporter.write({ ...source, folder, frame: undefined, stop: [] }, out, ['f16'])
    expect(modelfileIn(out)).toContain('PARAMETER stop """\nUser:"""')
  })

  test('has each stop string that it can hold, and the export warns of the others', async () => {
    const { source } = await tinySource({ family: 'gpt2', prompt: { stop: ['</a>', '"""', AWKWARD, 'a\u00a0b'] } })
    const [out, warn] = [scratch(), vi.fn()]
    await createExporter({ log: { warn, info: warn, debug: warn } }).write(source, out, ['f16'])
    expect(modelfileIn(out).match(/PARAMETER stop .*?(?=\nPARAMETER|\n\n)/gs)).toEqual(
      ['</a>', '"""', '\nUser:'].map((stop) => `PARAMETER stop """${stop}"""`),
    )
    expect(warn.mock.calls.flat()).toEqual(
      [AWKWARD, 'a\u00a0b'].map((stop) => expect.stringContaining(JSON.stringify(stop))),
    )
  })
})

describe('what a GGUF cannot hold is refused', () => {
  test.for<[object, RegExp]>([
    [{ model_type: 'mamba' }, /"mamba" models, only these: llama, smollm3, qwen2, qwen3, gemma3_text, lfm2, gpt2/],
    [{ rope_scaling: { rope_type: 'yarn' } }, /rope_type = "yarn"/],
    [{ hidden_act: 'gelu' }, /hidden_act = "gelu"/],
    [{ model_type: 'qwen2', head_dim: 16 }, /head_dim = 16/],
    [{ model_type: 'qwen3', attention_bias: true }, /attention_bias = true/],
    [{ model_type: 'qwen2', use_sliding_window: true, max_window_layers: 1 }, /"sliding_attention" for layer 1/],
    [{ model_type: 'gemma3_text', sliding_window_pattern: 2 }, /layer_types, which has "full_attention" for layer 1/],
    [{ model_type: 'gemma3_text', final_logit_softcapping: 30 }, /final_logit_softcapping = 30/],
    [{ model_type: 'smollm3', no_rope_layers: [0, 1] }, /no_rope_layers, which has 0 for layer 0/],
    [{ model_type: 'lfm2', conv_bias: true }, /conv_bias = true/],
  ])('before any work: %j', async ([changes, message]) => {
    const model = await openModel(tinyModel())
    expect(() => exporter.accept({ ...model, config: { ...model.config, ...changes } })).toThrow(message)
  })

  test('before any work: an unknown precision, and too many stop tokens', async () => {
    const model = await openModel(tinyModel())
    expect(exporter.accept(model)).toEqual(['f16'])
    expect(() => exporter.accept(model, 'q4')).toThrow('Choose one of f32, f16, q8_0')
    const tokenizer = { ...model.tokenizer, stopIds: [0, 1, 2, 3, 4, 5, 6] }
    expect(() => exporter.accept({ ...model, tokenizer })).toThrow('7 stop tokens, only 1 to 6')
  })

  const holding = (value: number): Variant => ({
    edit: (tensors) => tensors['model.embed_tokens.weight']!.data.set([value], 99),
  })
  test.for<[string, Variant, string, RegExp]>([
    ['a weight past f16', holding(70_000), 'f16', /token_embd.weight has the value 70000.*--precision f32/],
    ["a weight past q8_0's scale", holding(1e7), 'q8_0', /has the value 10000000/],
    ['NaN', holding(Number.NaN), 'f32', /has the value NaN. Export an earlier checkpoint/],
    ['a normalizer', { definition: { normalizer: { type: 'Lowercase' } } }, 'f16', /splits text .*Lowercase/],
  ])('%s', async ([, variant, precision, message]) => {
    await expect(tinyGguf(variant, precision)).rejects.toThrow(message)
  })
})

describe('llama-server', () => {
  async function runWith(env: Record<string, string>) {
    const { out } = await tinyGguf()
    onTestFinished(() => void vi.unstubAllEnvs())
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
    return exporter.run(out, { path: 'model.gguf', precision: 'f32', bytes: 0 })
  }

  test('may be absent', async () => {
    expect(await runWith({ PATH: scratch(), RLVR_LLAMA_SERVER: '' })).toBeUndefined()
  })

  test('must be there if it is named', async () => {
    await expect(runWith({ RLVR_LLAMA_SERVER: join(scratch(), 'none') })).rejects.toThrow('Check RLVR_LLAMA_SERVER')
  })

  test('is quoted if it fails', async () => {
    // Node knows none of its flags.
    await expect(runWith({ RLVR_LLAMA_SERVER: process.execPath })).rejects.toThrow(/did not load.*bad option: --model/s)
  })
})
