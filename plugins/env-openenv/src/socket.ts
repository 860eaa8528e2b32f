// One WebSocket, for which the server keeps one instance of its environment.
import { on, once } from 'node:events'
import type { Json } from '@rlvr/core'
import WebSocket from 'ws'

export interface Address {
  url: URL
  headers: Record<string, string> | undefined
}

export interface Observed {
  observation: Record<string, Json>
  reward: number | boolean | null
  done: boolean
}

export interface Refusal {
  code: string
  message: string
  /** Pydantic's, for an action that does not fit. */
  errors?: { loc: Json[]; msg: string }[]
}

export type Reply = { type: 'observation' | 'state'; data: Observed } | { type: 'error'; data: Refusal }

export interface Socket {
  send(type: 'reset' | 'step' | 'state', data?: Json): Promise<Reply>
  close(): Promise<void>
}

const MAX_MESSAGE_BYTES = 2 ** 24
const CONNECT_MS = 30_000

/** The loop takes this status for an outage, so it waits and then replays the episode. */
export const outage = (message: string): Error => Object.assign(new Error(message), { status: 503 })

export async function openSocket({ url, headers }: Address): Promise<Socket> {
  const socket = new WebSocket(new URL('ws', url), {
    headers,
    maxPayload: MAX_MESSAGE_BYTES,
    handshakeTimeout: CONNECT_MS,
  })
  const closed = new Promise((resolve) => socket.on('error', () => {}).once('close', resolve))
  // A server that is full says so at once, before it is asked anything.
  const messages = on(socket, 'message')
  await once(socket, 'open')
  return {
    async send(type, data) {
      socket.send(JSON.stringify({ type, data }), () => {})
      const reply = await Promise.race([messages.next(), closed.then(() => undefined)])
      if (!reply) throw outage('the OpenEnv server closed the connection')
      return JSON.parse(String(reply.value[0]))
    },
    async close() {
      // The server frees the session first, and then closes its side.
      socket.send(JSON.stringify({ type: 'close' }), () => {})
      const timer = setTimeout(() => socket.terminate(), CONNECT_MS / 10)
      await closed
      clearTimeout(timer)
    },
  }
}
