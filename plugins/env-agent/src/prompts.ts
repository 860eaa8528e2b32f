// From a request to tokens, and from sampled tokens to its reply, both as `rlvr serve` does it.
import { type Action, InputError, type Tokenizer, type TurnLimits } from '@rlvr/core'
import { createPrompter, eventsOf, type Opened, openConversation, type Prompt, piecesOf } from '@rlvr/inference/api'
import type { Question, ReplyEvent, Turn } from '@rlvr/server'

export interface Request extends Prompt, Opened {
  question: Question
  /** The agent's temperature, top-p, top-k and seed are not among them: the run's own apply. */
  limits: TurnLimits
}

export type Prepare = (question: Question) => Request

export type AssistantTurn = Extract<Turn, { role: 'assistant' }>

export function createPreparer(tokenizer: Tokenizer, contextLength: number): Prepare {
  const promptOf = createPrompter(tokenizer)
  return (question) => {
    const { stop, maxTokens, topLogprobs } = question.settings
    if (topLogprobs) throw new InputError('In training, the model cannot report top_logprobs. Leave that out.')
    const prompt = promptOf(question)
    const opened = openConversation({ tokenizer, contextLength }, prompt.conversation, stop)
    // The agent would get only the first call, and a second one must not stay in the sequence.
    const callEnds = prompt.calling?.isSingle ? prompt.calling.syntax.marks.flatMap(([, end]) => end ?? []) : []
    const stops = new Set([...opened.stops.kept, ...opened.stops.hidden, ...callEnds])
    return { ...prompt, ...opened, question, limits: { stop: [...stops], maxTokens } }
  }
}

/** What the agent gets for `action`: the server's events, and the message that they amount to. */
export async function replyTo(
  request: Request,
  { tokens, logprobs, stop }: Action,
  tokenizer: Tokenizer,
): Promise<{ events: ReplyEvent[]; message: AssistantTurn }> {
  const drawn = tokens.map((id, at) => ({
    id,
    logprob: logprobs?.[at] ?? 0,
    ...(at === tokens.length - 1 && { stop }),
  }))
  const reply = { ...request, pieces: piecesOf(drawn, tokenizer, request.stops) }
  const events: ReplyEvent[] = []
  const message: AssistantTurn = { role: 'assistant', content: '', calls: [] }
  for await (const event of eventsOf(reply, request, tokenizer, request.question.settings.topLogprobs !== undefined)) {
    events.push(event)
    if (event.type === 'text') message.content += event.text
    if (event.type === 'call') message.calls.push({ id: 'call', name: event.name, arguments: event.arguments })
  }
  return { events, message }
}
