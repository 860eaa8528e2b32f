// Puts the prompt of training into a model's files, so that a bare user message gets the trained behaviour.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Json, Tokenizer } from '@rlvr/core'
import { createDialogue } from '@rlvr/core/helpers'
import { conversationOf, frameOf, type Input, templateWith } from '@rlvr/inference'
import { replaceText, type Usage } from '@rlvr/run'
import { type Carried, type Job, warn } from './job.js'

const TEMPLATE = 'chat_template.jinja'

/** What `rlvr chat` gives the model for this question. */
export function promptIdsOf(tokenizer: Tokenizer, { prompt }: Usage, input: Input): number[] {
  const conversation = conversationOf(input, prompt)
  return createDialogue(tokenizer, conversation).open(conversation.messages, conversation.prefill).promptIds
}

export function carriedBy({ usage: { prompt, maxTokens }, host }: Job, tokenizer: Tokenizer): Carried {
  if (!prompt) return { stop: [], maxTokens }
  const frame = frameOf(tokenizer, prompt)
  if (!frame) warn(host, "The model's chat template rewrites messages, so only rlvr.json can hold the training prompt.")
  const { stop = [], prefill } = createDialogue(tokenizer, prompt).open(
    [{ role: 'user', content: '?' }],
    prompt.prefill,
  )
  const hiddenStop = stop.filter((text) => !prompt.stop?.includes(text))
  return { frame, stop: [...stop], hiddenStop, prefill, maxTokens }
}

async function editJson(path: string, changes: Record<string, Json | undefined>): Promise<void> {
  const content = { ...JSON.parse(await readFile(path, 'utf8')), ...changes }
  await replaceText(path, `${JSON.stringify(content, null, 2)}\n`)
}

/** `folder` holds a model that `writeMerged` has written. */
export async function addPrompt(folder: string, { frame, stop, maxTokens }: Carried): Promise<void> {
  await editJson(join(folder, 'generation_config.json'), {
    do_sample: false,
    max_new_tokens: maxTokens,
    stop_strings: stop.length > 0 ? stop : undefined,
  })
  if (!frame) return
  const settings = join(folder, 'tokenizer_config.json')
  const template = templateWith(frame, JSON.parse(await readFile(settings, 'utf8')).chat_template)
  await editJson(settings, { chat_template: template })
  await replaceText(join(folder, TEMPLATE), template)
}

/** Renders the template as another program would. A bare question never reaches the part that came with the model. */
export async function checkTemplate(folder: string, tokenizer: Tokenizer, usage: Usage, questions: string[]) {
  const { Template } = await import('@huggingface/jinja')
  const template = new Template(await readFile(join(folder, TEMPLATE), 'utf8'))
  for (const content of questions) {
    const text = template.render({ messages: [{ role: 'user', content }], add_generation_prompt: true })
    if (isDeepStrictEqual(tokenizer.encode(text), promptIdsOf(tokenizer, usage, content))) continue
    throw new Error(
      "The export's chat template gives other token ids than training did, so it was not kept. " +
        'With --format peft, `rlvr chat` and `rlvr serve` apply the prompt themselves.',
    )
  }
}
