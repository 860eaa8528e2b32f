import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Model, type PluginContext, resolvePlan, use, withKernel } from '@rlvr/core'
import engine from '@rlvr/plugin-engine-onnx'
import { exportModel } from '@rlvr/plugin-export'
import modelHf, { openModel } from '@rlvr/plugin-model-hf'
import { describe, expect, test, vi } from 'vitest'
import { rlvr } from './support/cli.js'
import { exportHere, greedyOf, runWith } from './support/exporting.js'
import { type TinyModel, tinyAdapter, tinyModel, tinyModels } from './support/models.js'
import { needPython } from './support/needs.js'
import { askPython } from './support/reference.js'
import { scratch } from './support/scratch.js'

const planOf = (name: string, options = {}, plugin = modelHf) =>
  resolvePlan({ plugins: [use(plugin, { id: 'model', options: { name } }), use(engine, { id: 'engine', options })] })

const chats = ['What is 12 + 7?', 'Sum:\n\n4 and  5', 'é'].map((content) => [{ role: 'user', content }])

async function greedyReplies(name: TinyModel) {
  return withKernel(await planOf(tinyModel(name), { adapter: tinyAdapter(name) }), {}, async (kernel) => {
    const { tokenizer } = await kernel.get('model')
    const prompts = chats.map((chat) => tokenizer.encode(tokenizer.chat?.(chat) ?? chat[0]!.content))
    const requests = prompts.map((promptIds) => ({ promptIds, seeds: [0], maxTokens: 24, temperature: 0 }))
    const replies = await (await kernel.get('sampler')).sample(requests)
    return prompts.map((promptIds, i) => ({ promptIds, tokens: replies[i]![0]!.tokens }))
  })
}

test("transformers loads each family's merged model, and gives the same greedy replies", async (context) => {
  const [python, folder] = [needPython(context), scratch()]
  const ours = []
  for (const name of tinyModels) {
    await exportModel(await planOf(tinyModel(name)), {
      adapter: tinyAdapter(name),
      out: join(folder, name),
      merged: true,
    })
    ours.push(await greedyReplies(name))
  }
  const calls = tinyModels.map((name) => ({ call: 'greedy', model: join(folder, name), chats, max_tokens: 24 }))
  expect(await askPython(python, calls)).toEqual(ours)
})

test("a model that is trained from an export has the base model's template, and its export only the new prompt", async () => {
  const asked = (system: string, name: string) => [
    { id: 'model', options: { name } },
    { id: 'environment', options: { system } },
  ]
  const first = await exportHere(await runWith(asked('First.', tinyModel())), { merged: true })
  const [own, exported] = [await openModel(tinyModel()), await openModel(first.out)]
  expect(exported.tokenizer.chat!(chats[0]!)).toBe(own.tokenizer.chat!(chats[0]!))

  const run = await runWith(asked('Second.', first.out))
  const { out, read } = await exportHere(run, { merged: true })
  expect(read('chat_template.jinja')).toBe(first.read('chat_template.jinja').replace('First.', 'Second.'))
  expect(JSON.parse(read('tokenizer_config.json')).chat_template).toBe(read('chat_template.jinja'))
  expect(await greedyOf(out, ['Say 7.'])).toEqual(await greedyOf(run, ['Say 7.']))
})

describe('the check', () => {
  const merge = { adapter: tinyAdapter(), merged: true }

  /** A model source whose merged output is spoilt. */
  const spoiling = (spoil: (model: Model) => Model['writeMerged']) => ({
    ...modelHf,
    async setup(ctx: PluginContext, { name }: { name: string }) {
      const model = await openModel(name)
      ctx.provide('model', { ...model, writeMerged: spoil(model) })
    },
  })

  test('keeps nothing if the adapter or the template is lost', async () => {
    const folder = scratch()
    const unmerged = spoiling((model) => (draft, adapter) => model.writeMerged(draft, { ...adapter, modules: {} }))
    const untemplated = spoiling((model) => async (draft, adapter) => {
      await model.writeMerged(draft, adapter)
      writeFileSync(join(draft, 'chat_template.jinja'), '{{ messages[0].content }}')
    })
    for (const [plugin, message] of [
      [unmerged, /logprobs differ/],
      [untemplated, /other token ids/],
    ] as const) {
      await expect(
        exportModel(await planOf(tinyModel(), {}, plugin), { ...merge, out: join(folder, 'out') }),
      ).rejects.toThrow(message)
      expect(readdirSync(folder)).toEqual([])
    }
  })

  test("ignores the plan's starting adapter, and fills an empty folder", async () => {
    const out = scratch()
    const result = await exportModel(await planOf(tinyModel(), { adapter: tinyAdapter() }), { ...merge, out })
    expect(result.error).toBeLessThan(1e-4)
    expect(result.effect).toBeGreaterThan(1)
    expect(readdirSync(out).sort()).toEqual([
      'README.md',
      'chat_template.jinja',
      'config.json',
      'generation_config.json',
      'model.safetensors',
      'rlvr.json',
      'tokenizer.json',
      'tokenizer_config.json',
    ])
  })

  test('warns of an adapter that does nothing', async () => {
    const [model, adapter, message] = [await openModel(tinyModel()), scratch(), vi.fn()]
    const weights = await model.readAdapter(tinyAdapter())
    for (const { b } of Object.values(weights.modules)) b.data.fill(0)
    await model.writeAdapter(adapter, weights)
    await exportModel(await planOf(tinyModel()), { adapter, out: scratch() }, { reporter: { message, progress() {} } })
    expect(message).toHaveBeenCalledWith(
      expect.objectContaining({ text: expect.stringContaining('acts like the base') }),
    )
  })
})

