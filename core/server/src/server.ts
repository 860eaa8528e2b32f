// Listens, and stops.
import { once } from 'node:events'
import { createServer, type Server, STATUS_CODES } from 'node:http'
import { type AddressInfo, isIPv6 } from 'node:net'
import type { Duplex } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { getRequestListener } from '@hono/node-server'
import { codeOf, InputError, messageOf } from '@rlvr/contracts'
import { createApp } from './app.js'
import type { Backend } from './backend.js'
import { ApiError } from './errors.js'
import { isLoopback } from './guards.js'
import { LIMITS, type Limits } from './limits.js'
import { Work } from './work.js'

export interface ServerOptions {
  /** The default is 127.0.0.1. Any address but loopback needs `acceptsKey`. */
  host?: string | undefined
  /** With 0, the default, the system picks one. */
  port?: number | undefined
  /** Judges each request's bearer token. */
  acceptsKey?: ((key: string) => boolean) | undefined
  /** Whose web pages may call it, such as `http://localhost:5173`. */
  origins?: readonly string[] | undefined
  limits?: Partial<Limits> | undefined
  /** Gets each failure that the client sees as a 500. */
  report(error: unknown): void
}

export interface ApiServer {
  /** The base URL for a client, which ends in /v1. */
  url: string
  /** Fails the requests in progress with a 503. */
  close(): Promise<void>
}

/** Longer than clients keep an idle connection, so that none closes as it is reused. */
const KEEP_ALIVE_MS = 65_000
/** For the last errors to reach their clients. */
const CLOSING_MS = 1000

const HTTP_FAULTS: Record<string, ApiError> = {
  HPE_HEADER_OVERFLOW: new ApiError(431, 'request_too_large', 'The headers are too large.'),
  ERR_HTTP_REQUEST_TIMEOUT: new ApiError(408, 'request_timeout', 'The request took too long to arrive.'),
}
const MALFORMED = new ApiError(400, 'invalid_request', 'The request is not valid HTTP.')

/** Node would answer with no body. */
function refuseMalformed(error: Error, socket: Duplex): void {
  const { status, body } = HTTP_FAULTS[codeOf(error) ?? ''] ?? MALFORMED
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\ncontent-type: application/json`
  if (socket.writable) socket.write(`${head}\r\n\r\n${JSON.stringify(body)}`)
  socket.destroy()
}

async function listen(server: Server, host: string, port: number): Promise<string> {
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    if (codeOf(error) === 'EADDRINUSE')
      throw new InputError(`Port ${port} is in use. Choose another with --port, or --port 0 for any free one.`)
    throw new InputError(
      `Cannot listen on ${host}, port ${port} (${messageOf(error)}). Choose another --host or --port.`,
    )
  })
  const bound = server.address() as AddressInfo
  const address = { '0.0.0.0': '127.0.0.1', '::': '::1' }[bound.address] ?? bound.address
  return `http://${isIPv6(address) ? `[${address}]` : address}:${bound.port}/v1`
}

/** It listens before it calls `open`, so that a wrong address is found before a model loads. Early requests wait. */
export async function startServer(open: () => Backend | Promise<Backend>, options: ServerOptions): Promise<ApiServer> {
  const { host = '127.0.0.1', port = 0, origins = [], acceptsKey, report } = options
  if (!acceptsKey && !isLoopback(host))
    throw new InputError(`Other machines can reach ${host}, so the server needs a key.`, { code: 'needs-key' })
  const limits = { ...LIMITS, ...options.limits }
  const requestTimeout = limits.requestSeconds * 1000
  const server = createServer({
    requestTimeout,
    connectionsCheckingInterval: requestTimeout / 10,
    keepAliveTimeout: KEEP_ALIVE_MS,
    // The listener refuses such a request, in the API's form.
    requireHostHeader: false,
  })
  server.maxConnections = limits.connections
  const work = new Work(limits, report)
  const listening = listen(server, host, port)
  const backend = listening.then(open)
  const listener = getRequestListener(createApp({ backend, work, limits, origins, acceptsKey, report }).fetch, {
    overrideGlobalObjects: false,
    errorHandler: () => MALFORMED.toResponse(),
  })
  server.on('clientError', refuseMalformed)
  server.on('request', (incoming, outgoing) => {
    // Silence with nothing left to send is the server's own.
    outgoing.setTimeout(limits.stallSeconds * 1000, () => outgoing.writableLength > 0 && outgoing.destroy())
    outgoing.once('finish', () => server.listening || incoming.socket.end())
    void listener(incoming, outgoing)
  })

  async function close(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve))
    work.stop()
    await Promise.race([closed, sleep(CLOSING_MS, undefined, { ref: false })])
    server.closeAllConnections()
    await closed
  }
  try {
    await backend
    return { url: await listening, close }
  } catch (error) {
    await close()
    throw error
  }
}
