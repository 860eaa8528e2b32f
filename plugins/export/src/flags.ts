// From the command's flags to a job.
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { type CommandContext, InputError, suggest, withKernel } from '@rlvr/core'
import { expandHome } from '@rlvr/hub'
import { enginesFor, type ModelName, type Origin, startEngine, usagesOf } from '@rlvr/inference'
import { checkBase } from '@rlvr/stored-config'
import { usagesFor } from './export.js'
import { FORMATS, type Format, type Job, warn } from './job.js'

export type Flags = Partial<
  Record<'out' | 'format' | 'precision' | 'push' | 'checkpoint' | 'domain' | 'model' | 'engine', string> &
    Record<'merged' | 'public' | 'overwrite', boolean>
>

export function formatOf({ kind, path }: Origin, flags: Flags): Format {
  const given = flags.format ?? (flags.merged || kind !== 'adapter' ? 'merged' : 'peft')
  const format = FORMATS.find((one) => one === given)
  if (!format)
    throw new InputError(
      `There is no format "${given}".${suggest(given, FORMATS)} --format can be: ${FORMATS.join(', ')}.`,
    )
  if (flags.merged && format !== 'merged') throw new InputError(`Give either --merged or --format ${format}.`)
  if (kind === 'gguf' || kind === 'onnx')
    throw new InputError(`${path} is a finished ${kind} export, which can only be pushed. For another, export its run.`)
  if (format === 'peft' && kind !== 'adapter')
    throw new InputError(`${path} is a whole model, so it has no adapter. Use --format merged, gguf or onnx.`)
  if (flags.precision !== undefined && (format === 'peft' || format === 'merged'))
    throw new InputError(`--precision is for --format gguf and onnx. A ${format} export is always fp32.`)
  return format
}

/** The run's own config is not replayed, so an export needs neither its data nor its plugins. */
export async function jobOf(found: Origin, ctx: CommandContext): Promise<Job & { engines: string[] }> {
  const { host, plan } = ctx
  const { model, domain, engine }: Flags = ctx.flags
  const name = model !== undefined && existsSync(expandHome(model)) ? resolve(expandHome(model)) : model
  const origin = name === undefined ? found : { ...found, base: { name } }
  const { date, run, note } = origin
  const weights = origin.kind === 'adapter' ? origin.base : { name: origin.path }
  if (!weights) throw new InputError(`${origin.path} does not name its base model. Give it with --model.`)
  if (note) warn(host, note)
  const engines = enginesFor(origin, engine, host)
  /** `--set model.*` is meant for the weights that are exported, and not for a draft or a control. */
  function plannerOf(model: ModelName): CommandContext['plan'] {
    const own = { id: 'model', options: { name: model.name, revision: model.revision ?? null } }
    return (target) => plan(target, model === weights ? [] : [own])
  }
  return {
    origin,
    weights,
    ...usagesFor(await usagesOf(origin, ctx), domain, host),
    engines,
    host,
    onModel: (loaded) => checkBase(run?.folder, loaded, name === undefined ? undefined : (text) => warn(host, text)),
    async withModel(model, work) {
      // The engine is never started. It is there for `--set engine.*`.
      const plugins = [
        { use: '@rlvr/plugin-model-hf', id: 'model', options: { ...model, date } },
        { use: engines[0]!, id: 'engine' },
      ]
      return withKernel(await plannerOf(model)({ plugins }), host, work)
    },
    async withEngine(model, work) {
      const request = { engines, model: { ...model, date }, isExact: true }
      const { kernel, engine } = await startEngine(request, { host, plan: plannerOf(model) })
      // Those before it lack the model's family.
      engines.splice(0, engines.indexOf(engine))
      return work(kernel).finally(() => kernel.close())
    },
  }
}
