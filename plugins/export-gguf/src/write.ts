// Writes an export: the GGUF, its Modelfile, and the files with which rlvr can load it again.
import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { ExportedFile, ExportSource } from '@rlvr/core'
import { templateWith } from '@rlvr/inference'
import { replaceText } from '@rlvr/run'
import { COMPANIONS, GGUF, readCompanions, writeCompanions } from './companions.js'
import { architectureOf } from './families.js'
import { framesOf, withOpenings } from './frames.js'
import { goTemplate } from './go-template.js'
import { real, text, under, whole } from './header.js'
import { fitsModelfile, modelfileOf } from './modelfile.js'
import { PRECISIONS } from './precisions.js'
import type { Definition } from './splitting.js'
import { vocabularyOf } from './tokenizer.js'
import { rowsOf, weightsOf, writeGguf } from './weights.js'

/** A runtime sets memory aside for its whole context, so it gets what the prompt needs and this much for questions. */
const QUESTION_TOKENS = 8192

export function contextOf({ model, frame, maxTokens = 0 }: ExportSource): number {
  const needed = model.tokenizer.encode(frame?.start ?? '').length + maxTokens + QUESTION_TOKENS
  return Math.min(architectureOf(model.config).contextLength, 1024 * Math.ceil(needed / 1024))
}

export async function write(
  source: ExportSource,
  out: string,
  precision: string,
  signal?: AbortSignal,
): Promise<ExportedFile> {
  const { model, stop, maxTokens } = source
  const architecture = architectureOf(model.config)
  const companions = await readCompanions(source.folder)
  const { chat_template: own, bos_token: start } = companions['tokenizer_config.json'] as Record<string, string>
  const frames = framesOf(source)
  const definition = companions['tokenizer.json'] as unknown as Definition
  const { keys: vocabulary, addedStart, lead } = vocabularyOf(model, definition, frames.plain, start)
  // Left to itself, llama.cpp gives ChatML to a model with no template, and may switch a model's thinking off.
  const template = source.frame ? own : templateWith(frames.plain, own)

  const wanted = PRECISIONS[precision]!
  const keys = {
    ...under('general', {
      architecture: text(architecture.name),
      name: text(source.name),
      file_type: whole(wanted.fileType),
      quantization_version: whole(2),
      'sampling.temp': real(0),
      'sampling.penalty_repeat': real(1),
    }),
    ...under(architecture.name, { context_length: whole(architecture.contextLength), ...architecture.keys }),
    ...vocabulary,
    'tokenizer.chat_template': text(`${lead && `{{ '${lead}' }}`}${template}`),
  }
  await writeGguf(join(out, GGUF), keys, await weightsOf(model, architecture), wanted, signal)

  // Ollama adds the start token without a look at the prompt.
  const withoutStart = (opening: string): string =>
    opening.slice(opening.startsWith(addedStart) ? addedStart.length : 0)
  const forOllama = withOpenings(frames, (opening) => lead + withoutStart(opening))
  const settings = { stop: stop.filter(fitsModelfile), maxTokens, contextLength: contextOf(source) }
  await replaceText(join(out, 'Modelfile'), modelfileOf({ template: goTemplate(forOllama), ...settings }))
  await writeCompanions(join(out, COMPANIONS), {
    ...companions,
    'config.json': { ...companions['config.json'], vocab_size: rowsOf(model) },
    'generation_config.json': { ...companions['generation_config.json'], suppress_tokens: undefined },
  })
  return { path: GGUF, precision, bytes: (await stat(join(out, GGUF))).size }
}
