// Decides whether a question gets the prompt of training, and in which syntax its tools are written.
import { conversationOf, type LoadedModel } from '@rlvr/inference'
import { createPrompter, type Prompt } from '@rlvr/inference/api'
import type { Question } from '@rlvr/server'
import { syntaxShownIn } from '@rlvr/tool-calls'

function writesJson({ answerKind, extractor }: LoadedModel['usage']): boolean {
  const format = extractor?.options.format ?? 'whole'
  return format === 'json' || (format === 'whole' && answerKind === 'json')
}

/** `maxTokens` is the cap for a request that sets none. */
export function prompterFor({
  tokenizer,
  usage,
}: LoadedModel): (question: Question) => Prompt & { maxTokens?: number } {
  const asGiven = createPrompter(tokenizer, syntaxShownIn(usage.prompt?.messages ?? []))
  return (question) => {
    const { messages, tools, format } = question
    const isBare = messages.length === 1 && messages[0]!.role === 'user' && tools.length === 0
    if (!isBare || (format && !writesJson(usage))) return asGiven(question)
    return { conversation: conversationOf(messages[0]!.content, usage.prompt), maxTokens: usage.maxTokens }
  }
}
