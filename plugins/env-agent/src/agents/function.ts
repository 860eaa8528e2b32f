// Runs an agent in the trainer's process.
import { messageOf, type PluginContext, printable } from '@rlvr/core'
import type { Agent, Launch } from './agent.js'

export function functionLauncher(agent: Agent, ctx: PluginContext): Launch {
  // The Agents SDK would upload every episode to OpenAI.
  process.env.OPENAI_AGENTS_DISABLE_TRACING ??= '1'

  // Nothing tells whose error this is: AsyncLocalStorage would, but with it Node aborts when a busy loop is broken off.
  const onEscape = (error: unknown): void =>
    ctx.log.warn(printable(`Nothing caught this error, which is probably the agent's: ${messageOf(error)}`))
  process.on('uncaughtException', onEscape)
  ctx.onDispose(() => process.off('uncaughtException', onEscape))

  return (input) => ({ output: (async () => agent(input))(), stop() {} })
}