describe('the command', () => {
  const weightsIn = (folder: string) => readFileSync(join(folder, 'adapter_model.safetensors'))

  test("exports a run's adapter or checkpoint, with its data gone", async () => {
    const cwd = scratch()
    cpSync(tinyModel(), join(cwd, 'base'), { recursive: true })
    const rows = Array.from({ length: 40 }, (_, n) => JSON.stringify({ prompt: `Say ${n}`, reference: `${n}` }))
    writeFileSync(join(cwd, 'tasks.jsonl'), rows.join('\n'))
    const settings = ['run.maxTokens=8', 'run.prompts=2', 'checkpoint.keep=2'].flatMap((set) => ['--set', set])
    const trained = await rlvr(
      ['train', 'r1-zero', '--model', 'base', '--data', 'tasks.jsonl', '--steps', '2', '--out', 'run', ...settings],
      { cwd },
    )
    expect(trained.code, trained.stderr).toBe(0)
    rmSync(join(cwd, 'tasks.jsonl'))

    const final = await rlvr(['export', 'run', '--out', 'final', '--json'], { cwd })
    expect(final.lines()).toMatchObject([
      { adapter: join(cwd, 'run/adapter'), model: join(cwd, 'base'), merged: false, error: 0 },
    ])
    expect(weightsIn(join(cwd, 'final')).equals(weightsIn(join(cwd, 'run/adapter')))).toBe(true)

    const chosen = await rlvr(['export', 'run', '--out', 'a/b', '--checkpoint', '1', '--merged'], { cwd })
    expect(chosen.stdout).toMatch(/Wrote a merged model.*step-000001/s)
    expect((await rlvr(['export', 'run', '--out', 'c', '--checkpoint', '7'], { cwd })).stderr).toMatch(/can be: .*1, 2/)

    rmSync(join(cwd, 'run/summary.json'))
    expect((await rlvr(['export', 'run', '--out', 'killed'], { cwd })).stderr).toMatch(/newest checkpoint, of step 2/)

    const config = join(cwd, 'run/config.json')
    writeFileSync(config, readFileSync(config, 'utf8').replaceAll(engine.name, 'my-engine'))
    const swapped = await rlvr(['export', 'run', '--out', 'swapped'], { cwd })
    expect(swapped.stderr).toMatch(/used my-engine, which is not loaded.*--engine/)
    expect(swapped.stdout).toContain(`Loaded again with ${engine.name}`)
    const named = await rlvr(['export', 'run', '--out', 'named', '--engine', 'my-engine'], { cwd })
    expect(named).toMatchObject({ code: 2, stderr: expect.stringContaining('Cannot find "my-engine"') })
  })

  test('refuses what it cannot do, and changes nothing', async () => {
    const cwd = scratch()
    for (const name of ['used', 'newer']) mkdirSync(join(cwd, name))
    writeFileSync(join(cwd, 'used/notes.txt'), 'mine')
    writeFileSync(join(cwd, 'newer/config.json'), '{"format": 2, "stages": []}')
    cpSync(tinyAdapter(), join(cwd, 'cut'), { recursive: true })
    truncateSync(join(cwd, 'cut/adapter_model.safetensors'), 9000)
    const onLlama = ['--model', tinyModel()]
    const cases: [string[], RegExp][] = [
      [[tinyAdapter(), ...onLlama], /--out/],
      [[tinyAdapter(), ...onLlama, '--out', 'used'], /Nothing is overwritten/],
      [[tinyAdapter(), ...onLlama, '--out', 'used/notes.txt'], /Nothing is overwritten/],
      [[tinyAdapter(), ...onLlama, '--out', 'used/notes.txt/x'], /Cannot write/],
      [[tinyAdapter('qwen3'), ...onLlama, '--out', 'out'], /_proj/],
      [['cut', ...onLlama, '--out', 'out'], /truncated/],
      [['used', '--out', 'out'], /is not a run, adapter, export or model/],
      [['newer', '--out', 'out'], /format 2.*Upgrade/],
    ]
    for (const [args, message] of cases) {
      expect(await rlvr(['export', ...args], { cwd })).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(message),
      })
    }
    const out = join(cwd, 'out')
    const flagCases: [string, Record<string, string | boolean>, RegExp][] = [
      [tinyAdapter(), { format: 'guff' }, /no format "guff".*peft, merged, gguf, onnx/],
      [tinyAdapter(), { format: 'gguf', merged: true }, /either --merged or/],
      [tinyAdapter(), { precision: 'f16' }, /--precision is for/],
      [tinyAdapter(), { format: 'gguf', precision: 'q3' }, /no --precision "q3"/],
      [tinyAdapter(), { public: true }, /Add --push/],
      [tinyAdapter(), { domain: 'law' }, /domain "law"/],
      [tinyModel(), { format: 'peft' }, /has no adapter/],
    ]
    for (const [target, flags, message] of flagCases) {
      const refusal = { name: 'InputError', message: expect.stringMatching(message) }
      await expect(exportHere(target, { model: tinyModel(), out, ...flags })).rejects.toMatchObject(refusal)
    }
    expect(readdirSync(cwd).sort()).toEqual(['cut', 'newer', 'used'])
    expect(readFileSync(join(cwd, 'used/notes.txt'), 'utf8')).toBe('mine')
  })
})
