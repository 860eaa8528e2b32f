// The connections of one client: direct, or through the proxy that the environment names for each address.
import { InputError } from '@rlvr/contracts'
import { getProxyForUrl } from 'proxy-from-env'
import { Agent, type Dispatcher, fetch, interceptors, ProxyAgent } from 'undici'

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/
/** Many servers close a connection after 5 idle seconds, and a request sent just then would be lost. */
const keepAliveTimeout = 2000

/** The hosts to which the environment's proxy applies. `remote` leaves out loopback. */
export type Proxied = 'all' | 'remote' | 'none'

export class Routes {
  readonly #direct = new Agent({ keepAliveTimeout })
  readonly #proxies = new Map<string, Dispatcher>()
  /** Each hop of a redirect is routed anew. undici drops `authorization` when a hop leaves the origin. */
  readonly dispatcher = this.#direct.compose(
    () => (options, handler) => this.#agentFor(new URL(options.origin!)).dispatch(options, handler),
    interceptors.redirect(),
  )

  constructor(private readonly proxied: Proxied) {}

  fetch(url: string, init: object): Promise<unknown> {
    return fetch(url, { ...init, dispatcher: this.dispatcher })
  }

  async close(): Promise<void> {
    await Promise.all([this.#direct, ...this.#proxies.values()].map((agent) => agent.destroy()))
  }

  #agentFor(url: URL): Dispatcher {
    const isDirect = this.proxied === 'none' || (this.proxied === 'remote' && LOOPBACK.test(url.hostname))
    const uri = isDirect ? '' : getProxyForUrl(url.href)
    if (!uri) return this.#direct
    if (!/^https?:/i.test(uri) || !URL.canParse(uri)) {
      throw new InputError('HTTPS_PROXY, HTTP_PROXY or ALL_PROXY must be an http:// or https:// address.')
    }
    if (!this.#proxies.has(uri)) this.#proxies.set(uri, new ProxyAgent({ uri, proxyTunnel: false, keepAliveTimeout }))
    return this.#proxies.get(uri)!
  }
}
