// Finds a model's safetensors, whole or in shards.

import { InputError, type StoredTensor } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { isBuffer, locateTensors } from '@rlvr/safetensors'
import { readJson, type Source } from './source.js'

const WEIGHTS = 'model.safetensors'
const INDEX = `${WEIGHTS}.index.json`

export async function locateWeights(source: Source): Promise<Record<string, StoredTensor>> {
  const found = await source.find(WEIGHTS, INDEX)
  if (!found) throw await noWeights(source)
  if (found.endsWith(WEIGHTS)) return locateTensors(found)
  const index = await readJson(found)
  if (!isObject(index.weight_map)) throw new InputError(`${INDEX} of ${source.name} has no "weight_map".`)

  const shards = new Map<unknown, Record<string, StoredTensor>>()
  const weights: [string, StoredTensor][] = []
  for (const shard of new Set(Object.values(index.weight_map))) {
    if (typeof shard !== 'string' || !/^[^/\\]+\.safetensors$/.test(shard)) {
      throw new InputError(
        `${INDEX} of ${source.name} lists ${JSON.stringify(shard)}, which is not a safetensors file beside it.`,
      )
    }
    const path = await source.find(shard)
    if (!path)
      throw new InputError(`${source.name} lacks the shard ${shard}, which ${INDEX} lists. Fetch the model again.`)
    shards.set(shard, await locateTensors(path))
  }
  for (const [name, shard] of Object.entries(index.weight_map)) {
    const tensor = shards.get(shard)![name]
    if (tensor) weights.push([name, tensor])
    else if (!isBuffer(name))
      throw new InputError(`The shard ${shard} of ${source.name} lacks "${name}". Fetch the model again.`)
  }
  return Object.fromEntries(weights)
}

async function noWeights(source: Source): Promise<InputError> {
  for (const file of ['pytorch_model.bin', 'pytorch_model.bin.index.json']) {
    if (await source.has(file)) {
      return new InputError(
        `${source.name} has only ${file}, and pickled weights are not read, because they can run code. ` +
          'Load the model with transformers, call save_pretrained(FOLDER), and use that folder.',
      )
    }
  }
  return new InputError(`${source.name} has neither ${WEIGHTS} nor ${INDEX}. Use a model with safetensors weights.`)
}
