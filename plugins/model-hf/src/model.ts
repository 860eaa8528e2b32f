import { readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { InputError, type Model, type StoredTensor } from '@rlvr/core'
import { readAdapter, writeAdapter } from './adapter.js'
import { writeMerged } from './merge.js'
import { readTensors, writeTensors } from './safetensors.js'
import { findJson, folderSource, isFolder, type Source } from './source.js'
import { loadTokenizer } from './tokenizer.js'
import { locateWeights } from './weights.js'

export interface OpenOptions {
  revision?: string | undefined
  /** Where a relative folder starts from. */
  base?: string
}

async function findSource(name: string, options: OpenOptions): Promise<Source> {
  const folder = resolve(options.base ?? '', name)
  if (await isFolder(folder)) return folderSource(folder)
  const cache = process.env.HF_HUB_CACHE ?? join(process.env.HF_HOME ?? join(homedir(), '.cache/huggingface'), 'hub')
  const repo = join(cache, `models--${name.replace('/', '--')}`)
  const commit = await readFile(join(repo, 'refs', options.revision ?? 'main'), 'utf8').catch(() => undefined)
  if (!commit) throw new InputError(`"${name}" is neither a folder nor in the Hugging Face cache.`)
  return { ...folderSource(join(repo, 'snapshots', commit.trim())), name }
}

/** Opens a model by its Hugging Face name or its folder. The weights are fetched on first use. */
export async function openModel(name: string, options: OpenOptions = {}): Promise<Model> {
  const source = await findSource(name, options)
  const config = await findJson(source, 'config.json')
  if (!config) throw new InputError(`${source.name} has no config.json.`)
  let located: Promise<Record<string, StoredTensor>> | undefined
  const weights = () => {
    located ??= locateWeights(source)
    return located
  }
  return {
    name: source.name,
    config,
    tokenizer: await loadTokenizer(source, config),
    weights,
    readAdapter,
    writeAdapter: (folder, adapter) =>
      writeAdapter(folder, adapter, { name: source.name, revision: options.revision, config }),
    readTensors,
    writeTensors,
    writeMerged: async (folder, adapter) => writeMerged(folder, adapter, { source, config, weights: await weights() }),
  }
}
