// A Jinja chat template that gives a plain conversation the prompt of training, and any other to the model's own.
import type { PromptFrame } from '@rlvr/core'
import { aroundTemplate } from '@rlvr/core/helpers'
import { DISTINCTIVE } from './prompt.js'

const ESCAPES: Record<string, string> = { '\\': '\\\\', "'": "\\'", '\n': '\\n', '\r': '\\r', '\t': '\\t' }

/** Some interpreters look for Jinja's marks inside strings too, so each mark is cut in two. */
const literal = (text: string): string =>
  `('${text.replace(/[\\'\n\r\t]/g, (character) => ESCAPES[character]!).replace(/(?<=\{)(?=[{%#])|(?<=[}%#])(?=\})/g, "' + '")}')`

function unlessRepeated(words: string): string {
  const core = words.trim()
  return core.length < DISTINCTIVE
    ? literal(words)
    : `('' if ${literal(core)} in message['content'] else ${literal(words)})`
}

/** For a model that has none. */
const PLAIN_LINES = `{%- for message in messages %}{{ {'system': '', 'assistant': 'Assistant: '}.get(message['role'], 'User: ') + message['content'] + ('\\n\\n' if message['role'] == 'system' else '\\n') }}{%- endfor %}{%- if add_generation_prompt %}{{ 'Assistant:' }}{%- endif %}`

export function templateWith(frame: PromptFrame, own: string | undefined): string {
  const [before, after] = frame.around.map(unlessRepeated)
  const opening = `{%- set rlvr = namespace(plain=add_generation_prompt and not tools and messages[-1]['role'] == 'user') %}
{%- for message in messages %}
  {%- if message['role'] not in ['user', 'assistant'] or message['content'] is not string %}
    {%- set rlvr.plain = false %}
  {%- endif %}
{%- endfor %}
{%- if rlvr.plain %}
  {{- ${literal(frame.start)} }}
  {%- for message in messages %}
    {%- if message['role'] == 'user' %}
      {{- (${before} + message['content'] + ${after})${frame.trims ? ' | trim' : ''} }}
      {{- ${literal(frame.end)} if loop.last else ${literal(frame.toReply)} }}
    {%- else %}
      {{- message['content'] + ${literal(frame.toQuestion)} }}
    {%- endif %}
  {%- endfor %}
{%- else %}${own === undefined ? PLAIN_LINES : ''}`
  return aroundTemplate(opening, own ?? '', '{% endif %}')
}
