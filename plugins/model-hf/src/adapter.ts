// LoRA adapters in PEFT's format.

import { join } from 'node:path'
import { type Adapter, InputError, type Json, type Tensor } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { replaceText } from '@rlvr/run'
import { readTensors, writeTensors } from '@rlvr/safetensors'
import { isFile, type JsonObject, readJson, toJson } from './source.js'

const CONFIG = 'adapter_config.json'
const WEIGHTS = 'adapter_model.safetensors'
const KEY = /^base_model\.model\.(.+)\.lora_([AB])\.weight$/

/** Options that change the forward pass in a way that base + B·A cannot express. */
const UNSUPPORTED = [
  'use_dora',
  'use_qalora',
  'use_bdlora',
  'lora_bias',
  'modules_to_save',
  'layer_replication',
  'trainable_token_indices',
  'target_parameters',
  'alora_invocation_tokens',
  'arrow_config',
  'kasa_config',
]
/** These starts also change the base weights, so the adapter is wrong on the stock model. */
const REBASING = /^(pissa|olora|corda|astra|loftq|lora_ga)/i

const isSet = (value: Json | undefined): boolean =>
  typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value)

function checkOptions(config: JsonObject, file: string): void {
  const refuse = (option: string) => {
    throw new InputError(
      `${file} sets "${option}" to ${JSON.stringify(config[option])}, and only plain LoRA is supported. ` +
        'Merge the adapter with PEFT (merge_and_unload), and use the result as the model.',
    )
  }
  if (config.peft_type !== 'LORA') refuse('peft_type')
  if ((config.bias ?? 'none') !== 'none') refuse('bias')
  if (REBASING.test(String(config.init_lora_weights))) refuse('init_lora_weights')
  for (const option of UNSUPPORTED) if (isSet(config[option])) refuse(option)
}

/** A module's `r` or `lora_alpha`: the first pattern that matches the end of its name wins, as in PEFT. */
function optionFor(module: string, config: JsonObject, option: string, patterns: string, file: string): number {
  const matches = (pattern: string) => {
    try {
      return new RegExp(`^(.*\\.)?(${pattern})$`).test(module)
    } catch {
      throw new InputError(`${file}: "${pattern}" in "${patterns}" is not a regular expression.`)
    }
  }
  const table = config[patterns]
  const match = Object.entries(isObject(table) ? table : {}).find(([pattern]) => matches(pattern))
  const value = match ? match[1] : (config[option] ?? 8)
  if (typeof value === 'number' && value > 0 && Number.isFinite(value)) return value
  throw new InputError(`${file}: "${match ? patterns : option}" must give a number above 0.`)
}

function pairUp(tensors: Record<string, Tensor>, file: string): Map<string, { a: Tensor; b: Tensor }> {
  const pairs = new Map<string, { a: Tensor; b: Tensor }>()
  for (const [key, tensor] of Object.entries(tensors)) {
    const module = KEY.exec(key)?.[1]
    if (!module) throw new InputError(`${file} holds "${key}". Only LoRA matrices of linear layers are supported.`)
    if (!tensor.data.every(Number.isFinite)) throw new InputError(`${file}: "${key}" holds NaN or infinity.`)
    const [a, b] = ['A', 'B'].map((side) => tensors[`base_model.model.${module}.lora_${side}.weight`])
    if (!a || !b) throw new InputError(`${file} lacks lora_${a ? 'B' : 'A'} of ${module}. Save the adapter again.`)
    pairs.set(module, { a, b })
  }
  if (pairs.size === 0) throw new InputError(`${file} holds no tensors. Save the adapter again.`)
  return pairs
}

