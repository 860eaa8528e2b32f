// Turns a reply's pieces into text and calls.
import type { Tokenizer } from '@rlvr/core'
import type { ReplyEvent } from '@rlvr/server'
import { createSplitter, type Segment } from '@rlvr/tool-calls'
import type { Reply } from '../model.js'
import { Logprobs } from './logprobs.js'
import type { Prompt } from './prompter.js'

const asText = (text: string): Segment[] => (text ? [{ text, hidden: false }] : [])

export async function* eventsOf(
  reply: Reply,
  { forced, calling }: Prompt,
  tokenizer: Tokenizer,
  hasLogprobs: boolean,
): AsyncGenerator<ReplyEvent> {
  const split = calling ? createSplitter(calling.syntax, calling.accepts) : asText
  const start = forced || reply.prefill
  const logprobs = hasLogprobs ? new Logprobs(tokenizer, start.length) : undefined
  const ending = { isCutOff: false, promptTokens: reply.promptIds.length, completionTokens: 0 }
  drawing: for await (const { text, token, stop } of reply.pieces) {
    logprobs?.add(token)
    for (const segment of split((ending.completionTokens++ === 0 ? start : '') + text, stop !== undefined)) {
      const { text, hidden, call } = segment
      const scored = logprobs?.take(text.length)
      if (!hidden) yield { type: 'text', text, logprobs: scored }
      if (call) yield { type: 'call', name: call.name, arguments: JSON.stringify(call.arguments) }
      if (call && calling?.isSingle) break drawing
    }
    ending.isCutOff = stop === 'length'
  }
  yield { type: 'end', ...ending }
}
