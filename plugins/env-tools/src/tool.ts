import { type Awaitable, InputError, type Json, type Plugin, type Task } from '@rlvr/core'

export interface ToolContext {
  task: Task
  /** This episode's own. It starts empty, and its tools share it. */
  state: Record<string, unknown>
  /** Fires on Ctrl-C, and when the call's time is up. */
  signal: AbortSignal
}

/** The model knows a tool by its instance id. */
export interface Tool<Arguments = Record<string, Json>> {
  readonly description: string
  /** A JSON Schema of type `object`. `run` gets only arguments that meet it, with its defaults filled in. */
  readonly parameters: object
  /** True if it keeps a deadline of its own, so that waiting for its turn is not held against the model. */
  readonly bounded?: boolean
  /** The result goes back to the model, and so does the message of any error but a `ToolFault`. */
  run(args: Arguments, context: ToolContext): Awaitable<Json>
  /** Called once for each episode, however it ends, to release what `run` has put in `state`. */
  close?(context: Omit<ToolContext, 'signal'>): unknown
}

/** Tools that come together, as an MCP server's do. The model knows each by its own name. */
export interface ToolSet {
  readonly tools: [name: string, tool: Tool][]
  /** For the system message. */
  readonly instructions?: string | undefined
  /** The most episodes that may use it at once. */
  readonly maxOpen?: number
}

declare module '@rlvr/core' {
  interface Services {
    tool: Tool | ToolSet
  }
}

/** A tool failed for a reason that the model cannot cause. The call is tried again, and then the episode is unscorable. */
export class ToolFault extends Error {
  override readonly name = 'ToolFault'
}

/** A plugin from one tool. Its name is the default id. */
export function defineTool<Arguments = Record<string, Json>>(
  tool: Tool<Arguments> & { name: string },
): Plugin<Record<string, never>> {
  if (typeof tool.run !== 'function') throw new InputError(`The tool "${tool.name}" needs a function "run".`)
  return { name: tool.name, kernel: '^1.0.0', provides: ['tool'], setup: (ctx) => ctx.provide('tool', tool as Tool) }
}
