// Puts a question to the model as training did.
import { type Conversation, InputError, type Message, type PromptFrame, type Tokenizer } from '@rlvr/core'
import { createDialogue } from '@rlvr/core/helpers'
import type { TrainedPrompt } from '@rlvr/run'

/** A question, a question with the text that it is about, or a conversation. */
export type Input = string | Asked | readonly Message[]
type Asked = { prompt: string; context?: string | undefined }

/** The template's words, if they are long enough not to be repeated for a question that has them already. */
export const distinctive = (words: string): string | undefined => (words.trim().length >= 12 ? words.trim() : undefined)

/** The template's text on each side of the question. An absent context goes, with the blank space on one side. */
function around({ template }: TrainedPrompt, context = ''): [before: string, after: string] {
  const own = context ? template : template.replace(/^\{context\}\s*|\s*\{context\}/, '')
  const at = own.indexOf('{prompt}')
  const fill = (text: string): string => text.replace('{context}', () => context)
  return [fill(own.slice(0, at)), fill(own.slice(at + '{prompt}'.length))]
}

function ask(prompt: TrainedPrompt, question: string, context?: string): string {
  const isRepeat = (words: string): boolean => !!distinctive(words) && question.includes(words.trim())
  const [before, after] = around(prompt, context).map((words) => (!context && isRepeat(words) ? '' : words))
  const lead = context && !prompt.template.includes('{context}') ? `${context}\n\n` : ''
  return before + lead + question + after
}

const isMessage = (message?: Message): boolean =>
  typeof message?.role === 'string' && typeof message.content === 'string'

/** A conversation with a system message of its own is the caller's business, and stays as it is. */
export function conversationOf(input: Input, prompt?: TrainedPrompt): Conversation {
  const task = typeof input === 'string' ? { prompt: input } : 'prompt' in Object(input) ? (input as Asked) : undefined
  const given = task ? [{ role: 'user', content: task.prompt }] : (input as readonly Message[])
  if (!Array.isArray(given) || given.length === 0 || !given.every(isMessage))
    throw new InputError('The input must be a text, { prompt, context }, or a list of { role, content } with texts.')
  const isPlain = given.every(({ role }) => role === 'user' || role === 'assistant') && given.at(-1)?.role === 'user'
  const bare = { messages: [], template: '{prompt}', prefill: '', chat: prompt?.chat, labels: prompt?.labels }
  const used = prompt && isPlain ? prompt : bare
  const { template: _, messages, ...rest } = used
  const asked = given.map((one) =>
    one.role === 'user' ? { ...one, content: ask(used, one.content, task?.context) } : one,
  )
  return { ...rest, messages: [...messages, ...asked] }
}

const SLOT = 'RLVR0SLOT0'

/** With the space that some SentencePiece tokenizers put before a text, but not after a special token. */
function startTokenOf(tokenizer: Tokenizer): string {
  const token = tokenizer.decode(tokenizer.encode('', { addSpecial: true }))
  const isSpaced = String(tokenizer.encode(`${token} A`)) === String(tokenizer.encode('A', { addSpecial: true }))
  return token && isSpaced ? `${token} ` : token
}

/** Undefined if the model's template does not write each message as it is. */
export function frameOf(tokenizer: Tokenizer, prompt: TrainedPrompt): PromptFrame | undefined {
  const dialogue = createDialogue(tokenizer, prompt)
  function piecesOf(content: string, ...roles: string[]): string[] {
    const messages = [...prompt.messages, ...roles.map((role) => ({ role, content }))]
    return dialogue.write(messages, prompt.prefill).text.split(SLOT)
  }
  const [start, end] = piecesOf(SLOT, 'user')
  const [, toReply, toQuestion, last] = piecesOf(SLOT, 'user', 'assistant', 'user')
  if (end === undefined || last === undefined) return undefined
  // A template writes any start token itself, and plain lines leave it to the tokenizer.
  const special = prompt.chat ? '' : startTokenOf(tokenizer)
  const trims = piecesOf(`${SLOT} `, 'user')[1] === end
  const dropsThinking = piecesOf(`${SLOT}</think>`, 'user', 'assistant', 'user').length < 4
  const closed = prompt.chat ? tokenizer.chat!([{ role: 'user', content: SLOT }], { open: false }) : '\n'
  const between = { toReply: toReply!, toQuestion: toQuestion!, close: closed.split(SLOT).at(-1)! }
  return { start: special + start, around: around(prompt), trims, dropsThinking, ...between, end }
}
