// ONNX exports in our own ONNX Runtime. test/full/onnx runs them in transformers.js.
import { readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadModel } from '@rlvr/cli'
import { openModel } from '@rlvr/plugin-model-hf'
import { describe, expect, onTestFinished, test } from 'vitest'
import { cacheOf } from '../plugins/engine-onnx/src/export/cache.js'
import { createExporter } from '../plugins/engine-onnx/src/export/exporter.js'
import { architectureOf } from '../plugins/engine-onnx/src/families/index.js'
import { floats, rowOf } from '../plugins/engine-onnx/src/worker/rows.js'
import { type Feeds, openSession } from '../plugins/engine-onnx/src/worker/session.js'
import { exportHere } from './support/exporting.js'
import { golden, type TinyModel, tinyAdapter, tinyModel, tinyModels, tinyVariants } from './support/models.js'
import { scratch } from './support/scratch.js'

const [FP32, Q8] = ['onnx/model.onnx', 'onnx/model_quantized.onnx']
const exporter = createExporter()
const json = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'))
const distance = (a: ArrayLike<number>, b: ArrayLike<number>): number =>
  Math.max(Math.abs(a.length - b.length), ...Array.from(a, (value, at) => Math.abs(value - b[at]!)))

async function convert(folder: string, precision?: string, fileBytes?: number) {
  const [model, out] = [await openModel(folder), scratch()]
  const source = { folder, model, name: 'tiny', stop: [] }
  const files = await createExporter({ fileBytes }).write(source, out, exporter.accept(model, precision))
  return { model, out, files }
}

async function exported(family: TinyModel = 'llama', precision?: string, fileBytes?: number) {
  const [base, folder] = [await openModel(tinyModel(family)), scratch()]
  await base.writeMerged(folder, await base.readAdapter(tinyAdapter(family)))
  return { folder, ...(await convert(folder, precision, fileBytes)) }
}

/** Feeds a left-padded batch of prompts, and then the tokens one by one. Gives each row's logits at each step. */
async function logitsOf(out: string, path: string, rows: { promptIds: number[]; tokens: number[] }[]) {
  const session = await openSession(join(out, path), { threads: 1 })
  onTestFinished(() => session.release())
  const width = Math.max(...rows.map(({ promptIds }) => promptIds.length))
  const feed = (from: number, to: number, pick: (id: number, position: number) => number) => {
    const values = rows.flatMap(({ promptIds, tokens }) =>
      Array.from({ length: to - from }, (_, at) => {
        const position = from + at - width + promptIds.length
        return position < 0 ? 0 : pick([...promptIds, ...tokens][position] ?? 5, position)
      }),
    )
    return { shape: [rows.length, to - from], data: BigInt64Array.from(values, BigInt) }
  }
  const cache = cacheOf(architectureOf(out, json(out, 'config.json')))
  const past: Feeds = {}
  const logits = rows.map((): Float32Array[] => [])
  for (let [from, to] = [0, width]; rows.some(({ tokens }) => to < width + tokens.length); from = to++) {
    for (const entry of cache) past[entry.past] ??= floats(rows.length, ...entry.shape)
    const outputs = await session.run(past, {
      input_ids: feed(from, to, (id) => id),
      attention_mask: feed(0, to, () => 1),
      position_ids: feed(from, to, (_, position) => position),
    })
    for (const entry of cache) past[entry.past] = outputs[entry.present]!
    expect(outputs.logits!.shape).toEqual([rows.length, 1, 320])
    for (const [at, { tokens }] of rows.entries())
      if (to < width + tokens.length) logits[at]!.push(rowOf({ ...outputs.logits!, shape: [rows.length, 320] }, at))
  }
  return logits
}

const ROWS = [
  { promptIds: [40, 41, 300, 7, 90, 91, 92], tokens: [50, 60, 70] },
  { promptIds: [200], tokens: [9, 10, 11] },
]
const flat = (logits: Float32Array[][]): number[] => logits.flat().flatMap((row) => [...row])

