// The formats that an exporter makes from a merged model. They may round, so their check is statistical.
import { join } from 'node:path'
import { type ExportedFile, type Exporter, type ExportSource, InputError } from '@rlvr/core'
import { agreementOf, bitsOf, faultOf, TOLERANCE } from './agreement.js'
import { compare, runFile } from './compare.js'
import { warnIfUntrained } from './exact.js'
import { adapterOf, type ConvertedCheck, type Job, say, type Written, warn } from './job.js'
import { addPrompt, carriedBy, checkTemplate } from './prompt.js'
import { questionsFor } from './questions.js'

export interface Conversion {
  exporter: Exporter
  precision: string | undefined
}

function refusal({ path, precision }: ExportedFile, runtime: string | undefined, fault: string): Error {
  const fix = bitsOf(precision) < 16 ? 'Choose a --precision with more bits, or use' : 'Use'
  const how = runtime ? `In ${runtime}` : 'Read back'
  return new Error(`${how}, ${path} (${precision}) ${fault}, so the export was not kept. ${fix} --format merged.`)
}

export async function writeConverted(
  job: Job,
  { exporter, precision }: Conversion,
  draft: string,
  spare: string,
): Promise<Written> {
  const { host, usage } = job
  const folder = join(spare, 'merged')
  const { model, precisions } = await job.withModel(job.weights, async (kernel) => {
    const model = await kernel.get('model')
    const precisions = exporter.accept(model, precision)
    say(host, 'Merging the weights.')
    await model.writeMerged(folder, await adapterOf(job, model))
    return { model, precisions }
  })
  host.signal.throwIfAborted()
  const carried = carriedBy(job, model.tokenizer)
  await addPrompt(folder, carried)

  return job.withModel({ name: folder }, async (kernel) => {
    const source: ExportSource = { folder, model: await kernel.get('model'), name: job.origin.name, ...carried }
    const questions = await questionsFor(job, source.model)
    if (questions.length === 0)
      throw new InputError("The training prompt fills the model's context, so no question can be asked of the export.")
    const texts = questions.map(({ text }) => text)
    if (source.frame) await checkTemplate(folder, source.model.tokenizer, usage, texts)
    say(host, `Writing them as ${precisions.join(' and ')}.`)
    const files = await exporter.write(source, draft, precisions)

    say(host, `Comparing the result with the trained model on ${questions.length} questions.`)
    const comparison = { job, source, questions }
    const runs = []
    for (const file of files) {
      host.signal.throwIfAborted()
      runs.push(await runFile(comparison, exporter, { folder: draft, spare, file }))
    }
    const { trials, control } = await compare(
      comparison,
      runs.map(({ paths }) => paths),
    )
    const check: ConvertedCheck = { files: [], control: control && agreementOf(control) }
    for (const [at, file] of files.entries()) {
      const [{ runtime }, fault] = [runs[at]!, faultOf(trials[at]!, file.precision)]
      if (fault) throw refusal(file, runtime, fault)
      check.files.push({ ...file, runtime, ...agreementOf(trials[at]!) })
    }
    warnIfUntrained(job, check.control?.gap)
    for (const { path, precision, gap, change = 0 } of check.files) {
      if (change <= TOLERANCE || change >= gap) continue
      const figures = `by ${gap.toPrecision(2)}, and training only by ${change.toPrecision(2)}`
      warn(host, `Rounding ${path} to ${precision} moves the logprobs ${figures}. Train longer, or keep more bits.`)
    }
    return { model, carried, check, snippet: (question: string) => exporter.usage(source, files, question) }
  })
}
