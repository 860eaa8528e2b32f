import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { type Command, type CommandContext, InputError, withKernel } from '@rlvr/core'
import { type ModelUpload, openModelUpload, type UploadOptions } from '@rlvr/hub'
import { EXPORTERS, type ExportManifest, findOrigin, modelFlags, type Origin } from '@rlvr/inference'
import { table } from '@rlvr/run'
import { writeExport } from './export.js'
import { type Flags, formatOf, jobOf } from './flags.js'
import { type Format, say } from './job.js'
import { push } from './push.js'
import { agreementRows, exactLines } from './report.js'

const NAMES: Record<Format, string> = {
  peft: 'a PEFT adapter',
  merged: 'a merged model',
  gguf: 'a GGUF model',
  onnx: 'an ONNX model',
}

/** Any of these asks for a new export, where the argument is a finished one. */
const SHAPING = ['out', 'format', 'merged', 'precision', 'domain', 'model', 'engine']

interface Outcome {
  manifest: ExportManifest
  record: object
  lines: string[]
}

async function exportTo(out: string, origin: Origin, format: Format, ctx: CommandContext): Promise<Outcome> {
  const { precision, out: isKept }: Flags = ctx.flags
  const job = await jobOf(origin, ctx)
  const plugins = format === 'gguf' || format === 'onnx' ? [EXPORTERS[format]] : []
  const { manifest, model, check } = await withKernel(
    await ctx.plan({ plugins, withoutFlags: true }),
    ctx.host,
    async (kernel) => {
      const exporter = await kernel.find('exporter')
      return writeExport(job, format, out, exporter && { exporter, precision })
    },
  )
  const [engine, isAdapter] = [job.engines[0]!, origin.kind === 'adapter']
  const source = { ...(isAdapter && { adapter: origin.path }), model }
  return {
    manifest,
    record: { ...source, ...(isKept && { out }), format, merged: format !== 'peft', ...check, engine },
    lines: [
      `Wrote ${NAMES[format]}${isKept ? ` to ${out}` : ''}`,
      `  from ${origin.path}${isAdapter ? `, on ${model}` : ''}`,
      ...('files' in check
        ? table(agreementRows(check, 'rlvr'))
        : exactLines(check, engine).map((line) => `  ${line}`)),
    ],
  }
}

/** Without `--out` the export is made in a temporary folder, which stays only if the upload fails. */
async function exportAndPush(origin: Origin, ctx: CommandContext, name: string): Promise<Omit<Outcome, 'manifest'>> {
  const flags: Flags = ctx.flags
  const isFinished = origin.manifest && SHAPING.every((flag) => ctx.flags[flag] === undefined)
  const format = isFinished ? undefined : formatOf(origin, flags)
  const options: UploadOptions = { isPublic: flags.public, overwrite: flags.overwrite, signal: ctx.host.signal }
  const upload: ModelUpload = await openModelUpload(name, options)

  const temporary = format && !flags.out ? await mkdtemp(join(tmpdir(), 'rlvr-export-')) : undefined
  const discard = async (): Promise<void> => (temporary ? rm(temporary, { recursive: true }) : undefined)
  const folder = temporary ?? resolve(flags.out ?? origin.path)
  const { manifest, record, lines } = format
    ? await exportTo(folder, origin, format, ctx).catch((error: unknown) => discard().then(() => Promise.reject(error)))
    : { manifest: origin.manifest!, record: { out: folder, format: origin.manifest!.kind }, lines: [] }
  say(ctx.host, `Uploading to ${upload.url}`)
  const pushed = await push(folder, manifest, upload, options)
  await discard()
  const said = `Pushed to ${pushed.url}, which is ${pushed.public ? 'public' : 'private'}.`
  return { record: { ...record, pushed }, lines: [...lines, said] }
}

export const exportCommand: Command = {
  description: 'Write a trained model for use elsewhere, with its prompt and a model card, and check it',
  usage: '<run|adapter|model>',
  flags: {
    '--out <dir>': 'a new or empty folder',
    '--format <name>': 'peft, merged, gguf or onnx. By default peft, or merged where there is no adapter',
    '--precision <name>': 'of the weights in a gguf or onnx export',
    '--merged': 'the same as --format merged',
    ...modelFlags,
    '--push <owner/name>': 'upload it to a private repository on the Hugging Face Hub',
    '--public': 'with --push: make the repository public, or allow one that is',
    '--overwrite': "with --push: replace all of the repository's files",
  },
  async run(ctx) {
    const flags: Flags = ctx.flags
    const { out, push: name, checkpoint } = flags
    if (name === undefined && (flags.public || flags.overwrite))
      throw new InputError('--public and --overwrite are for an upload. Add --push OWNER/NAME.')
    if (name === undefined && !out) throw new InputError('Name the folder to write with --out.')
    const origin = findOrigin(ctx.args[0]!, checkpoint)
    const { record, lines } = await (name === undefined
      ? exportTo(resolve(out!), origin, formatOf(origin, flags), ctx)
      : exportAndPush(origin, ctx, name))
    ctx.host.print({ ...record }, lines.join('\n'))
  },
}
