import { resolve } from 'node:path'
import { InputError, type Model, type StoredTensor } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { expandHome, type ModelOptions, openModelRepo } from '@rlvr/hub'
import { readTensors, writeTensors } from '@rlvr/safetensors'
import { readAdapter, writeAdapter } from './adapter.js'
import { writeCompanions } from './companions.js'
import { writeMerged } from './merge.js'
import { folderSource, isFile, isFolder, type JsonObject, readJson, type Source } from './source.js'
import { createTokenizer } from './tokenizer.js'
import { readTokenizerFiles } from './tokenizer-files.js'
import { locateWeights } from './weights.js'

export interface OpenOptions extends ModelOptions {
  /** Where a relative folder starts from. The default is the working folder. */
  base?: string
  /** The day that the chat template takes for today, as YYYY-MM-DD. */
  date?: string
}

/** Fixed, so that a prompt is the same on any day. Llama's templates use this one where they have no clock. */
export const DEFAULT_DATE = '2024-07-26'

async function findSource(name: string, options: OpenOptions): Promise<Source> {
  const { base = '', revision } = options
  const folder = resolve(base, expandHome(name))
  if (await isFolder(folder)) {
    if (revision) throw new InputError(`"revision" is for hub models, and ${folder} is a folder. Remove the option.`)
    return folderSource(folder)
  }
  if (await isFile(folder)) {
    throw new InputError(`${folder} is a file. Give the folder that holds the model's config.json and safetensors.`)
  }
  const repo = await openModelRepo(name, options)
  if (repo) return repo
  throw new InputError(`There is no folder ${folder}, and "${name}" is not a Hugging Face name such as "org/model".`)
}

async function readConfig(source: Source): Promise<JsonObject> {
  const file = await source.find('config.json')
  if (!file) {
    throw new InputError(
      (await source.has('adapter_config.json'))
        ? `${source.name} is an adapter. Name its base model, or merge the two with \`rlvr export --merged\`.`
        : `${source.name} has no config.json. Give a folder that holds a model in transformers' format.`,
    )
  }
  const config = await readJson(file)
  if (isObject(config.quantization_config)) {
    const method = config.quantization_config.quant_method ?? 'quantization_config'
    throw new InputError(`${source.name} is quantized (${method}). Use the same model in fp32, fp16 or bf16.`)
  }
  return config
}

/** Opens a model by its Hugging Face name or its folder. The weights are fetched on first use. */
export async function openModel(name: string, options: OpenOptions = {}): Promise<Model> {
  const source = await findSource(name, options)
  const config = await readConfig(source)
  const { date = DEFAULT_DATE } = options
  const tokenizer = await createTokenizer(source.name, await readTokenizerFiles(source, config), config, date)
  let located: Promise<Record<string, StoredTensor>> | undefined
  function weights(): Promise<Record<string, StoredTensor>> {
    located ??= locateWeights(source).catch((error) => {
      located = undefined
      throw error
    })
    return located
  }
  const base = { name: source.name, revision: options.revision, config }
  return {
    name: source.name,
    config,
    tokenizer,
    weights,
    readTensors,
    writeTensors,
    readAdapter,
    writeAdapter: (folder, adapter) => writeAdapter(folder, adapter, base),
    async writeMerged(folder, adapter) {
      const files = await readTokenizerFiles(source, config)
      await writeMerged(folder, adapter, { source, config, weights: await weights(), tokenizer, files })
    },
    async writeCompanions(folder) {
      await writeCompanions(folder, { config, tokenizer, files: await readTokenizerFiles(source, config) })
    },
  }
}
