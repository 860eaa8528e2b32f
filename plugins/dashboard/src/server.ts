// The HTTP server. It writes no file, and it never sends a file as it is.
import { once } from 'node:events'
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import { type AddressInfo, isIP } from 'node:net'
import { hostname } from 'node:os'
import { json } from 'node:stream/consumers'
import { InputError, messageOf } from '@rlvr/core'
import { Catalog } from './catalog.js'
import { isStranger } from './owner.js'
import { renderPage } from './page.js'
import { type Loader, Playground } from './playground.js'
import type { Utterance } from './protocol.js'
import { ASK, answer, Refusal, type Speech } from './routes.js'

const FIRST_PORT = 7587
const PORTS_TRIED = 20
/** Each takes a file descriptor, which a run in this process needs too. */
const MOST_CONNECTIONS = 128
const MOST_QUESTION_BYTES = 2 ** 20

const NO_LOADER = 'Only "rlvr ui" loads models. Open the run with it, once training has ended.'
const NOT_TO_ALL =
  'Other machines can reach this dashboard, so it loads no model. Start "rlvr ui" without --host, and use a tunnel.'

const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'; sandbox",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
}

export interface ServeOptions {
  /** The default is the first free one from 7587 on. With 0, the system picks. */
  port?: number | undefined
  host?: string | undefined
}

export interface Dashboard {
  url: string
  /** True if other machines may reach it. */
  exposed: boolean
  /** When a page last asked for data, on the clock of `performance.now()`. */
  askedAt(): number | undefined
  close(): Promise<void>
}

/**
 * Another site can point its own name at this machine, and so read from it. An address cannot be pointed elsewhere.
 * The port is free to differ, as it does through a tunnel.
 */
function isOurName(header: string | undefined, names: string[]): boolean {
  const [, name] = /^(\[[\da-f:.]+\]|[\w.-]+)(?::\d+)?$/.exec(header?.toLowerCase() ?? '') ?? []
  return name !== undefined && (names.includes(name) || isIP(name.replace(/^\[|\]$/g, '')) !== 0)
}

async function listen(server: Server, host: string, port: number | undefined): Promise<AddressInfo> {
  for (let tried = 0; ; tried++) {
    try {
      await once(server.listen(port ?? (tried < PORTS_TRIED ? FIRST_PORT + tried : 0), host), 'listening')
      return server.address() as AddressInfo
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      if ((code === 'EADDRINUSE' || code === 'EACCES') && port === undefined && tried < PORTS_TRIED) continue
      throw new InputError(
        code === 'EADDRINUSE'
          ? `Port ${port ?? FIRST_PORT} is in use. Choose another, or 0 for any free one.`
          : `The dashboard cannot listen on ${host} (${messageOf(error)}). Choose another host or port.`,
      )
    }
  }
}

/** No other site can post JSON here, since a browser would first ask leave, which is never given. */
async function bodyOf(request: IncomingMessage): Promise<unknown> {
  const { 'content-type': type, 'content-length': length } = request.headers
  if (type !== 'application/json') throw new Refusal(415, 'Send the question as JSON.')
  if (!(Number(length) <= MOST_QUESTION_BYTES)) throw new Refusal(413, 'A question may have 1 MB. Shorten it.')
  return json(request).catch(() => undefined)
}

/** Serves the run in `folder`, or the runs below it. Without a `loader`, it loads no model. */
export async function serve(folder: string, options: ServeOptions = {}, loader?: Loader): Promise<Dashboard> {
  const { port, host = '127.0.0.1' } = options
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= 65535)) {
    throw new InputError('The port must be a whole number from 0 to 65535.')
  }
  const catalog = new Catalog(folder)
  const page = renderPage()
  const playground = loader && new Playground(loader)
  const names = ['localhost', host.toLowerCase()]
  let askedAt: number | undefined

  async function respond(request: IncomingMessage, response: ServerResponse) {
    const { method, headers, socket, url: path = '' } = request
    if (!isOurName(headers.host, names)) throw new Refusal(403, 'Open the dashboard as localhost, or by its address.')
    if (!path.startsWith('/')) throw new Refusal(400, 'The address must start with a slash.')
    const url = new URL(`http://localhost${path}`)
    const methods = url.pathname === ASK ? ['POST'] : ['GET', 'HEAD']
    if (!methods.includes(method!)) throw new Refusal(405, `This address takes ${methods.join(' or ')}.`)
    if (url.pathname === '/') {
      const policy = `${page.policy}; frame-ancestors 'none'`
      return send(response, 200, 'text/html', page.html, { 'content-security-policy': policy })
    }
    if (/^(cross|same)-site$/.test(String(headers['sec-fetch-site']))) {
      throw new Refusal(403, 'Only the dashboard may ask for its data.')
    }
    if (!exposed && (await isStranger(socket))) throw new Refusal(403, 'This dashboard belongs to another user.')
    askedAt = performance.now()
    const site = { catalog, playground: exposed ? NOT_TO_ALL : (playground ?? NO_LOADER) }
    const result = await answer(site, url, method === 'POST' ? await bodyOf(request) : undefined)
    if ('speech' in result) return stream(response, result.speech)
    if ('json' in result) return send(response, 200, 'application/json', JSON.stringify(result.json))
    send(response, 200, 'text/html', result.html, {
      'content-disposition': `attachment; filename="${result.download}"`,
    })
  }

  const server = createServer((request, response) =>
    respond(request, response).catch((error: unknown) => {
      const status = error instanceof Refusal ? error.status : 500
      send(response, status, 'application/json', JSON.stringify({ error: messageOf(error) }))
    }),
  )
  server.maxConnections = MOST_CONNECTIONS
  const bound = await listen(server, host, port)
  const exposed = !/^(127\.|::1$)/.test(bound.address)
  if (exposed) names.push(hostname().toLowerCase())
  const shown = /^(0\.0\.0\.0|::)$/.test(host) ? 'localhost' : host.includes(':') ? `[${host}]` : host
  return {
    url: `http://${shown}:${bound.port}/`,
    exposed,
    askedAt: () => askedAt,
    async close() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await Promise.all([closed, playground?.close()])
    },
  }
}

function send(response: ServerResponse, status: number, type: string, body: string, more = {}): void {
  response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8`, ...more }).end(body)
}

/** A line of JSON for each utterance. The work stops when the page leaves. */
async function stream(response: ServerResponse, speech: Speech): Promise<void> {
  const left = new AbortController()
  response.on('close', () => left.abort())
  response.writeHead(200, { ...HEADERS, 'content-type': 'application/jsonl; charset=utf-8' }).flushHeaders()
  const say = (utterance: Utterance): void => void response.write(`${JSON.stringify(utterance)}\n`)
  await speech(say, left.signal).catch((error: unknown) => say({ error: messageOf(error) }))
  response.end()
}
