// The ways in which a model is told of its tools and calls them.

import { InputError, type Json, type Message, messageOf, type Tokenizer } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { blocks, type Call, callWith, jsonCall, type Reading, spaced, startOfJson } from './calls.js'
import { notesOn, sketch } from './sketch.js'

export interface Declaration {
  readonly description: string
  /** A JSON Schema of type `object`. */
  readonly parameters: object
}

/** By name. */
type Tools = ReadonlyMap<string, Declaration>

export interface Syntax {
  /** For the system message, where the template does not describe the tools. */
  guide: string
  variables: Record<string, Json>
  stop: string[]
  /** The role of a result's message, and its content. */
  role: string
  wrap(result: string): string
  /** The calls of a turn. One with none is the final answer. */
  read(text: string): Reading[]
  write(call: Call): string
  /** What a call starts with, and what ends it. One with no end is the whole reply. */
  marks: [start: string, end?: string][]
  /** The start of a reply that calls this tool, or any. */
  begin(name?: string): string
}

export interface SyntaxOptions {
  /** The default, `auto`, prefers the template. */
  syntax?: 'auto' | 'template' | 'tags'
  /** How tags show a tool's arguments: in the default `compact` sketch, or as the `full` JSON Schema. */
  schemas?: 'compact' | 'full'
  chat?: boolean
  variables?: Record<string, Json>
}

/** The name of a tool's only argument, if that is text. Such an argument needs no JSON around it. */
export function soleText(tool: Declaration | undefined): string | undefined {
  const [first, second] = Object.entries(
    (tool?.parameters as { properties?: Record<string, { type?: string } | null> } | undefined)?.properties ?? {},
  )
  return !second && first?.[1]?.type === 'string' ? first[0] : undefined
}

/** Starts the system message's list of tools, in the syntax of tags. */
export const TAGS_GUIDE = 'To use a tool, write its tags and wait for the <result>. The tools:'

const SCHEMA_LEAD = ' The JSON follows this schema: '

/** What stands between a tool's tags in the list, and what follows its description. */
function entryOf(tool: Declaration, schemas: SyntaxOptions['schemas']): [inside: string, after: string] {
  const sole = soleText(tool)
  if (schemas === 'full') return sole ? [sole, ''] : ['JSON', SCHEMA_LEAD + JSON.stringify(tool.parameters)]
  return sole ? [sole, notesOn(tool.parameters, sole)] : [sketch(tool.parameters), '']
}

function tags(tools: Tools, { schemas }: SyntaxOptions): Syntax {
  const names = [...tools.keys()]
  const lines = [...tools].map(([name, tool]) => {
    const [inside, after] = entryOf(tool, schemas)
    return `<${name}>${inside}</${name}>: ${tool.description}${after}`
  })
  return {
    guide: [TAGS_GUIDE, ...lines].join('\n'),
    variables: {},
    stop: names.map((name) => `</${name}>`),
    role: 'user',
    wrap: (result) => `<result>${result}</result>`,
    read: (text) =>
      blocks(text, names, (name, body) => {
        const sole = soleText(tools.get(name))
        return sole ? { name, arguments: { [sole]: body.trim() } } : callWith(name, body)
      }),
    write({ name, arguments: args }) {
      const sole = soleText(tools.get(name))
      return `<${name}>${sole && isObject(args) && sole in args ? args[sole] : spaced(args)}</${name}>`
    },
    marks: names.map((name) => [`<${name}>`, `</${name}>`]),
    begin(name) {
      const tool = name && tools.get(name)
      return tool ? `<${name}>${soleText(tool) ? '' : startOfJson({ type: 'object', ...tool.parameters })}` : '<'
    },
  }
}

/** A call that the model only thought about is not made. */
const spoken = (text: string): string => text.split('</think>').at(-1)!.split('<think>')[0]!

/** Qwen's and Hermes's form, and then Llama 3's. */
const forms: Pick<Syntax, 'read' | 'write' | 'marks' | 'begin'>[] = [
  {
    read: (text) => blocks(spoken(text), ['tool_call'], (_, body) => jsonCall(body)),
    write: (call) => `<tool_call>\n${spaced({ name: call.name, arguments: call.arguments })}\n</tool_call>`,
    marks: [['<tool_call>', '</tool_call>']],
    begin: (name) => `<tool_call>\n{"name": "${name ? `${name}", "arguments":` : ''}`,
  },
  {
    read(text) {
      const reply = spoken(text).trim()
      const body = reply.replace(/^<\|python_tag\|>/, '')
      // A final answer may be JSON too.
      const isCall =
        body !== reply || (/^\{\s*"/.test(body) && body.includes('"name"') && /"(parameters|arguments)"/.test(body))
      return isCall ? [jsonCall(body)] : []
    },
    write: (call) => spaced({ name: call.name, parameters: call.arguments }),
    marks: [['<|python_tag|>'], ['{']],
    begin: (name) => `{"name": "${name ? `${name}", "parameters":` : ''}`,
  },
]

/** The template's own syntax, found by having it write a call. Otherwise, the reason why it has none. */
function templated(tools: Tools, { chat }: Tokenizer, given: Record<string, Json>): Syntax | string {
  if (!chat) return 'the model has no chat template'
  const declared = [...tools].map(([name, { description, parameters }]) => ({
    type: 'function',
    function: { name, description, parameters },
  }))
  const own = { tools: declared as Json }
  const variables = { ...given, ...own }
  const question = { role: 'user', content: '?' }
  const call = { name: 'probe', arguments: { a: 1 } }
  const calling = { role: 'assistant', content: '', tool_calls: [{ type: 'function', function: call }] }
  try {
    if (chat([question], { variables }) === chat([question], { variables: given }))
      return 'the chat template ignores tools'
    const squeezed = (text: string): string => text.replace(/\s/g, '')
    const written = squeezed(chat([question, calling], { open: false, variables }))
    const form = forms.find(({ write }) => written.includes(squeezed(write(call))))
    if (!form) return "the chat template writes calls in neither Qwen's form nor Llama 3's"
    return { guide: '', variables: own, stop: [], role: 'tool', wrap: (result) => result, ...form }
  } catch (error) {
    return messageOf(error)
  }
}

/** The options that keep to the syntax of a prompt, if that lists tools in tags. */
export function syntaxShownIn(messages: readonly Message[]): SyntaxOptions {
  const guide = messages.find(({ content }) => content.includes(TAGS_GUIDE))?.content
  return guide ? { syntax: 'tags', schemas: guide.includes(SCHEMA_LEAD) ? 'full' : 'compact' } : {}
}

export function chooseSyntax(tools: Tools, tokenizer: Tokenizer, options: SyntaxOptions = {}): Syntax {
  const { syntax = 'auto', chat, variables = {} } = options
  if (syntax === 'tags') return tags(tools, options)
  const own = chat === false ? 'the option "chat" is false' : templated(tools, tokenizer, variables)
  if (typeof own !== 'string') return own
  if (syntax === 'auto') return tags(tools, options)
  throw new InputError(`tools cannot go through the template: ${own}. Set the option "syntax" to "tags".`)
}
