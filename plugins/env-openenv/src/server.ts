// What a server says of itself: the form of its actions, and how many sessions it takes.
import { InputError, type Json, messageOf } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { HttpClient } from '@rlvr/http'
import type { Declaration } from '@rlvr/tool-calls'
import { type Address, openSocket, type Socket } from './socket.js'

export interface Survey {
  /** A JSON Schema. */
  action: Record<string, unknown>
  /** By name, if its actions are calls of MCP tools. */
  tools: Map<string, Declaration> | undefined
  sessions: number
}

const [MOST_SESSIONS, SECONDS] = [32, 30]

async function actionSchemaOf({ url, headers }: Address, signal: AbortSignal): Promise<Survey['action']> {
  const http = new HttpClient({ headers, secrets: Object.values(headers ?? {}) })
  try {
    const { json, error } = await http.send(new URL('schema', url), { seconds: SECONDS, signal, maxBytes: 2 ** 22 })
    if (isObject(json) && isObject(json.action)) return json.action
    throw error ?? new Error('/schema describes no action')
  } finally {
    await http.close()
  }
}

async function toolsOf(socket: Socket): Promise<Survey['tools']> {
  const reply = await socket.send('step', { type: 'list_tools' })
  const tools = reply.type === 'error' ? undefined : reply.data.observation.tools
  if (!Array.isArray(tools)) return undefined
  const listed = tools as { name: string; description: string; input_schema: Record<string, Json> }[]
  return new Map(listed.map(({ name, description, input_schema }) => [name, { description, parameters: input_schema }]))
}

/** The limit is published nowhere, and is 1 unless the server's author raised it. So sessions are opened until one is refused. */
export async function survey(address: Address, sessions: number | undefined, signal: AbortSignal): Promise<Survey> {
  const sockets: Socket[] = []
  try {
    const action = await actionSchemaOf(address, signal)
    let taken = 0
    while (taken < (sessions ? 1 : MOST_SESSIONS) && !signal.aborted) {
      sockets.push(await openSocket(address))
      const reply = await sockets.at(-1)!.send('state')
      if (reply.type !== 'error' || !['CAPACITY_REACHED', 'FACTORY_ERROR'].includes(reply.data.code)) taken++
      else if (taken > 0) break
      else throw new Error(reply.data.message)
    }
    // An environment of its own actions might take the request for one.
    const hasTools = ['Action', 'CallToolAction', 'ListToolsAction'].includes(String(action.title))
    return { action, tools: hasTools ? await toolsOf(sockets[0]!) : undefined, sessions: sessions ?? taken }
  } catch (error) {
    signal.throwIfAborted()
    throw new InputError(
      `no OpenEnv server is ready at ${address.url.host} (${messageOf(error)}). Start it, or fix the option "url".`,
    )
  } finally {
    await Promise.all(sockets.map((socket) => socket.close()))
  }
}
