// Published chat templates, as TRL ships them, on a tiny tokenizer.
import { use } from '@rlvr/core'
import { demonstrations } from '@rlvr/plugin-sft'
import math from '@rlvr/plugin-verifier-math'
import { test } from 'vitest'
import { needPython } from '../../../test/support/needs.js'
import { play, tinyTokenizer } from '../../../test/support/play.js'
import { publishedTemplate } from '../../../test/support/reference.js'
import environment, { calculator } from '../src/index.js'

const task = { prompt: 'What is 6 times 7?', reference: '42', fields: { completion: '6 * 7 = 42' } }
const plugins = [
  calculator,
  use(environment, { id: 'environment', options: { tools: ['calculator'] } }),
  math,
  demonstrations,
]
const call = { type: 'function', function: { name: 'calculator', arguments: { expression: '6 * 7' } } }

async function teach(python: string, name: string) {
  const template = publishedTemplate(python, name)
  const tokenizer = await tinyTokenizer(template.replace(/<\|eot_id\|>|<end_of_turn>/g, '<|im_end|>'))
  return { tokenizer, ...(await play(plugins, task, undefined, { tokenizer })) }
}

test.for(['qwen2_5', 'qwen3', 'llama3_1', 'llama3_2'])(
  '%s: an episode is what the template writes for its messages',
  async (name, context) => {
    const { tokenizer, raw, verdict } = await teach(needPython(context), name)
    const question = { role: 'user', content: task.prompt }
    const calling = { role: 'assistant', content: '', tool_calls: [call] }
    const whole = tokenizer.chat!([question, calling, { role: 'tool', content: '42' }])
    const written = whole.slice(tokenizer.chat!([question]).length)
    // Qwen3's template gives a turn without thinking an empty block in some places.
    context.expect(raw).toBe(`${written.replace('<think>\n\n</think>\n\n', '')}42<|im_end|>`)
    context.expect(verdict.verdict).toBe('accepted')
  },
)

test.for(['smollm2', 'gemma', 'gemma3', 'lfm2', 'qwen3_coder'])('%s: tools go through tags', async (name, context) => {
  const { prompt, trained, verdict } = await teach(needPython(context), name)
  context.expect(prompt).toContain('<calculator>expression</calculator>')
  context.expect([trained[0], verdict.verdict]).toEqual(['<calculator>6 * 7</calculator>', 'accepted'])
})
