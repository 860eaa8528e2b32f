import { definePlugin, episodesOf, type Json, mean, printable } from '@rlvr/core'
import { createDialogue } from '@rlvr/core/helpers'
import { chooseSyntax } from '@rlvr/tool-calls'
import { begin } from './attempt.js'
import { schema } from './schema.js'
import { createRunner } from './toolbox.js'

/** Tags that a reply uses for something else. */
const TAKEN = ['think', 'answer', 'result']

export const environment = definePlugin({
  name: '@rlvr/plugin-env-tools',
  kernel: '^1.0.0',
  mayChange: ['concurrency'],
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
    const tools = new Map(options.tools.map((id) => [id, ctx.get('tool', id)]))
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
    const setting = { options, dialogue, syntax, tools, run, extractor: ctx.find('extractor'), signal: ctx.signal }
    ctx.provide('environment', { reset: (task) => begin(task, setting) })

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
