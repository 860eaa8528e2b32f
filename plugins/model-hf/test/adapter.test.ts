import { readdirSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tinyAdapter, tinyModel, tinyModels } from '../../../test/support/models.js'
import { scratch } from '../../../test/support/scratch.js'
import { openModel } from '../src/index.js'
import { edited, refusal } from './edit.js'

const model = await openModel(tinyModel())
const adapter = await model.readAdapter(tinyAdapter())
const Q = 'model.layers.0.self_attn.q_proj'
const configOf = (folder: string) => JSON.parse(readFileSync(join(folder, 'adapter_config.json'), 'utf8'))
const withOptions = (options: object) => edited(tinyAdapter(), { 'adapter_config.json': options })

test.for(tinyModels)('an adapter of %s round-trips', async (name) => {
  const [model, folder] = [await openModel(tinyModel(name)), scratch()]
  const adapter = await model.readAdapter(tinyAdapter(name))
  const count = { gpt2: 8, gemma3: 42, lfm2: 22, smollm3: 28 }[name as string] ?? 14
  expect([adapter.rank, adapter.alpha, Object.keys(adapter.modules).length]).toEqual([4, 6, count])
  await model.writeAdapter(folder, adapter)
  expect(await model.readAdapter(folder)).toEqual(adapter)
  expect(configOf(folder)).toMatchObject({ base_model_name_or_path: tinyModel(name), fan_in_fan_out: name === 'gpt2' })
  expect(readdirSync(folder).sort()).toEqual(['adapter_config.json', 'adapter_model.safetensors'])
})

test('target_modules selects exactly the modules that are saved', async () => {
  const folder = scratch()
  const modules = Object.entries(adapter.modules).filter(([name]) => name === Q || name.endsWith('v_proj'))
  await model.writeAdapter(folder, { ...adapter, modules: Object.fromEntries(modules) })
  expect(configOf(folder).target_modules).toEqual([Q, 'v_proj'])
})

test('rank-stabilised scaling and alpha patterns are folded in', async () => {
  expect(await model.readAdapter(withOptions({ use_rslora: true }))).toEqual({ ...adapter, alpha: 12 })
  const { alpha, modules } = await model.readAdapter(withOptions({ alpha_pattern: { 'layers.0.self_attn.q_.*': 12 } }))
  expect(alpha).toBe(6)
  expect(modules[Q]!.b.data).toEqual(adapter.modules[Q]!.b.data.map((value) => 2 * value))
  expect({ ...modules, [Q]: adapter.modules[Q] }).toEqual(adapter.modules)
})

test.for([
  { peft_type: 'IA3' },
  { use_dora: true },
  { bias: 'all' },
  { lora_bias: true },
  { modules_to_save: ['lm_head'] },
  { init_lora_weights: 'pissa_niter_4' },
  { alora_invocation_tokens: [1] },
  { layer_replication: [[0, 2]] },
  { lora_alpha: 'six' },
  { rank_pattern: { '(': 2 } },
])('refuses %j by name', async (options) => {
  await expect(model.readAdapter(withOptions(options))).rejects.toMatchObject(
    refusal(RegExp(`"${Object.keys(options)}"`)),
  )
})

test('refuses tensors that are missing, foreign, not finite or of another rank', async () => {
  await expect(model.readAdapter(withOptions({ r: 8 }))).rejects.toMatchObject(refusal(/gives it rank 8/))
  const folder = edited(tinyAdapter())
  const file = join(folder, 'adapter_model.safetensors')
  const [{ a, b }, key] = [adapter.modules[Q]!, `base_model.model.${Q}`]
  for (const [tensors, message] of [
    [{}, /no tensors/],
    [{ [`${key}.lora_A.weight`]: a }, /lacks lora_B of model\.layers\.0/],
    [{ [`${key}.lora_embedding_A`]: a }, /holds ".*lora_embedding_A"/],
    [{ [`${key}.lora_A.weight`]: a, [`${key}.lora_B.weight`]: { ...b, data: b.data.with(3, Number.NaN) } }, /NaN/],
  ] as const) {
    await model.writeTensors(file, tensors)
    await expect(model.readAdapter(folder)).rejects.toMatchObject(refusal(message))
  }
  renameSync(file, join(folder, 'adapter_model.bin'))
  await expect(model.readAdapter(folder)).rejects.toMatchObject(refusal(/adapter_model\.bin is not read/))
  await expect(model.readAdapter(scratch())).rejects.toMatchObject(refusal(/not a PEFT adapter/))
})

test.for(['gpt2', 'qwen3'] as const)("merging refuses %s's adapter before it writes", async (other) => {
  const folder = scratch()
  await expect(model.writeMerged(folder, await model.readAdapter(tinyAdapter(other)))).rejects.toMatchObject(
    refusal(/another model's/),
  )
  expect(readdirSync(folder)).toEqual([])
})
