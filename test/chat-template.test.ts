// The chat template of an export, against what `rlvr chat` gives the model. test/full/gguf has the other interpreters.
import { Template } from '@huggingface/jinja'
import { ownTemplate } from '@rlvr/core/helpers'
import { expect, test } from 'vitest'
import { tinySource } from './support/gguf.js'
import { CONVERSATIONS, PROMPTS } from './support/prompts.js'
import { readJson } from './support/tiny-run.js'

test.for(Object.entries(PROMPTS))('the template gives the ids of training, with %s', async ([, variant]) => {
  const { source, template, tokenizer, idsOf } = await tinySource(variant)
  const { bos_token, eos_token } = readJson(source.folder, 'tokenizer_config.json')
  for (const messages of CONVERSATIONS) {
    const text = new Template(template).render({ messages, add_generation_prompt: true, bos_token, eos_token })
    expect(tokenizer.encode(text), text).toEqual(idsOf(messages))
  }
})

test("a conversation with tools, a tool's result or a last reply gets the model's own template", async () => {
  const { template } = await tinySource(PROMPTS['awkward text everywhere'])
  const question = { role: 'user', content: 'Hi' }
  const others = [
    { messages: [question], add_generation_prompt: true, tools: [{ name: 'add' }] },
    { messages: [question, { role: 'tool', content: '4' }, question], add_generation_prompt: true },
    { messages: [question, { role: 'assistant', content: 'Hello' }], add_generation_prompt: false },
  ]
  for (const given of others) {
    const text = new Template(template).render(given)
    expect(text).toMatch(/^<\|im_start\|>user\nHi<\|im_end\|>/)
    expect(text).toBe(new Template(ownTemplate(template)).render(given))
  }
})

test('with no reply asked for, only the opening of the reply is left out', async () => {
  const { template } = await tinySource(PROMPTS['a prefill that opens a think block'])
  const render = (open: boolean) =>
    new Template(template).render({ messages: CONVERSATIONS[0], add_generation_prompt: open })
  expect(render(true)).toBe(`${render(false)}<|im_start|>assistant\n<think>`)
})
