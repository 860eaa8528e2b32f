// README.md, the model card: what the model is, how to use it, and how well it does.
import { basename, dirname } from 'node:path'
import type { ExportedFile } from '@rlvr/core'
import type { ModelName } from '@rlvr/inference'
import type { Format, Job, Written } from '../job.js'
import { agreementRows, exactLines, sizeOf } from '../report.js'
import { fenced, markdownTable, plain, section } from './markdown.js'
import { recipeOf } from './recipe.js'
import { resultsOf } from './results.js'
import { exampleFor, promptTextOf } from './snippets.js'
import type { Licence } from './terms.js'

const FORMATS: Record<Format, { library: string; what: string }> = {
  peft: { library: 'peft', what: 'A LoRA adapter for PEFT' },
  merged: { library: 'transformers', what: 'A model for transformers' },
  gguf: { library: 'gguf', what: 'A GGUF model for llama.cpp and Ollama' },
  onnx: { library: 'transformers.js', what: 'An ONNX model for transformers.js' },
}

export interface CardParts extends Written {
  job: Job
  format: Format
  /** Absent unless it is on the Hub. */
  base: ModelName | undefined
  licence: Licence
  files: Pick<ExportedFile, 'path' | 'bytes'>[]
}

function licenceLine({ fields: { license, license_name }, files, hasCard }: Licence): string {
  const unstated = hasCard
    ? "not stated in the base model's card"
    : "not stated, as the base model's card was not available"
  const name = license ? plain(license_name ?? [license].flat().join(', ')) : unstated
  return `The base model's license: ${name}.${files.length > 0 ? ` Its terms are in ${files.join(' and ')}.` : ''}`
}

function introduction({ job: { origin }, format, base, licence }: CardParts): string[] {
  const from = base ? plain(base.name) + (base.revision ? ` at ${plain(base.revision)}` : '') : 'a local model'
  const step = /^step-0*(\d+)$/.exec(basename(dirname(origin.path)))?.[1]
  const part = step ? `step ${step}` : typeof origin.stage === 'string' && `the stage ${plain(origin.stage)}`
  const made = `${FORMATS[format].what}, made with rlvr from ${from}.${part ? ` These are the weights of ${part}.` : ''}`
  return [`# ${plain(origin.name)}`, made, licenceLine(licence)]
}

function promptOf({ job: { usage }, format, model, carried: { frame, stop, maxTokens } }: CardParts): string[] {
  if (!usage.prompt) return ['The training prompt is not known, so messages are sent to the model unchanged.']
  const how =
    frame && format !== 'peft'
      ? 'The chat template adds it to a bare user message. A conversation with a system message of its own is left as it is.'
      : 'Your program must add it, as `rlvr chat` and `rlvr serve` do.'
  const stops =
    stop.length > 0 ? ` It also ends at ${stop.map((text) => plain(JSON.stringify(text))).join(' or ')}.` : ''
  return [
    `The model was trained with this prompt. ${how}`,
    fenced('text', promptTextOf(model.tokenizer, usage, '{question}')),
    `The completion continues from there, greedily${maxTokens ? `, for up to ${Number(maxTokens)} tokens` : ''}.${stops}`,
  ]
}

function domainsOf({ usage, usages }: Job): string | false {
  if (usage.domain !== undefined) return `This is the prompt of the domain ${plain(usage.domain)}.`
  const others = usages
    .flatMap(({ domain }) => domain ?? [])
    .map(plain)
    .join(', ')
  return others !== '' && `These domains have their own prompts in rlvr.json, which \`--domain\` chooses: ${others}.`
}

const AGREEMENT =
  'Each file answered a few questions greedily, as did the trained model. "Changed" counts completions that first depart from ' +
  "the trained model's at a token that is not a near tie. The gap is the mean distance from its logprobs, in nats."

export async function cardOf(parts: CardParts): Promise<string> {
  const { job, format, base, licence, files, check, model, snippet } = parts
  const { stringify } = await import('yaml')
  const matter = {
    ...licence.fields,
    base_model: base?.name,
    library_name: FORMATS[format].library,
    pipeline_tag: 'text-generation',
    tags: ['rlvr'],
  }
  const isUnnamed = format === 'peft' && !base
  const paragraphs = [
    `---\n${stringify(matter)}---`,
    ...introduction(parts),
    ...section(
      'Use',
      isUnnamed &&
        "On another machine, first put the base model's folder in `base_model_name_or_path` of adapter_config.json.",
      snippet(exampleFor(job.usage)).trim(),
      'With rlvr, `rlvr chat .` talks to it and `rlvr serve .` serves it.',
    ),
    ...section('Prompt', ...promptOf(parts), domainsOf(job)),
    ...section('Held-out results', ...(await resultsOf(job.origin, model))),
    ...section('Recipe', ...(job.origin.run ? recipeOf(job.origin.run.config) : [])),
    ...section(
      'Check',
      ...('files' in check ? [markdownTable(agreementRows(check, 'rlvr')), AGREEMENT] : exactLines(check, 'rlvr')),
    ),
    ...section('Files', markdownTable([['File', 'Size'], ...files.map(({ path, bytes }) => [path, sizeOf(bytes)])])),
  ]
  return `${paragraphs.join('\n\n')}\n`
}
