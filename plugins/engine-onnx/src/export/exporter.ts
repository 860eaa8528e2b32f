// The ONNX format of `rlvr export`: a folder that transformers.js loads.
import { existsSync } from 'node:fs'
import { mkdir, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { type ExportedFile, type Exporter, type ExportSource, InputError, type Runtime, sum } from '@rlvr/core'
import { usableCores } from '@rlvr/core/engines'
import { type LazyTensor, writeTensors } from '@rlvr/safetensors'
import { WorkerClient } from '../client.js'
import { architectureOf } from '../families/index.js'
import { cacheOf } from './cache.js'
import { decoderOf } from './decoder.js'
import { changesFor, copyCompanions, damaged, type Layout, readSettings } from './folder.js'
import { makePortable } from './portable.js'
import { restored } from './q8.js'
import { locateStored } from './read-file.js'
import { PRECISIONS, storeOf } from './store.js'
import { usageOf } from './usage.js'
import { type WriteOptions, writeOnnx } from './write-file.js'

/** Seconds that loading a file, or one completion, may take. */
const TIMEOUT = 1800

async function write(source: ExportSource, out: string, precisions: string[], options: WriteOptions) {
  const { model } = source
  const arch = architectureOf(source.name, model.config)
  const files: ExportedFile[] = []
  const layout: Layout = { vocabulary: 0, precisions, dataFiles: {} }
  for (const precision of precisions) {
    const { path } = PRECISIONS[precision]!
    const [file, store] = [join(out, path), storeOf(arch, await model.weights(), model.tokenizer.size, precision)]
    const outputs = decoderOf(arch, store, model.tokenizer.stopIds)
    makePortable(Object.values(outputs))
    await mkdir(dirname(file), { recursive: true })
    const data = await writeOnnx(file, outputs, options)
    const sizes = await Promise.all([file, ...data].map(async (one) => (await stat(one)).size))
    files.push({ path, precision, bytes: sum(sizes) })
    layout.vocabulary = store.vocabulary
    layout.dataFiles[basename(path)] = data.length
  }
  await copyCompanions(source.folder, out, changesFor(source, layout))
  return files
}

async function restore(folder: string, into: string, file?: ExportedFile): Promise<void> {
  const paths = Object.values(PRECISIONS).map(({ path }) => path)
  const path = file?.path ?? paths.find((one) => existsSync(join(folder, one))) ?? paths[0]!
  const all = locateStored(folder, path)
  const tensors = new Map<string, LazyTensor>()
  for (const tensor of all.values()) {
    const { name, type, shape, load } = tensor
    const weight = type === 'int8' && restored(tensor, all)
    if (weight === undefined)
      throw damaged(join(folder, path), `"${name}" is not a matrix with a scale for each output`)
    if (weight) tensors.set(weight.name, weight)
    // The graph's own constants have no dot in their names.
    else if (/\.(?!scales$)\w+$/.test(name)) tensors.set(name, { shape, data: load as () => Promise<Float32Array> })
  }
  if (tensors.size === 0) throw damaged(join(folder, path), 'it holds no weights')
  await mkdir(into, { recursive: true })
  await copyCompanions(folder, into)
  await writeTensors(join(into, 'model.safetensors'), Object.fromEntries(tensors))
}

/** In a process of its own, so that closing gives all its memory back and Ctrl-C need not wait for it. */
async function run(folder: string, { path }: ExportedFile, signal?: AbortSignal): Promise<Runtime> {
  const arch = architectureOf(folder, await readSettings(folder, 'config.json'))
  const stopIds = [(await readSettings(folder, 'generation_config.json')).eos_token_id].flat() as number[]
  const setup = { cache: cacheOf(arch), contextLength: arch.contextLength, stopIds, threads: usableCores() }
  signal?.throwIfAborted()
  const worker = new WorkerClient(TIMEOUT)
  function close(): Promise<void> {
    signal?.removeEventListener('abort', close)
    return worker.close()
  }
  async function fail(error: unknown): Promise<never> {
    await close()
    throw signal?.aborted ? signal.reason : error
  }
  signal?.addEventListener('abort', close)
  await worker.call('openExport', [{ ...setup, file: join(folder, path) }]).catch(fail)
  return { name: 'ONNX Runtime', complete: (...args) => worker.call('completeExport', args).catch(fail), close }
}

export const createExporter = (options: WriteOptions = {}): Exporter => ({
  accept({ name, config }, precision) {
    const known = Object.keys(PRECISIONS)
    if (precision !== undefined && !known.includes(precision))
      throw new InputError(
        `ONNX has no --precision "${precision}". Choose ${known.join(' or ')}, or leave it out for both.`,
      )
    architectureOf(name, config, 'an ONNX export cannot hold')
    return precision === undefined ? known : [precision]
  },
  write: (source, out, precisions) => write(source, out, precisions, options),
  restore,
  run: (folder, file) => run(folder, file, options.signal),
  usage: usageOf,
})
