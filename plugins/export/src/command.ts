import { type Command, type Entry, InputError, type Model } from '@rlvr/core'
import { findOrigin } from '@rlvr/inference'
import { checkBase } from '@rlvr/stored-config'
import { copyModel, type ExportResult, exportModel } from './export.js'

const DEFAULT_ENGINE = '@rlvr/plugin-engine-onnx'

/** A run folder is data, so only a built-in engine is loaded on its word. */
function chooseEngine(given: string | undefined, own = DEFAULT_ENGINE): string {
  if (given !== undefined) return ['onnx', 'torch'].includes(given) ? `@rlvr/plugin-engine-${given}` : given
  return /^@rlvr\/plugin-engine-\w+$/.test(own) ? own : DEFAULT_ENGINE
}

export const exportCommand: Command = {
  description: "Write a run's adapter, or a merged model, and check it by loading it again",
  usage: '<run|adapter>',
  flags: {
    '--out <dir>': 'a new or empty folder',
    '--merged': 'write a whole model, with the adapter folded into fp32 weights',
    '--checkpoint <which>': "best or a step, in place of the run's final adapter",
    '--model <name|dir>': 'the base model, if it is not where the adapter says',
    '--engine <name|package>': "onnx, torch or your own, to check the export. By default the run's, if it is built in",
  },
  async run({ args, flags, host, plan }) {
    const { out, checkpoint, model, engine: given } = flags as Record<string, string | undefined>
    if (!out) throw new InputError('Name the folder to write with --out.')
    const found = findOrigin(args[0]!, checkpoint)
    const isWhole = found.kind === 'model'
    const own = found.run?.config.stages.at(-1)?.plugins.find(({ id }) => id === 'engine')?.plugin
    const origin = {
      ...found,
      adapter: found.path,
      isWhole,
      engine: own,
      ...(isWhole && { base: { name: found.path } }),
    }
    const base = model === undefined ? origin.base : { name: model }
    if (!base) throw new InputError(`${origin.adapter} does not name its base model. Give it with --model.`)
    const warn = (text: string): void => host.reporter.message({ level: 'warn', from: 'export', text })
    if (origin.note) warn(origin.note)
    const engine = chooseEngine(given, origin.engine)
    if (given === undefined && origin.engine && origin.engine !== engine) {
      warn(
        `The run used ${origin.engine}, but ${engine} checks the export. To use the run's own, name it with --engine.`,
      )
    }

    // The run's own config is not replayed, so an export needs neither its data nor its plugins.
    const plugins: Entry[] = [
      { use: '@rlvr/plugin-model-hf', id: 'model', options: { ...base } },
      // The check needs fp32, and is too small to need a GPU.
      { use: engine, id: 'engine', options: engine === '@rlvr/plugin-engine-torch' ? { device: 'cpu' } : {} },
    ]
    if (origin.isWhole) {
      const copy = await copyModel(await plan({ plugins }), origin.adapter, out, host)
      const text = `Wrote the trained model to ${copy.out}\n  from ${copy.model}, and loaded it again with ${engine}.`
      return host.print({ ...copy, engine }, text)
    }
    const onModel = (loaded: Model) => checkBase(origin.run?.folder, loaded, model === undefined ? undefined : warn)
    const request = { adapter: origin.adapter, out, merged: flags.merged === true, onModel }
    const result = await exportModel(await plan({ plugins }), request, host)
    host.print({ ...result, engine }, describe(result, engine))
  },
}

const describe = ({ merged, out, adapter, model, tokens, error, effect }: ExportResult, engine: string): string =>
  [
    `Wrote ${merged ? 'a merged model' : 'a PEFT adapter'} to ${out}`,
    `  from ${adapter}, on ${model}`,
    `  Loaded again with ${engine}, its logprobs on ${tokens} tokens differ by at most ${error.toPrecision(2)}.`,
    `  The adapter moves them from the base model's by up to ${effect.toPrecision(2)}.`,
  ].join('\n')
