// An MCP server's tools, each called in its episode's own session unless the server has no state.
import { type CallToolResult, ProtocolError } from '@modelcontextprotocol/client'
import { InputError, type Json, messageOf, type PluginContext, suggest } from '@rlvr/core'
import { type Tool, type ToolContext, ToolFault, type ToolSet } from '../tool.js'
import type { McpOptions } from './schema.js'
import { type Connecting, connect, type Session } from './session.js'

/** The longest that a timer can wait. The environment's `timeout` ends a call. */
const NO_TIMEOUT = 2 ** 31 - 1

function textOf({ content = [], structuredContent }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === 'text') return part.text
    if (part.type === 'resource' && 'text' in part.resource) return part.resource.text
    return `[${part.type === 'resource_link' ? part.uri : part.type}]`
  })
  return parts.length === 0 && structuredContent ? JSON.stringify(structuredContent) : parts.join('\n')
}

/** Where a session is kept: in an episode's state, or in the server's own. */
interface Seat {
  session?: Promise<Session> | undefined
}

async function greet(ctx: PluginContext, options: McpOptions): Promise<{ first: Session; connecting: Connecting }> {
  const tryWith = async (mode: Connecting['mode']) => {
    const connecting = { cwd: ctx.baseOf('command'), mode, signal: ctx.signal }
    return { first: await connect(options, connecting), connecting }
  }
  return tryWith('legacy').catch((error: unknown) =>
    tryWith('auto').catch(() => {
      ctx.signal.throwIfAborted()
      const [option, cause] = [options.url ? 'url' : 'command', (error as Error).cause]
      const reason = messageOf(error) + (cause ? `: ${messageOf(cause)}` : '')
      throw new InputError(`no MCP server answers (${reason}). Check the option "${option}".`)
    }),
  )
}

export async function openServer(ctx: PluginContext, options: McpOptions): Promise<ToolSet> {
  const { first, connecting } = await greet(ctx, options)
  const isShared = options.shared ?? !first.mayHaveState
  const common: Seat = { session: Promise.resolve(first) }
  async function leave(seat: Seat): Promise<void> {
    const { session } = seat
    seat.session = undefined
    await session?.then(
      ({ close }) => close(),
      () => {},
    )
  }
  ctx.onDispose(() => leave(common))

  const { tools: offered } = await first.client.listTools(undefined, { signal: ctx.signal })
  const instructions = first.client.getInstructions()
  if (!isShared) await leave(common)
  const names = offered.map(({ name }) => name)
  const unknown = options.include?.find((name) => !names.includes(name))
  if (unknown)
    throw new InputError(`the server has no tool "${unknown}".${suggest(unknown, names)} It has: ${names.join(', ')}.`)
  if (names.length === 0) throw new InputError('the server has no tools.')

  function seatOf({ state }: Pick<ToolContext, 'state'>): Seat {
    const key = `mcp:${ctx.id}`
    state[key] ??= {}
    return state[key] as Seat
  }

  async function call(name: string, args: Record<string, Json>, context: ToolContext): Promise<string> {
    const seat = isShared ? common : seatOf(context)
    seat.session ??= connect(options, connecting)
    const opening = seat.session
    const session = await opening.catch((error: unknown) => {
      if (seat.session === opening) seat.session = undefined
      throw new ToolFault(`the MCP server does not answer: ${messageOf(error)}`)
    })
    const result = await session.client
      .callTool({ name, arguments: args }, { signal: context.signal, timeout: NO_TIMEOUT })
      .catch(async (error: unknown) => {
        if (error instanceof ProtocolError || context.signal.aborted) throw error
        // The process was this episode's alone, so the model's calls ended it.
        if (!isShared && session.isOver && options.command) throw new Error('the server has exited')
        // A new session would lack an episode's state, so only a shared one is replaced.
        if (isShared && seat.session === opening) await leave(seat)
        throw new ToolFault(messageOf(error))
      })
    if (result.isError) throw new Error(textOf(result))
    return textOf(result)
  }

  const tools = offered
    .filter(({ name }) => options.include?.includes(name) ?? true)
    .map(({ name, description = '', inputSchema }): [string, Tool] => [
      // A name becomes a tag.
      name.replace(/[^\w-]/g, '_'),
      {
        description,
        parameters: inputSchema,
        run: (args, context) => call(name, args, context),
        close: (context) => leave(seatOf(context)),
      },
    ])
  return { tools, instructions, maxOpen: isShared ? Infinity : options.sessions }
}
