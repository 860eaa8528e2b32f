import { readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Model } from '@rlvr/core'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { tinyAdapter, tinyModel, tinyModels } from '../../../test/support/models.js'
import { scratch } from '../../../test/support/scratch.js'
import { openModel } from '../src/index.js'
import { edited, refusal } from './edit.js'

const model = await openModel(tinyModel())
const weightsOf = async (folder: string) => (await openModel(folder)).weights()
const hello = [{ role: 'user', content: 'hi' }]

function safetensors(header: unknown, data: Uint8Array): string {
  const [file, text, length] = [join(scratch(), 'x.safetensors'), Buffer.from(JSON.stringify(header)), Buffer.alloc(8)]
  length.writeUInt32LE(text.length)
  writeFileSync(file, Buffer.concat([length, text, data]))
  return file
}

describe('folders', () => {
  test('a relative folder starts from the base', async () => {
    expect((await openModel('llama', { base: dirname(tinyModel()) })).name).toBe(tinyModel())
  })

  test('shards are joined', async () => {
    const weights = Object.values(await weightsOf(tinyModel('llama3')))
    expect(new Set(weights.map(({ file }) => file)).size).toBe(3)
    expect(weights).toHaveLength(35)
  })

  test.for(['utf8', 'utf16le'] as const)('JSON may be %s with a byte order mark', async (encoding) => {
    const folder = edited(tinyModel())
    writeFileSync(join(folder, 'config.json'), `\ufeff${JSON.stringify(model.config)}\r\n`, encoding)
    expect((await openModel(folder)).config).toEqual(model.config)
  })

  test("JSON may hold Python's Infinity", async () => {
    const folder = edited(tinyModel())
    writeFileSync(join(folder, 'config.json'), '{"limits": [-Infinity, Infinity], "note": "\\" Infinity"}')
    expect((await openModel(folder)).config).toEqual({ limits: [-Infinity, Infinity], note: '" Infinity' })
  })

  test.for([
    ['./no/such/folder', /There is no folder/],
    ['https://example.com/org/model', /not a Hugging Face name/],
    [join(tinyModel(), 'model.safetensors'), /is a file/],
    [tinyAdapter(), /is an adapter/],
    [dirname(tinyModel()), /has no config\.json/],
  ] as const)('refuses %s', async ([name, message]) => {
    await expect(openModel(name)).rejects.toMatchObject(refusal(message))
  })

  test.for([
    ['llama', 'config.json', '{"model_type": ', /config\.json is not valid JSON/],
    ['llama', 'config.json', '[]', /must hold a JSON object/],
    ['llama', 'config.json', '{"quantization_config": {"quant_method": "awq"}}', /quantized \(awq\)/],
    ['llama', 'tokenizer.json', '{}', /tokenizer\.json of .* cannot be used/],
    ['llama', 'tokenizer.json', null, /has no tokenizer\.json/],
    ['llama', 'model.safetensors', null, /has neither model\.safetensors/],
    ['llama', 'model.safetensors', '', /model\.safetensors is not a whole.*truncated/],
    ['llama', 'model.safetensors', '<html>Sign in</html>', /does not start with a header/],
    ['llama', 'model.safetensors', 'version https://git-lfs.github.com/spec/v1', /git lfs pull/],
    ['llama3', 'model-00002-of-00003.safetensors', null, /lacks the shard model-00002/],
    [
      'llama3',
      'model.safetensors.index.json',
      '{"weight_map": {"a": "../x.safetensors"}}',
      /not a safetensors file beside/,
    ],
    [
      'llama3',
      'model.safetensors.index.json',
      '{"weight_map": {"a": "model-00001-of-00003.safetensors"}}',
      /lacks "a"/,
    ],
  ] as const)('refuses %s whose %s is %j', async ([name, file, content, message]) => {
    const path = join(edited(tinyModel(name)), file)
    if (content === null) rmSync(path)
    else writeFileSync(path, content)
    await expect(weightsOf(dirname(path))).rejects.toMatchObject(refusal(message))
  })
})

describe('tensors', () => {
  test('round-trip exactly, from views too', async () => {
    const file = join(scratch(), 'new/folder/x.safetensors')
    const data = Float32Array.of(9, 1e-40, -0, Number.NaN, 3.25, 9).subarray(1, 5)
    const tensors = { view: { shape: [2, 2], data }, é: { shape: [0, 3], data: new Float32Array() } }
    await model.writeTensors(file, tensors)
    expect(await model.readTensors(file)).toEqual(tensors)
    await expect(model.writeTensors(file, { wrong: { shape: [3], data } })).rejects.toThrow(/4 values/)
    expect(await model.readTensors(file)).toEqual(tensors)
  })

  test.for([
    ['F16', [0x3c00, 0xc100, 0x0001, 0x7bff, 0xfc00, 0x7e00], [1, -2.5, 2 ** -24, 65504, -Infinity, NaN]],
    ['BF16', [0x3f80, 0xc020, 0x0001, 0x3e20, 0xff80, 0x7fc0], [1, -2.5, 2 ** -133, 0.15625, -Infinity, NaN]],
  ] as const)('%s widens exactly', async ([dtype, bits, values]) => {
    const file = safetensors(
      { x: { dtype, shape: [6], data_offsets: [0, 12] } },
      new Uint8Array(Uint16Array.from(bits).buffer),
    )
    expect([...(await model.readTensors(file)).x!.data]).toEqual(values)
  })

  test.for([
    [{ dtype: 'I8', shape: [4], data_offsets: [0, 4] }, /"x" as I8.*not quantized/],
    [{ dtype: 'F32', shape: [1e9], data_offsets: [0, 4] }, /size of "x"/],
    [{ dtype: 'F32', shape: [-1], data_offsets: [0, 4] }, /"x" is malformed/],
    [null, /"x" is malformed/],
  ] as const)('refuses the entry %j', async ([x, message]) => {
    await expect(model.readTensors(safetensors({ x }, new Uint8Array(4)))).rejects.toMatchObject(refusal(message))
  })

  test('an integer attention mask is skipped', async () => {
    const file = safetensors({ 'h.0.attn.bias': { dtype: 'U8', shape: [4], data_offsets: [0, 4] } }, new Uint8Array(4))
    expect(await model.readTensors(file)).toEqual({})
  })

  test('a file cut anywhere is refused', async () => {
    const [file, whole] = [join(scratch(), 'cut'), readFileSync(join(tinyAdapter(), 'adapter_model.safetensors'))]
    const cut = fc.asyncProperty(fc.nat(whole.length - 1), async (length) => {
      writeFileSync(file, whole)
      truncateSync(file, length)
      await expect(model.readTensors(file)).rejects.toMatchObject(refusal(/truncated/))
    })
    await fc.assert(cut, { seed: 1, numRuns: 40 })
  })
})

