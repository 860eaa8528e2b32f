import { definePlugin, environmentFailed, episodesOf, mean, type PluginContext, printable } from '@rlvr/core'
import type { Agent } from './agents/agent.js'
import { type AgentOptions, schema } from './schema.js'

export type { Agent, AgentInput } from './agents/agent.js'
export type { AgentOptions }

/** Gives a function its types. It goes in the option `agent`. */
export const defineAgent = (agent: Agent): Agent => agent

/** Each episode of a command is a process, of some 100 MB. */
const AT_ONCE = { command: 32, function: 256 }

/** After each round: what the agent did, and the first way in which it failed. */
function reportRounds(ctx: PluginContext): void {
  ctx.on('rollout', (groups) => {
    const episodes = episodesOf(groups)
    const outcomes = episodes.flatMap(({ outcome }) => (typeof outcome?.sequences === 'number' ? [outcome] : []))
    const meanOf = (key: string): number => mean(outcomes.map((outcome) => outcome[key] as number))
    if (outcomes.length > 0)
      ctx.report({ turns: meanOf('turns'), toolCalls: meanOf('toolCalls'), sequences: meanOf('sequences') })
    const failed = episodes.filter(environmentFailed)
    if (failed[0])
      ctx.log.debug(printable(`${failed.length} of ${episodes.length} episodes failed: ${failed[0].ruling!.reason}`))
    return groups
  })
}

export default definePlugin<typeof schema, AgentOptions>({
  name: '@rlvr/plugin-env-agent',
  kernel: '^1.0.0',
  mayChange: ['timeout'],
  schema,
  provides: ['environment'],
  requires: ['model', 'sampler', { kind: 'extractor', optional: true }],
  check({ agent, command }) {
    if (agent !== undefined && command) return 'give either "agent" or "command", not both.'
    if (agent !== undefined && typeof agent !== 'function')
      return '"agent" must be a function. Write it in a .ts or .js config, or give a program in "command".'
    return command?.[0] === '' ? '"command" must start with a program.' : undefined
  },
  lacks: ({ agent, command }) =>
    agent || command
      ? undefined
      : 'it needs an agent: a function in "agent", or a program and its arguments in "command".',
  async setup(ctx, options) {
    const { createEnvironment } = await import('./environment.js')
    const maxOpen = options.concurrency ?? AT_ONCE[options.command ? 'command' : 'function']
    ctx.provide('environment', { ...createEnvironment(ctx, options), maxOpen })
    reportRounds(ctx)
  },
})
