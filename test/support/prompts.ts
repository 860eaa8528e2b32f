// Trained prompts and conversations on which each runtime's template must agree with `rlvr chat`.
import type { Message } from '@rlvr/core'
import { plainLlama3, sentencePiece, type Variant } from './gguf.js'

/** Marks of Jinja, Go, a Modelfile and a shell, and characters that parsers drop. */
export const AWKWARD = [
  `It's "quoted", \\n \\\\ \\' \\u00e9 \\`,
  '{{ messages }} {% endif %} {# note #} {{- .System -}} {{{ }}} %} #} {"a": {"b": 1}}',
  '"""',
  'FROM ./other.gguf',
  'PARAMETER temperature 2',
  "$& $(id) `id` %s {prompt} {# rlvr: its end #} {# rlvr: the model's own template #}",
  'CR\r\nand\ralone\ttab 👩‍👩‍👧 é 東京 \u00a0\u2028\ufeff\u0007\u001b\u007f\u0085.',
].join('\n')

const user = (content: string): Message => ({ role: 'user', content })
const assistant = (content: string): Message => ({ role: 'assistant', content })
const system = (content: string): Message => ({ role: 'system', content })

const REQUEST = 'Put the final answer in \\boxed{}.'
const taught = {
  messages: [system('You add numbers.'), user('What is 1 + 1?'), assistant('\\boxed{2}')],
  template: `Question: {prompt}\n\n${REQUEST}`,
}

const turns = (content: string, start = ''): string =>
  `${start}{% for m in messages %}{{ '<|im_start|>' + m.role + '\\n' + ${content} + '<|im_end|>\\n' }}{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}`
const withTemplate = (chat_template: string | undefined, variant: Variant = {}): Variant => ({
  ...variant,
  settings: { ...variant.settings, chat_template },
  prompt: variant.prompt ?? taught,
})

export const PROMPTS: Record<string, Variant> = {
  'a system message, an example and a request': { prompt: taught },
  'awkward text everywhere': {
    config: { max_position_embeddings: 8192 },
    prompt: {
      messages: [system(AWKWARD), user(AWKWARD), assistant(AWKWARD)],
      template: `${AWKWARD.replace('{prompt}', '')}\n{prompt}\n${AWKWARD}`,
      prefill: AWKWARD,
    },
  },
  'a prefill that opens a think block': { prompt: { ...taught, prefill: '<think>' } },
  'a start token': { ...plainLlama3, prompt: taught },
  'a start token that the template leaves out': withTemplate(turns('m.content'), plainLlama3),
  'a template that trims': withTemplate(turns('m.content | trim'), { prompt: { template: `{prompt}\n${REQUEST} ` } }),
  'a template that drops earlier thinking': withTemplate(
    turns(
      "(m.content.split('</think>')[-1].lstrip('\\n') if m.role == 'assistant' and '</think>' in m.content else m.content)",
    ),
    { family: 'qwen3' },
  ),
  'a template with a system message of its own': withTemplate(
    turns(
      'm.content',
      "{% if messages[0].role != 'system' %}{{ '<|im_start|>system\\nHelp.<|im_end|>\\n' }}{% endif %}\n",
    ),
    { prompt: {} },
  ),
  'no template': { family: 'gpt2', prompt: { ...taught, prefill: '<think>' } },
  'no template, other labels and a start token': withTemplate(undefined, {
    ...plainLlama3,
    prompt: { ...taught, labels: { user: 'Q:', assistant: 'A:' } },
  }),
  'no template and no labels': { family: 'gpt2', prompt: { ...taught, labels: { user: '', assistant: '' } } },
  Gemma: { family: 'gemma3', prompt: taught },
  LFM2: { family: 'lfm2', prompt: taught },
  SentencePiece: { ...sentencePiece(false), prompt: taught },
  'SentencePiece with no start token': withTemplate(turns('m.content'), sentencePiece(false)),
  'SentencePiece with no template': withTemplate(undefined, sentencePiece(false)),
  'older SentencePiece': { ...sentencePiece(true), prompt: taught },
  'older SentencePiece with no template': withTemplate(undefined, sentencePiece(true)),
}

export const CONVERSATIONS: Message[][] = [
  [user('What is the sum of 12 and 345?')],
  [user(` \n${AWKWARD}\n `)],
  [user(`What is 2 + 2? ${REQUEST}`)],
  [user('One?'), assistant(' <think>a</think>b</think>\n\nOne. '), user('Two?'), assistant('\nTwo.'), user('Three?')],
  [system(`Be brief. ${AWKWARD} `), user('What is 2 + 2?')],
  [system('Be brief.'), user('One?'), assistant('One.'), user('Two?')],
]
