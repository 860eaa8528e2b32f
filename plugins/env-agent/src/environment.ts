// Puts the parts together. It loads on first use, with the server's libraries.
import { type Environment, type PluginContext, printable } from '@rlvr/core'
import { commandLauncher } from './agents/command.js'
import { functionLauncher } from './agents/function.js'
import { begin, estimate, type Setting } from './attempt.js'
import { createEndpoint } from './endpoint.js'
import { createPreparer } from './prompts.js'
import type { AgentOptions } from './schema.js'

/** A round's episodes tend to meet the same trouble together, so one speaks for all. */
const WARN_EVERY_MS = 10_000

export function createEnvironment(ctx: PluginContext, options: AgentOptions): Environment {
  const [{ tokenizer }, { contextLength }] = [ctx.get('model'), ctx.get('sampler')]
  let warnedAt = -Infinity
  const setting: Setting = {
    options,
    tokenizer,
    contextLength,
    extractor: ctx.find('extractor'),
    launch: options.command ? commandLauncher(options.command, ctx) : functionLauncher(options.agent!, ctx),
    endpoint: createEndpoint(ctx, contextLength),
    prepare: createPreparer(tokenizer, contextLength),
    signal: ctx.signal,
    warn(text) {
      if (performance.now() - warnedAt < WARN_EVERY_MS) return
      warnedAt = performance.now()
      ctx.log.warn(printable(text))
    },
  }
  return {
    ownDeadline: true,
    ownVerdicts: options.output === 'score',
    reset: (task, { seed, peek }) => (peek ? estimate(task, setting) : begin(task, seed, setting)),
  }
}
