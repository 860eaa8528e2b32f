// Writes a question's tools, calls and results in the model's syntax.
import type { DialogueOptions, Message, Tokenizer } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import type { Question, ToolCall, Turn } from '@rlvr/server'
import { type Call, chooseSyntax, parse, type Syntax, type SyntaxOptions } from '@rlvr/tool-calls'

/** How a reply's calls are read. */
export interface Calling {
  syntax: Syntax
  accepts(call: Call): boolean
  /** The reply ends with its first call. */
  isSingle: boolean
}

interface Written extends DialogueOptions {
  messages: Message[]
  /** For the system message. */
  guide?: string
  /** Of a reply that must be a call. */
  start?: string | undefined
  calling?: Calling
}

export function callOf({ name, arguments: text }: ToolCall): Call {
  const parsed = parse(text.trim() || '{}')
  return { name, arguments: 'value' in parsed ? parsed.value : text }
}

function messagesOf(turns: Turn[], syntax: Syntax, defuse: (result: string) => string): Message[] {
  const isTemplated = syntax.role === 'tool'
  const messages: (Message & Record<string, unknown>)[] = []
  for (const [at, turn] of turns.entries()) {
    const { role, content } = turn
    if (turn.role === 'tool') {
      const result = syntax.wrap(defuse(content))
      if (isTemplated) messages.push({ role, content: result, tool_call_id: turn.callId })
      // Many templates refuse two messages of the user in a row.
      else if (turns[at - 1]?.role === 'tool') messages.at(-1)!.content += `\n${result}`
      else messages.push({ role: syntax.role, content: result })
    } else if (turn.role !== 'assistant' || turn.calls.length === 0) messages.push({ role, content })
    else if (isTemplated) {
      const calls = turn.calls.map((call) => ({ id: call.id, type: 'function', function: callOf(call) }))
      messages.push({ role, content, tool_calls: calls })
    } else {
      const calls = turn.calls.map((call) => syntax.write(callOf(call)))
      messages.push({ role, content: [content, ...calls].filter(Boolean).join('\n') })
    }
  }
  return messages
}

/** A result is a stranger's text, and must not end its turn. A zero-width space breaks each special token in it. */
function createDefuser(tokenizer: Tokenizer): (result: string) => string {
  const ids = [...tokenizer.stopIds, ...(tokenizer.specialIds ?? [])]
  const marks = ids.map((id) => tokenizer.decode([id]).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).filter(Boolean)
  const pattern = new RegExp(`(?=${marks.join('|') || '$^'}).`, 'gu')
  return (result) => result.replace(pattern, '$&\u200B')
}

export function createToolWriter(tokenizer: Tokenizer, options: SyntaxOptions): (question: Question) => Written {
  const defuse = createDefuser(tokenizer)
  return ({ messages: turns, tools, toolChoice, parallelCalls }) => {
    const earlier = turns.flatMap((turn) => (turn.role === 'assistant' ? turn.calls : []))
    const isOffering = tools.length > 0 && toolChoice !== 'none'
    if (!isOffering && earlier.length === 0) return { messages: turns.map(({ role, content }) => ({ role, content })) }

    // Earlier calls need a syntax even if the request has no tools, and a template shows its own only for a tool.
    const known = tools.length > 0 ? tools : [{ name: earlier[0]!.name, description: '', parameters: {} }]
    const syntax = chooseSyntax(new Map(known.map((tool) => [tool.name, tool])), tokenizer, options)
    const messages = messagesOf(turns, syntax, defuse)
    if (!isOffering) return { messages }

    const isNamed = typeof toolChoice === 'object'
    const names = isNamed ? [toolChoice.name] : tools.map(({ name }) => name)
    const accepts = (call: Call): boolean => names.includes(call.name) && isObject(call.arguments)
    const start = toolChoice === 'auto' ? undefined : syntax.begin(names.length === 1 ? names[0] : undefined)
    const { guide, variables, stop } = syntax
    return {
      messages,
      guide,
      variables,
      stop,
      start,
      calling: { syntax, accepts, isSingle: isNamed || !parallelCalls },
    }
  }
}
