// How the model is asked for an action, and how its turn becomes one.
import type { Json, Tokenizer } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { chooseSyntax, notesOn, parse, type Syntax, sketch, soleText } from '@rlvr/tool-calls'
import type { Survey } from './server.js'

export interface Actions extends Pick<Syntax, 'guide' | 'variables' | 'stop' | 'role' | 'wrap'> {
  /** Undefined if the turn makes no action, and so ends the episode. */
  read(text: string): { action: Json } | { error: string } | undefined
}

function toolActions(tools: NonNullable<Survey['tools']>, tokenizer: Tokenizer): Actions {
  const syntax = chooseSyntax(tools, tokenizer)
  return {
    ...syntax,
    read(text) {
      const [call] = syntax.read(text)
      if (!call || 'error' in call) return call
      return { action: { type: 'call_tool', tool_name: call.name, arguments: call.arguments } }
    },
  }
}

function readJson(text: string): ReturnType<Actions['read']> {
  const parsed = parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1))
  return 'value' in parsed && isObject(parsed.value)
    ? { action: parsed.value }
    : { error: 'the action must be a JSON object' }
}

export function actionsOf({ action, tools }: Survey, tokenizer: Tokenizer): Actions {
  if (tools) return toolActions(tools, tokenizer)
  // Every action has `metadata`, which is not the model's to fill.
  const { metadata: _, ...properties } = Object(action.properties)
  const parameters = { ...action, properties }
  const sole = soleText({ description: '', parameters })
  const spoken = (text: string): string => text.split('</think>').at(-1)!.trim()
  return {
    guide: sole
      ? `In each turn, reply with your ${sole} alone.${notesOn(parameters, sole)}`
      : `In each turn, reply with one action as JSON: ${sketch(parameters)}`,
    variables: {},
    stop: [],
    role: 'user',
    wrap: (text) => text,
    read: (text) => (sole ? { action: { [sole]: spoken(text) } } : readJson(spoken(text))),
  }
}