async function restored(out: string, path?: string) {
  const into = join(scratch(), 'restored')
  await exporter.restore(out, into, path ? { path, precision: '', bytes: 0 } : undefined)
  const model = await openModel(into)
  return { into, tensors: await model.readTensors(join(into, 'model.safetensors')) }
}

describe.for([...tinyModels, ...tinyVariants])('%s', (family) => {
  test("in fp32, a padded batch with the cache gets transformers' logprobs", async () => {
    const { out, model } = await exported(family, 'fp32')
    const { sequences, cases } = golden(family)
    const { scores, temperature } = cases[0]!
    // A completion ends with its first stop token, and its first turn is enough.
    const rows = sequences.map(({ promptIds, tokens, spans }) => {
      const turn = tokens.slice(0, Math.min(40, spans[0]!.end))
      return {
        promptIds,
        tokens: turn.slice(0, turn.findIndex((id) => model.tokenizer.stopIds.includes(id)) + 1 || 40),
      }
    })
    expect(new Set(rows.map(({ promptIds }) => promptIds.length)).size).toBeGreaterThan(1)
    for (const [at, steps] of (await logitsOf(out, FP32, rows)).entries()) {
      const logprobs = steps.map((logits, step) => {
        const chosen = logits[rows[at]!.tokens[step]!]!
        return -Math.log([...logits].reduce((total, logit) => total + Math.exp((logit - chosen) / temperature), 0))
      })
      expect(distance(logprobs, scores[at]!.logprobs.slice(0, steps.length))).toBeLessThan(1e-4)
    }
  })

  test('is read back exactly from fp32, and from q8 as the model that q8 runs', async () => {
    const { out, folder, model } = await exported(family)
    const own = await model.readTensors(join(folder, 'model.safetensors'))
    const [exact, rounded] = [await restored(out), await restored(out, Q8)]
    expect(Object.keys(exact.tensors).length).toBe(Object.keys(own).length)
    for (const [name, { data, shape }] of Object.entries(exact.tensors)) {
      const given = (own[name] ?? own[name.replace(/^\w+\./, '')])!.data.subarray(0, data.length)
      expect(distance(data, given), name).toBe(0)
      expect(rounded.tensors[name]!.shape).toEqual(shape)
      expect(distance(rounded.tensors[name]!.data, given), name).toBeLessThan(Math.max(...given.map(Math.abs)) / 253)
    }
    const again = await convert(rounded.into, 'fp32')
    const [q8, fp32, readBack] = [
      flat(await logitsOf(out, Q8, ROWS)),
      flat(await logitsOf(out, FP32, ROWS)),
      flat(await logitsOf(again.out, FP32, ROWS)),
    ]
    expect(distance(q8, readBack)).toBeLessThan(distance(q8, fp32) / 20)
  })
})

test('in q8 a row does not depend on its batch', async () => {
  const { out } = await exported('qwen3', 'q8')
  const [[, together], [alone]] = [await logitsOf(out, Q8, ROWS), await logitsOf(out, Q8, ROWS.slice(1))]
  expect(distance(flat([together!]), flat([alone!]))).toBeLessThan(2e-3)
})

test('a row that has written a stop token repeats it, but a prompt may end with one', async () => {
  const { out } = await exported('llama', 'fp32')
  const rows = [0, 2, 7].map((id) => ({ promptIds: [2], tokens: [id, 7] }))
  const possible = (logits: Float32Array) => [...logits.keys()].filter((id) => logits[id]! > -1e9)
  const logits = await logitsOf(out, FP32, rows)
  expect(logits.map(([first]) => possible(first!).length)).toEqual([320, 320, 320])
  expect(logits.map(([, next]) => possible(next!))).toEqual([[0], [2], [...Array(320).keys()]])
})

