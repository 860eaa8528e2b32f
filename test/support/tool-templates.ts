// Small chat templates that list their tools, and write calls and results as Qwen's and Llama 3's do.
export const toolTemplate = (call: string, result: string, opening = ''): string =>
  `{% if tools %}<|im_start|>system\n{{ tools | tojson }}<|im_end|>\n{% endif %}{% for m in messages %}<|im_start|>` +
  `{% if m.tool_calls %}assistant\n{{ m.content }}{% for c in m.tool_calls %}{% set f = c.function %}${call}{% endfor %}` +
  `{% elif m.role == 'tool' %}${result}{% else %}{{ m.role + '\\n' + m.content }}{% endif %}<|im_end|>\n{% endfor %}` +
  `{% if add_generation_prompt %}<|im_start|>assistant\n${opening}{% endif %}`

const qwenCall = '<tool_call>\n{"name": "{{ f.name }}", "arguments": {{ f.arguments | tojson }}}\n</tool_call>'
const qwenResult = 'user\n<tool_response>{{ m.content }}</tool_response>'

export const QWEN_TOOLS = toolTemplate(qwenCall, qwenResult)
export const THINKING_QWEN_TOOLS = toolTemplate(qwenCall, qwenResult, '<think>\n')
export const LLAMA_TOOLS = toolTemplate(
  '{"name": "{{ f.name }}", "parameters": {{ f.arguments | tojson }}}',
  'ipython\n{{ m.content }}',
)
