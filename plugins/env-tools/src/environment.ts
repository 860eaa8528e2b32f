import { definePlugin, episodesOf, InputError, type Json, mean, type PluginContext, printable } from '@rlvr/core'
import { createDialogue } from '@rlvr/core/helpers'
import { chooseSyntax } from '@rlvr/tool-calls'
import { begin } from './attempt.js'
import { schema } from './schema.js'
import type { Tool, ToolSet } from './tool.js'
import { createRunner } from './toolbox.js'

/** Tags that a reply uses for something else. */
const TAKEN = ['think', 'answer', 'result']

const isSet = (service: Tool | ToolSet): service is ToolSet => 'tools' in service

/** By the names that the model uses. */
function toolsOf(ctx: PluginContext, ids: string[]): Map<string, Tool> {
  const tools = new Map<string, Tool>()
  for (const id of ids) {
    const service = ctx.get('tool', id)
    for (const [name, tool] of isSet(service) ? service.tools : [[id, service] as const]) {
      if (tools.has(name) || TAKEN.includes(name))
        throw new InputError(
          `"${id}" has a tool "${name}", and that name is taken. Leave one out, as with a server's option "include".`,
        )
      tools.set(name, tool)
    }
  }
  return tools
}

export const environment = definePlugin({
  name: '@rlvr/plugin-env-tools',
  kernel: '^1.0.0',
  mayChange: ['concurrency'],
  storedDefaults: { schemas: 'full' },
  schema,
  provides: ['environment'],
  requires: ({ tools }) => [
    'model',
    { kind: 'extractor', optional: true },
    ...tools.map((id) => ({ kind: 'tool' as const, id })),
  ],
  check({ tools }) {
    const taken = tools.find((id) => TAKEN.includes(id))
    return taken && `a tool cannot be called "${taken}", since that tag has a meaning already. Give it another id.`
  },
  async setup(ctx, options) {
    const { tokenizer } = ctx.get('model')
    const tools = toolsOf(ctx, options.tools)
    const sets = options.tools.map((id) => ctx.get('tool', id)).filter(isSet)
    // A round's episodes tend to meet the same trouble, so each is told once a round.
    const warned = new Set<string>()
    const warn = (text: string): void => {
      if (!warned.has(text)) ctx.log.warn(printable(text))
      warned.add(text)
    }
    const run = await createRunner(tools, { ...options, retrySeconds: ctx.settings.retrySeconds, warn })
    const variables = options.variables as Record<string, Json>
    const syntax = chooseSyntax(tools, tokenizer, { ...options, variables })
    const dialogue = createDialogue(tokenizer, {
      chat: options.chat,
      variables: { ...variables, ...syntax.variables },
      stop: syntax.stop,
    })
    const instructions = sets.flatMap((set) => set.instructions ?? [])
    const setting = {
      options,
      instructions,
      dialogue,
      syntax,
      tools,
      run,
      extractor: ctx.find('extractor'),
      signal: ctx.signal,
    }
    const maxOpen = Math.min(...sets.map((set) => set.maxOpen ?? Infinity))
    ctx.provide('environment', { maxOpen, reset: (task) => begin(task, setting) })

    ctx.on('rollout', (groups) => {
      warned.clear()
      const outcomes = episodesOf(groups).flatMap(({ outcome }) =>
        typeof outcome?.calls === 'number' ? [outcome] : [],
      )
      const meanOf = (key: string): number => mean(outcomes.map((outcome) => outcome[key] as number))
      if (outcomes.length > 0) ctx.report({ toolCalls: meanOf('calls'), toolErrors: meanOf('errors') })
      return groups
    })
  },
})
