// A Jinja chat template that gives a plain conversation the prompt of training, and any other to the model's own.
import type { PromptFrame } from '@rlvr/core'
import { aroundTemplate } from '@rlvr/core/helpers'
import { distinctive } from './prompt.js'

const ESCAPES: Record<string, string> = { '\\': '\\\\', "'": "\\'", '\n': '\\n', '\r': '\\r', '\t': '\\t' }

/** Some interpreters look for Jinja's marks inside strings too, so each mark is cut in two. */
const literal = (text: string): string =>
  `('${text.replace(/[\\'\n\r\t]/g, (character) => ESCAPES[character]!).replace(/(?<=\{)(?=[{%#])|(?<=[}%#])(?=\})/g, "' + '")}')`

function unlessRepeated(words: string): string {
  const core = distinctive(words)
  return core ? `('' if ${literal(core)} in message['content'] else ${literal(words)})` : literal(words)
}

/** For a model that has no template: lines with the labels of training, after any start token. */
function plainLines({ toReply, toQuestion }: PromptFrame): string {
  const [assistant, user] = [toReply.slice(1), toQuestion.slice(1)]
  return `
  {%- if bos_token and rlvr.start.startswith(bos_token) %}
    {{- bos_token + (' ' if rlvr.start.startswith(bos_token + ' ') else '') }}
  {%- endif %}
  {%- for message in messages %}
    {%- if message['role'] == 'system' %}
      {{- message['content'] + ${literal(user ? '\n\n' : '\n')} }}
    {%- else %}
      {{- (${literal(assistant)} if message['role'] == 'assistant' else ${literal(user)}) + message['content'] + '\\n' }}
    {%- endif %}
  {%- endfor %}
  {{- ${literal(assistant.slice(0, -1))} if add_generation_prompt else '' }}`
}

/** llama.cpp renders with and without `add_generation_prompt`, and crashes if a stop token lies in the difference. */
export function templateWith(frame: PromptFrame, own: string | undefined): string {
  const [before, after] = frame.around.map(unlessRepeated)
  const trim = frame.trims ? ' | trim' : ''
  const reply = frame.dropsThinking
    ? `(message['content'].split('</think>')[-1].lstrip('\\n') if '</think>' in message['content'] else message['content'])`
    : `message['content']`
  const opening = `{%- set rlvr = namespace(start=${literal(frame.start)}, plain=not tools and messages[-1]['role'] == 'user') %}
{%- for message in messages %}
  {%- if message['role'] not in ['user', 'assistant'] or message['content'] is not string %}
    {%- set rlvr.plain = false %}
  {%- endif %}
{%- endfor %}
{%- if rlvr.plain %}
  {{- rlvr.start }}
  {%- for message in messages %}
    {%- if message['role'] == 'user' %}
      {{- (${before} + message['content'] + ${after})${trim} }}
      {{- (${literal(frame.end)} if add_generation_prompt else ${literal(frame.close)}) if loop.last else ${literal(frame.toReply)} }}
    {%- else %}
      {{- ${reply}${trim} }}
      {{- ${literal(frame.toQuestion)} }}
    {%- endif %}
  {%- endfor %}
{%- else %}${own === undefined ? plainLines(frame) : ''}`
  return aroundTemplate(opening, own ?? '', '{% endif %}')
}
