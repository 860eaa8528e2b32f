// Tiny merged models with a trained prompt, and their GGUF exports, without the command around them.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gguf } from '@huggingface/gguf'
import type { ExportSource, Tensor, Tokenizer } from '@rlvr/core'
import { createDialogue } from '@rlvr/core/helpers'
import { conversationOf, frameOf, type Input, templateWith } from '@rlvr/inference'
import { createExporter } from '@rlvr/plugin-export-gguf'
import { openModel } from '@rlvr/plugin-model-hf'
import type { TrainedPrompt } from '@rlvr/run'
import { type TinyModel, tinyAdapter, tinyModel } from './models.js'
import { scratch } from './scratch.js'

export interface Variant {
  family?: TinyModel
  /** Changes to config.json, generation_config.json, tokenizer.json and tokenizer_config.json. */
  config?: object
  generation?: object
  definition?: object
  settings?: object
  edit?(tensors: Record<string, Tensor>, tokenizer: Tokenizer): void
  prompt?: Partial<TrainedPrompt>
  maxTokens?: number
}

export const editJson = (file: string, changes?: object): void =>
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...changes }))

/** A tiny model with its adapter merged in, before it has a prompt. */
export async function mergedModel({
  family,
  config,
  generation,
  definition,
  settings,
  edit,
}: Variant): Promise<string> {
  const [folder, base] = [scratch(), await openModel(tinyModel(family))]
  await base.writeMerged(folder, await base.readAdapter(tinyAdapter(family)))
  rmSync(join(folder, 'chat_template.jinja'), { force: true })
  const changes = { config, generation_config: generation, tokenizer: definition, tokenizer_config: settings }
  for (const [name, own] of Object.entries(changes)) editJson(join(folder, `${name}.json`), own)
  if (edit) {
    const tensors = await base.readTensors(join(folder, 'model.safetensors'))
    edit(tensors, (await openModel(folder)).tokenizer)
    await base.writeTensors(join(folder, 'model.safetensors'), tensors)
  }
  return folder
}

export async function tinySource(variant: Variant = {}) {
  const folder = await mergedModel(variant)
  const model = await openModel(folder)
  const { tokenizer } = model
  const prompt = { messages: [], template: '{prompt}', prefill: '', chat: !!tokenizer.chat, ...variant.prompt }
  const frame = frameOf(tokenizer, prompt)!
  const settings = join(folder, 'tokenizer_config.json')
  const template = templateWith(frame, JSON.parse(readFileSync(settings, 'utf8')).chat_template)
  editJson(settings, { chat_template: template })

  /** What `rlvr chat` gives the model. */
  function opened(input: Input) {
    const conversation = conversationOf(input, prompt)
    return createDialogue(tokenizer, conversation).open(conversation.messages, conversation.prefill)
  }
  const source: ExportSource = {
    folder,
    model,
    name: 'tiny',
    frame,
    stop: opened('?').stop!,
    maxTokens: variant.maxTokens,
  }
  return { source, template, tokenizer, idsOf: (input: Input) => opened(input).promptIds }
}

export async function tinyGguf(variant: Variant = {}, precision = 'f32') {
  const [made, out, exporter] = [await tinySource(variant), scratch(), createExporter()]
  await exporter.write(made.source, out, exporter.accept(made.source.model, precision))
  return { ...made, out, file: join(out, 'model.gguf') }
}

/** Each tensor's type and bytes, with any padding. */
export async function tensorsIn(file: string) {
  const { tensorInfos, tensorDataOffset } = await gguf(file, { allowLocalFile: true })
  const data = readFileSync(file).subarray(Number(tensorDataOffset))
  const bytesAt = (at: number) =>
    data.toString('hex', Number(tensorInfos[at]!.offset), Number(tensorInfos[at + 1]?.offset ?? data.length))
  return Object.fromEntries(tensorInfos.map(({ name, dtype }, at) => [name, { dtype, bytes: bytesAt(at) }]))
}

/** Ollama cannot load attention biases that are wider than the model, which no published Llama has. */
export const plainLlama3: Variant = {
  family: 'llama3',
  config: { attention_bias: false },
  edit(tensors) {
    for (const name of Object.keys(tensors)) if (/self_attn.*bias/.test(name)) delete tensors[name]
  },
}

const PIECES = [
  ...'▁theansrwioum.:\n12ü',
  ...'▁t he ▁a ▁the th an er ▁▁ ▁▁▁▁ re ▁s ▁an ser ans ▁ans wer is ▁is um ▁sum 12'.split(' '),
]

/** A tiny Llama whose tokenizer is laid out like Llama 2's. transformers' older files put a space after each special token. */
export function sentencePiece(isLegacy: boolean): Variant {
  const special = ['<unk>', '<s>', '</s>']
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`)
  const cutsOf = (piece: string) => [...piece].map((_, at) => [piece.slice(0, at), piece.slice(at)])
  const replace = (from: string, content: string) => ({ type: 'Replace', pattern: { String: from }, content })
  const single = [{ SpecialToken: { id: '<s>', type_id: 0 } }, { Sequence: { id: 'A', type_id: 0 } }]
  const flags = { single_word: false, lstrip: false, rstrip: false, normalized: false, special: true }
  return {
    config: { bos_token_id: 1 },
    generation: { eos_token_id: 2 },
    settings: {
      bos_token: '<s>',
      eos_token: '</s>',
      pad_token: '</s>',
      chat_template:
        "{{ bos_token }}{% for m in messages %}{{ '<|' + m.role + '|>\\n' + m.content + eos_token + '\\n' }}{% endfor %}{{ '<|assistant|>\\n' if add_generation_prompt else '' }}",
    },
    definition: {
      added_tokens: special.map((content, id) => ({ id, content, ...flags })),
      normalizer: isLegacy
        ? { type: 'Sequence', normalizers: [{ type: 'Prepend', prepend: '▁' }, replace(' ', '▁')] }
        : null,
      pre_tokenizer: isLegacy ? null : { type: 'Metaspace', replacement: '▁', prepend_scheme: 'first', split: false },
      post_processor: {
        type: 'TemplateProcessing',
        single,
        pair: [...single, { Sequence: { id: 'B', type_id: 1 } }],
        special_tokens: { '<s>': { id: '<s>', ids: [1], tokens: ['<s>'] } },
      },
      decoder: {
        type: 'Sequence',
        decoders: [
          replace('▁', ' '),
          { type: 'ByteFallback' },
          { type: 'Fuse' },
          { type: 'Strip', content: ' ', start: 1, stop: 0 },
        ],
      },
      model: {
        type: 'BPE',
        unk_token: '<unk>',
        byte_fallback: true,
        vocab: Object.fromEntries([...special, ...bytes, ...PIECES].map((token, id) => [token, id])),
        merges: PIECES.flatMap(cutsOf).filter((pair) => pair.every((half) => PIECES.includes(half))),
      },
    },
  }
}