test('a tied embedding is stored once, and spare rows not at all', async () => {
  const { out } = await exported('qwen2-spare')
  for (const path of [FP32, Q8]) {
    const { tensors } = await restored(out, path)
    const tables = Object.entries(tensors).filter(([, { shape }]) => shape[0]! >= 320)
    expect(tables.map(([name, { shape }]) => [name, shape])).toEqual([['model.embed_tokens.weight', [320, 32]]])
  }
  expect(json(out, 'config.json').vocab_size).toBe(320)
  expect(json(out, 'generation_config.json')).not.toHaveProperty('suppress_tokens')
})

test('a model that is too large for one file gets external data', async () => {
  const [whole, { out, files }] = [await exported('llama', 'fp32'), await exported('llama', 'fp32', 45_000)]
  const names = readdirSync(join(out, 'onnx'))
  expect(names.slice(0, 3)).toEqual(['model.onnx', 'model.onnx_data', 'model.onnx_data_1'])
  expect(json(out, 'config.json')['transformers.js_config']).toEqual({
    dtype: 'fp32',
    use_external_data_format: { 'model.onnx': names.length - 1 },
  })
  expect(files[0]!.bytes).toBe(names.reduce((bytes, name) => bytes + statSync(join(out, 'onnx', name)).size, 0))
  expect(await logitsOf(out, FP32, ROWS)).toEqual(await logitsOf(whole.out, FP32, ROWS))
  expect((await restored(out)).tensors).toEqual((await restored(whole.out)).tensors)
})

test('refuses a precision and a family that it lacks', async () => {
  const model = await openModel(tinyModel())
  expect(() => exporter.accept(model, 'q4')).toThrow('Choose fp32 or q8')
  expect(() => exporter.accept({ ...model, config: { model_type: 'gemma2' } })).toThrow('ONNX export cannot hold')
})

const edit = (file: string, change: (text: string) => string): void =>
  writeFileSync(file, change(readFileSync(file, 'latin1')), 'latin1')

function linkOut(file: string): void {
  const outside = join(scratch(), 'outside')
  renameSync(file, outside)
  symlinkSync(outside, file)
}

test.for<[string, (file: string) => void, string]>([
  ['is cut short', (file) => edit(file, (text) => text.slice(0, -9)), 'truncated'],
  ['is empty', (file) => writeFileSync(file, ''), 'no weights'],
  ['is something else', (file) => writeFileSync(file, 'version https://git-lfs'), 'not an ONNX file'],
  ['is endless', (file) => writeFileSync(file, '\x08\x01'.repeat(300_000)), 'over 200000 parts'],
  ['lacks its data', (file) => rmSync(`${file}_data_1`), 'no such file'],
  ['has data that is cut short', (file) => edit(`${file}_data`, (text) => text.slice(9)), 'truncated'],
  [
    'has its data elsewhere',
    (file) => edit(file, (all) => all.replace('model.onnx_data', '../../other.bin')),
    'not its data',
  ],
  ['has tensors that overlap', (file) => edit(file, (all) => all.replace('onnx_data_2', 'onnx_data_1')), 'of its own'],
  ['has a link for its data', (file) => linkOut(`${file}_data`), 'leads out of the export'],
  ['has a link for its config', (file) => linkOut(join(file, '../../config.json')), 'leads out of the export'],
])('refuses to read back a file that %s', async ([, spoil, message]) => {
  const { out } = await exported('llama', 'fp32', 20_000)
  spoil(join(out, FP32))
  await expect(restored(out)).rejects.toMatchObject({ name: 'InputError', message: expect.stringContaining(message) })
})

test('rlvr export checks both files in ONNX Runtime, and rlvr loads the result', async () => {
  const { out, read } = await exportHere(tinyAdapter(), { format: 'onnx', model: tinyModel() })
  expect(read('README.md').match(/\| ONNX Runtime \|/g)).toHaveLength(2)
  const models = await Promise.all([loadModel(out), loadModel(tinyAdapter(), { model: tinyModel() })])
  const [readBack, own] = await Promise.all(models.map((model) => model.generate('Où est 12 + 7?', { maxTokens: 12 })))
  for (const model of models) await model.close()
  expect(readBack).toEqual(own)
})
