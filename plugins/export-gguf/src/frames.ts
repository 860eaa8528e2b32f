// The text around a conversation's messages, for a runtime that cannot run the model's own template.
import type { ExportSource } from '@rlvr/core'
import { createDialogue } from '@rlvr/core/helpers'
import { frameOf } from '@rlvr/inference'
import { cannotHold } from './config.js'
import type { Frames } from './go-template.js'

const SYSTEM = 'RLVR0SYSTEM0'

export function framesOf({ model: { tokenizer }, frame }: ExportSource): Frames {
  // Without a template, the frame holds the labels of training's lines.
  const labels = frame && { user: frame.toQuestion.slice(1, -1), assistant: frame.toReply.slice(1, -1) }
  const bare = { messages: [], template: '{prompt}', prefill: '', chat: !!tokenizer.chat, labels }
  const plain = frame ?? frameOf(tokenizer, bare)
  const after = (content: string) => frameOf(tokenizer, { ...bare, messages: [{ role: 'system', content }] })
  const own = after(SYSTEM)
  if (!plain || !own) throw cannotHold("this model's chat template, which rewrites its messages")
  // Some templates leave a system message out. Its text then starts the user's.
  const [system, start = '\n\n'] = own.start.split(SYSTEM)
  const [left, right] = [` ${SYSTEM}`, `${SYSTEM} `].map((content) => after(content)?.start === own.start)
  return { plain, system: system!, systemTrims: { left: left!, right: right! }, afterSystem: { ...own, start } }
}

/** With each opening's text changed. */
export const withOpenings = ({ plain, system, ...rest }: Frames, change: (text: string) => string): Frames => ({
  ...rest,
  plain: { ...plain, start: change(plain.start) },
  system: change(system),
})

/** With no prompt of training and no template, a model gets plain lines. Only the user's label ends its turn. */
export function withStops(source: ExportSource): ExportSource {
  if (source.frame) return source
  const { stop = [] } = createDialogue(source.model.tokenizer).open([{ role: 'user', content: '?' }])
  return { ...source, stop: [...new Set([...source.stop, ...stop])] }
}
