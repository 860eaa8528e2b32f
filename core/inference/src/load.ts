// Brings up a trained model with no more than it needs: its weights, its prompt and its extractor.
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Entry, type Extractor, InputError, messageOf, withKernel } from '@rlvr/core'
import type { Usage } from '@rlvr/run'
import { checkBase } from '@rlvr/stored-config'
import { EXPORTERS, enginesFor, startEngine } from './engines.js'
import { LoadedModel } from './model.js'
import { findOrigin, type ModelName, type Origin } from './origin.js'
import { type Setting, warn } from './setting.js'
import { streamOf } from './tokens.js'
import { chooseUsage, extractorOf, usagesOf } from './usage.js'

export interface LoadOptions {
  /** Of a run: `best`, a step or a stage, in place of its final weights. `base` is the model before training. */
  checkpoint?: string | undefined
  /** The base model, if it is not where the adapter says. */
  model?: string | undefined
  /** Whose prompt to use, where a run's domains had their own. */
  domain?: string | undefined
  /** `onnx`, `torch` or a package. */
  engine?: string | undefined
  /** Reads the answers, in place of the run's. An export holds no extractor of your own. */
  extractor?: Extractor | undefined
}

function baseOf({ base, path }: Origin, given: string | undefined): ModelName {
  if (given !== undefined) return { name: given }
  if (base) return base
  throw new InputError(`${path} does not name its base model. Give it with --model.`)
}

/** No engine reads these formats, so their weights are unpacked, until an engine has loaded them. */
async function unpack(kind: keyof typeof EXPORTERS, folder: string, into: string, { plan, host }: Setting) {
  const exporting = await plan({ plugins: [EXPORTERS[kind]], withoutFlags: true })
  await withKernel(exporting, host, async (kernel) => (await kernel.get('exporter')).restore(folder, into))
}

/** An extractor of the user's own is loaded as `rlvr eval` would load it, under the rules for a run folder. */
async function ownExtractor({ run }: Origin, { extractor }: Usage, { plan, host }: Setting): Promise<Extractor | null> {
  try {
    if (!run) throw new Error('it is not built in')
    return await withKernel(await plan({ run: run.folder, asTrained: true }), host, (kernel) => kernel.get('extractor'))
  } catch (error) {
    warn(
      host,
      `Every answer will be null, since the extractor ${extractor?.plugin} is not available: ${messageOf(error)}`,
    )
    return null
  }
}

/** `plugins` join the plan, as a reporter may. */
export async function loadModel(
  target: string,
  options: LoadOptions,
  setting: Setting,
  plugins: Entry[] = [],
): Promise<LoadedModel> {
  const { host } = setting
  const isBase = options.checkpoint === 'base'
  const found = findOrigin(target, isBase ? undefined : options.checkpoint)
  const needsBase = isBase || found.kind === 'adapter'
  const origin = needsBase ? { ...found, base: baseOf(found, options.model) } : found
  const { kind, path, date, run } = origin
  if (origin.note && !isBase) warn(host, origin.note)
  const usage = chooseUsage(await usagesOf(origin, setting), options.domain, host)
  const builtIn = extractorOf(usage)

  const closing: (() => Promise<void>)[] = []
  async function close(): Promise<void> {
    for (const undo of closing.splice(0)) await undo()
  }
  try {
    let weights = needsBase ? origin.base! : { name: path }
    if (!needsBase && (kind === 'gguf' || kind === 'onnx')) {
      const name = await mkdtemp(join(tmpdir(), 'rlvr-model-'))
      closing.push(() => rm(name, { recursive: true, force: true }))
      await unpack(kind, path, name, setting)
      weights = { name }
    }
    const engines = enginesFor(origin, options.engine, host)
    const request = { engines, model: { ...weights, date }, plugins: [builtIn ?? [], plugins] }
    const { kernel } = await startEngine(request, setting)
    // The engine holds the weights now.
    await close()
    closing.push(() => kernel.close())
    const [model, sampler] = [await kernel.get('model'), await kernel.get('sampler')]
    if (needsBase)
      await checkBase(run?.folder, model, options.model === undefined ? undefined : (text) => warn(host, text))
    if (needsBase && !isBase) await (await kernel.get('learner')).setAdapter(await model.readAdapter(path))
    await sampler.sync(0)
    const extractor =
      options.extractor ??
      (usage.extractor && (builtIn ? await kernel.get('extractor') : await ownExtractor(origin, usage, setting)))
    const { tokenizer } = model
    const { contextLength } = sampler
    return new LoadedModel({
      name: origin.name,
      tokenizer,
      contextLength,
      usage,
      tokens: streamOf(sampler),
      extractor,
      close,
    })
  } catch (error) {
    await close()
    throw error
  }
}
