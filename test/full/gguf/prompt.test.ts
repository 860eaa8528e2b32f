// An export's prompt and tokenizer in transformers, llama.cpp and Ollama, against `rlvr chat`.
import { expect, type TestContext, test } from 'vitest'
import { sentencePiece, tinyGguf, tinySource, type Variant } from '../../support/gguf.js'
import { serveGguf } from '../../support/llama-server.js'
import { tinyModels } from '../../support/models.js'
import { needPython } from '../../support/needs.js'
import { startOllama } from '../../support/ollama.js'
import { AWKWARD, CONVERSATIONS, PROMPTS } from '../../support/prompts.js'
import { askPython, publishedTemplate } from '../../support/reference.js'

const prompts = Object.entries(PROMPTS)

test('transformers renders the ids of training', async (context) => {
  const python = needPython(context)
  const made = await Promise.all(prompts.map(([, variant]) => tinySource(variant)))
  const chats = CONVERSATIONS.map((messages) => ({ messages }))
  const calls = made.map(({ source }) => ({ call: 'tokenize', model: source.folder, texts: [], ids: [], chats }))
  for (const [at, { chats }] of (await askPython(python, calls)).entries()) {
    const { tokenizer, idsOf } = made[at]!
    expect(
      chats.map((text: string) => tokenizer.encode(text)),
      prompts[at]![0],
    ).toEqual(CONVERSATIONS.map(idsOf))
  }
})

async function inLlamaCpp(variant: Variant, context: TestContext) {
  const { file, tokenizer, idsOf, template } = await tinyGguf(variant)
  const { post } = await serveGguf(context, file)
  for (const messages of CONVERSATIONS) {
    const { prompt } = await post('/apply-template', { messages })
    expect((await post('/tokenize', { content: prompt, add_special: true })).tokens, prompt).toEqual(idsOf(messages))
    // The grammar keeps a random model to valid text.
    const { usage } = await post('/v1/chat/completions', { messages, max_tokens: 1, grammar: 'root ::= "a"' })
    expect(usage.prompt_tokens).toBe(idsOf(messages).length)
  }
  // For LFM2's own template, llama.cpp ignores a schema.
  if (template.includes('<|tool_list_start|>')) return
  const response_format = { type: 'json_schema', json_schema: { name: 'one', schema: { const: 1 } } }
  // A schema lets a model think first, which a random one would do without end.
  const logit_bias = [[tokenizer.encode('1').at(-1), 100]]
  const { choices } = await post('/v1/chat/completions', { messages: CONVERSATIONS[0], response_format, logit_bias })
  expect(choices[0].message.content.trim()).toBe('1')
}

async function inOllama(variant: Variant, context: TestContext) {
  const [ollama, { out, tokenizer, idsOf }] = [await startOllama(context), await tinyGguf(variant)]
  await ollama.create('tiny', out)
  const [start] = tokenizer.encode('', { addSpecial: true })
  for (const messages of CONVERSATIONS) {
    const request = { model: 'tiny', messages, options: { num_predict: 1 } }
    const text = (await ollama.post('/api/chat', { ...request, _debug_render_only: true }))._debug_info
      .rendered_template
    const ids = idsOf(messages)
    // Ollama adds the start token itself, and its count includes that.
    expect(tokenizer.encode(ids[0] === start ? tokenizer.decode([start!]) + text : text), text).toEqual(ids)
    expect((await ollama.post('/api/chat', request)).prompt_eval_count).toBe(ids.length)
  }
}

test.for(prompts)('llama.cpp makes the ids of training, with %s', ([, variant], context) =>
  inLlamaCpp(variant, context),
)
test.for(prompts)('Ollama makes the prompt of training, with %s', ([, variant], context) => inOllama(variant, context))

test.for(['gemma3', 'lfm2'] as const)('both do with the published template of %s', async (family, context) => {
  const settings = { chat_template: publishedTemplate(needPython(context), family) }
  for (const check of [inLlamaCpp, inOllama]) await check({ ...PROMPTS.Gemma, family, settings }, context)
})

const TEXTS = [
  AWKWARD,
  "She's got  three   apples\n\n    and HE'S got the other 1234567 ½ ٣٤ ²",
  ' the answer is  the sum \n\t \r\n',
  '<|im_start|>user\nthe<|im_end|> <think></think>the </s> the<s>the <|im_',
  'über x²+y²=z² 3.14 1,000 a_b __init__ <0x41> ▁the',
]

const tokenizers: [string, Variant][] = [
  ...tinyModels.map((family): [string, Variant] => [family, { family }]),
  ['SentencePiece', sentencePiece(false)],
  ['older SentencePiece', sentencePiece(true)],
]

test.for(tokenizers)('llama.cpp splits awkward text as the tokenizer of %s does', async ([, variant], context) => {
  const { file, tokenizer, source } = await tinyGguf(variant)
  const { post } = await serveGguf(context, file)
  for (const text of TEXTS) {
    const content = source.frame!.start + text
    expect((await post('/tokenize', { content })).tokens, content).toEqual(tokenizer.encode(content))
  }
})