/** Pads to `rank` with zeros and multiplies by `factor`, so that all modules share one rank and one scale. */
function widen({ a, b }: { a: Tensor; b: Tensor }, rank: number, factor: number): { a: Tensor; b: Tensor } {
  const [[own, inputs], [outputs]] = [a.shape as [number, number], b.shape as [number]]
  if (own === rank && factor === 1) return { a, b }
  const [wideA, wideB] = [new Float32Array(rank * inputs), new Float32Array(outputs * rank)]
  wideA.set(a.data)
  b.data.forEach((value, i) => {
    wideB[Math.floor(i / own) * rank + (i % own)] = value * factor
  })
  return { a: { shape: [rank, inputs], data: wideA }, b: { shape: [outputs, rank], data: wideB } }
}

export async function readAdapter(folder: string): Promise<Adapter> {
  const [configFile, weightsFile] = [join(folder, CONFIG), join(folder, WEIGHTS)]
  if (!(await isFile(configFile))) throw new InputError(`${folder} is not a PEFT adapter: it has no ${CONFIG}.`)
  const config = await readJson(configFile)
  checkOptions(config, configFile)
  if (!(await isFile(weightsFile))) {
    const pickled = (await isFile(join(folder, 'adapter_model.bin'))) ? ', and adapter_model.bin is not read' : ''
    throw new InputError(`${folder} has no ${WEIGHTS}${pickled}. Save the adapter with safe_serialization=True.`)
  }
  const parts = [...pairUp(await readTensors(weightsFile), weightsFile)].map(([module, pair]) => {
    const rank = optionFor(module, config, 'r', 'rank_pattern', configFile)
    const alpha = optionFor(module, config, 'lora_alpha', 'alpha_pattern', configFile)
    const [a, b] = [pair.a.shape, pair.b.shape]
    if (a.length !== 2 || b.length !== 2 || a[0] !== rank || b[1] !== rank) {
      throw new InputError(
        `${weightsFile}: ${module} has shapes [${a}] and [${b}], but ${CONFIG} gives it rank ${rank}.`,
      )
    }
    return { module, pair, rank, alpha: config.use_rslora ? alpha * Math.sqrt(rank) : alpha }
  })
  const { rank, alpha } = parts.reduce((widest, part) => (part.rank > widest.rank ? part : widest))
  const modules = parts.map((part) => [part.module, widen(part.pair, rank, part.alpha / part.rank / (alpha / rank))])
  return { rank, alpha, modules: Object.fromEntries(modules) }
}

/** The shortest names with which PEFT selects exactly these modules. */
function targetModules(modules: string[], layers: number): string[] {
  const inLayer = (module: string) => /\.\d+\.(.+)$/.exec(module)?.[1]
  const targets = modules.map((module) => {
    const path = inLayer(module)
    if (!path || modules.filter((other) => inLayer(other) === path).length !== layers) return module
    // GPT-2 has a c_proj in both its attention and its MLP.
    return path.endsWith('.c_proj') ? path : path.split('.').at(-1)!
  })
  return [...new Set(targets)].sort()
}

/** GPT-2 stores its linear layers as [in, out]. */
export const storesTransposed = (config: JsonObject): boolean => config.model_type === 'gpt2'

export interface AdapterBase {
  name: string
  revision: string | undefined
  config: JsonObject
}

export async function writeAdapter(folder: string, adapter: Adapter, base: AdapterBase): Promise<void> {
  const tensors = Object.entries(adapter.modules).flatMap(([module, { a, b }]) => [
    [`base_model.model.${module}.lora_A.weight`, a],
    [`base_model.model.${module}.lora_B.weight`, b],
  ])
  await writeTensors(join(folder, WEIGHTS), Object.fromEntries(tensors))
  const layers = Number(base.config.num_hidden_layers ?? base.config.n_layer)
  const config = {
    peft_type: 'LORA',
    task_type: 'CAUSAL_LM',
    base_model_name_or_path: base.name,
    revision: base.revision ?? null,
    r: adapter.rank,
    lora_alpha: adapter.alpha,
    lora_dropout: 0,
    target_modules: targetModules(Object.keys(adapter.modules), layers),
    fan_in_fan_out: storesTransposed(base.config),
    bias: 'none',
    inference_mode: true,
  }
  await replaceText(join(folder, CONFIG), toJson(config))
}