describe('tokenizer', () => {
  test.for(tinyModels)('%s round-trips text and counts only real tokens', async (name) => {
    const { tokenizer } = await openModel(tinyModel(name))
    const text = "\ufeff it 's 12½ , <|im_end|>  日本語 🙂\r\n"
    expect(tokenizer.decode(tokenizer.encode(text))).toBe(text)
    expect([tokenizer.size, tokenizer.decode([]), tokenizer.decode([350])]).toEqual([320, '', ''])
    expect(tokenizer.stopIds).toEqual(name === 'gpt2' ? [0] : [2, 0])
    expect('chat' in tokenizer).toBe(name !== 'gpt2')
  })

  test("Gemma's added runs of spaces are spaces as bytes too", async () => {
    const { tokenizer } = await openModel(tinyModel('gemma3'))
    const text = 'a  <b>é\n\n'
    expect(Buffer.concat(tokenizer.encode(text).map(tokenizer.bytesOf!)).toString()).toBe(text)
  })

  test('a token for an HTML tag is text, unless the template uses it', async () => {
    const using = edited(tinyModel('gemma3'), { 'tokenizer_config.json': { chat_template: '<b>' } })
    const isMark = ({ tokenizer }: Model) => tokenizer.specialIds!.includes(tokenizer.encode('<b>')[0]!)
    expect([await openModel(tinyModel('gemma3')), await openModel(using)].map(isMark)).toEqual([false, true])
  })

  test('the start token comes once, for plain text and for a chat', async () => {
    const { tokenizer } = await openModel(tinyModel('llama3'))
    expect(tokenizer.encode('hi', { addSpecial: true })).toEqual([0, ...tokenizer.encode('hi')])
    expect(tokenizer.encode(tokenizer.chat!(hello)).slice(0, 2)).toEqual([0, 1])
  })

  test('stop ids come from the template and every config, and must be tokens', async () => {
    const folder = edited(tinyModel(), {
      'tokenizer_config.json': { eos_token: { content: '<|endoftext|>' } },
      'generation_config.json': { eos_token_id: [7, 50256] },
      'config.json': { eos_token_id: 9 },
    })
    expect((await openModel(folder)).tokenizer.stopIds).toEqual([2, 0, 7, 9])
  })

  test('chat_template.jinja beats the settings, where a list gives its default', async () => {
    const chat_template = [
      { name: 'tool_use', template: 'tools' },
      { name: 'default', template: '{{ eos_token }}' },
    ]
    const folder = edited(tinyModel(), { 'tokenizer_config.json': { chat_template } })
    expect((await openModel(folder)).tokenizer.chat!(hello)).toBe('<|im_end|>')
    writeFileSync(join(folder, 'chat_template.jinja'), '{% if true %}\r\n{{ word }}\r\n{% endif %}\r\n')
    expect((await openModel(folder)).tokenizer.chat!(hello, { variables: { word: 'file' } })).toBe('file\n')
  })

  test.for(['{{ raise_exception("Roles must alternate") }}', '{% if'])(
    'a failing template is named: %s',
    async (chat_template) => {
      const { tokenizer } = await openModel(edited(tinyModel(), { 'tokenizer_config.json': { chat_template } }))
      expect(() => tokenizer.chat!(hello)).toThrow(expect.objectContaining(refusal(/The chat template of .* failed/)))
    },
  )

  test.for(['gpt2', 'qwen2'] as const)('%s works from vocab.json and merges.txt', async (name) => {
    const folder = edited(tinyModel(name), { 'tokenizer_config.json': { tokenizer_class: undefined } })
    const { vocab, merges } = JSON.parse(readFileSync(join(folder, 'tokenizer.json'), 'utf8')).model
    rmSync(join(folder, 'tokenizer.json'))
    writeFileSync(join(folder, 'vocab.json'), JSON.stringify(vocab))
    writeFileSync(
      join(folder, 'merges.txt'),
      ['#version: 0.2', ...merges.map((pair: string[]) => pair.join(' ')), ''].join('\r\n'),
    )
    const text = "It's the  12th answer.\n\ne\u0301<|endoftext|>"
    expect((await openModel(folder)).tokenizer.encode(text)).toEqual(
      (await openModel(tinyModel(name))).tokenizer.encode(text),
    )
  })
})
