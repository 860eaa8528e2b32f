import { type Entry, type Episode, sequencesOf, type Task, use } from '@rlvr/core'
import environment, { type AgentInput, type AgentOptions } from '@rlvr/plugin-env-agent'
import text from '@rlvr/plugin-verifier-text'
import { play, tinyTokenizer } from '../../../test/support/play.js'

export const tokenizer = await tinyTokenizer()

/** With no script, it plays the demonstration. */
export const playAgent = (
  options: Partial<AgentOptions>,
  script?: string[],
  { task = {}, plugins = [], ...more }: { task?: Partial<Task>; plugins?: Entry[] } & Parameters<typeof play>[3] = {},
) =>
  play([use(environment, { id: 'environment', options }), text, plugins], { reference: '42', ...task }, script, {
    tokenizer,
    ...more,
  })

export const user = (content: string) => ({ role: 'user', content })

export const post = ({ baseURL, apiKey }: AgentInput, body: object, init: RequestInit = {}): Promise<Response> =>
  fetch(`${baseURL}/chat/completions`, {
    ...init,
    method: 'POST',
    headers: { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json', ...init.headers },
    body: JSON.stringify({ model: 'any', ...body }),
  })

/** The assistant's message. */
export async function chat(input: AgentInput, messages: object[], more: object = {}, init?: RequestInit) {
  const body = await (await post(input, { messages, ...more }, init)).json()
  if (body.error) throw new Error(body.error.message)
  return body.choices[0].message
}

/** Each sequence as text, with what is trained on in «». */
export const textsOf = (episode: Episode, using = tokenizer): string[] =>
  sequencesOf(episode).map(({ promptIds, tokens, spans }) =>
    spans.reduce(
      (text, { start, end }, at) =>
        `${text}${using.decode(tokens.slice(spans[at - 1]?.end ?? 0, start))}«${using.decode(tokens.slice(start, end))}»`,
      using.decode(promptIds),
    ),
  )

/** The same, with a role's name for the template's marks. */
export const shortTextsOf = (episode: Episode): string[] =>
  textsOf(episode).map((text) => text.replace(/<\|im_start\|>(\w+)\n/g, '[$1]').replace(/<\|im_end\|>(»?)\n?/g, '$1'))
