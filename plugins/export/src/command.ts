import { resolve } from 'node:path'
import { type Command, type CommandContext, InputError, withKernel } from '@rlvr/core'
import { chooseUsage, EXPORTERS, enginesFor, findOrigin, modelFlags, startEngine, usagesOf } from '@rlvr/inference'
import { checkBase } from '@rlvr/stored-config'
import { type Format, writeExport } from './export.js'
import { type Job, warn } from './job.js'

export const exportCommand: Command = {
  description: 'Write a trained model for use elsewhere, with its prompt, and check it',
  usage: '<run|adapter|model>',
  flags: {
    '--out <dir>': 'a new or empty folder',
    '--format <name>': 'peft, merged, gguf or onnx',
    '--precision <name>': 'of a gguf or onnx export',
    '--merged': 'the same as --format merged',
    ...modelFlags,
  },
  async run(ctx: CommandContext) {
    const { args, flags, host, plan } = ctx
    const { out, checkpoint, model, domain, precision, engine: given } = flags as Record<string, string | undefined>
    if (!out) throw new InputError('Name the folder to write with --out.')
    const found = findOrigin(args[0]!, checkpoint)
    const origin = model === undefined ? found : { ...found, base: { name: model } }
    const format = (flags.format ?? (flags.merged || origin.kind !== 'adapter' ? 'merged' : 'peft')) as Format
    const weights = origin.kind === 'adapter' ? origin.base : { name: origin.path }
    if (!weights) throw new InputError(`${origin.path} does not name its base model. Give it with --model.`)
    if (origin.note) warn(host, origin.note)
    const usages = await usagesOf(origin, ctx)
    let engines = enginesFor(origin, given, host)
    const job: Job = {
      origin,
      weights,
      usages,
      usage: chooseUsage(usages, domain, host),
      host,
      onModel: (loaded) =>
        checkBase(origin.run?.folder, loaded, model === undefined ? undefined : (text) => warn(host, text)),
      async withModel(name, work) {
        const entry = { use: '@rlvr/plugin-model-hf', id: 'model', options: { ...name, date: origin.date } }
        return withKernel(await plan({ plugins: [entry] }), host, work)
      },
      async withEngine(name, work) {
        const { kernel, engine } = await startEngine(
          { engines, model: { ...name, date: origin.date }, isExact: true },
          ctx,
        )
        engines = [engine]
        return work(kernel).finally(() => kernel.close())
      },
    }
    const exporting = await plan({ plugins: format === 'gguf' || format === 'onnx' ? [EXPORTERS[format]] : [] })
    const result = await withKernel(exporting, host, async (kernel) => {
      const exporter = await kernel.find('exporter')
      return writeExport(job, format, resolve(out), exporter && { exporter, precision })
    })
    const record = { adapter: origin.path, out: resolve(out), merged: format !== 'peft', model: result.model, format }
    host.print({ ...record, ...result.check, engine: engines[0] }, JSON.stringify(result.check, null, 2))
  },
}
