// One connection to an MCP server.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { messageOf } from '@rlvr/core'
import type { McpOptions } from './schema.js'

export interface Session {
  client: Client
  /** True for a process, and for an HTTP server that gave the session an id. */
  mayHaveState: boolean
  /** True once the server has ended the connection. */
  isOver: boolean
  close(): Promise<void>
}

export interface Connecting {
  cwd: string
  /** `legacy` is the handshake that opens a session. With `auto`, a server may choose the protocol that has none. */
  mode: 'legacy' | 'auto'
  signal: AbortSignal
}

/** Of the end of stderr. */
const KEPT_ERRORS = 400

export async function connect(
  { command, env, url, headers }: McpOptions,
  { cwd, mode, signal }: Connecting,
): Promise<Session> {
  const http = url ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }) : undefined
  const stdio =
    command && new StdioClientTransport({ command: command[0]!, args: command.slice(1), env, cwd, stderr: 'pipe' })
  let errors = ''
  stdio?.stderr?.on('data', (bytes: Buffer) => {
    errors = (errors + bytes).slice(-KEPT_ERRORS)
  })
  const client = new Client({ name: 'rlvr', version: '1.0.0' }, { versionNegotiation: { mode } })
  await client.connect(http ?? stdio!, { signal }).catch(async (error: unknown) => {
    await client.close()
    throw errors ? new Error(`${messageOf(error)}. It wrote: ${errors.trim()}`) : error
  })
  const session: Session = {
    client,
    mayHaveState: !http || http.sessionId !== undefined,
    isOver: false,
    async close() {
      // A server that has lost the session has nothing left to free.
      await http?.terminateSession().catch(() => {})
      await client.close()
    },
  }
  client.onclose = () => {
    session.isOver = true
  }
  return session
}
