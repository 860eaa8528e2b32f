// Requests to the Hub, for models and data sets alike.
import { InputError, type Progress } from '@rlvr/contracts'
import {
  type BodyReader,
  type ClientOptions,
  HttpClient,
  HttpError,
  type Reply,
  type RequestOptions,
  retry,
} from '@rlvr/http'
import type { HubSettings } from './settings.js'

const RETRIES = 3

export interface HubOptions {
  signal?: AbortSignal | undefined
  /** Called as files download. */
  onProgress?: ((progress: Progress) => void) | undefined
  onWarning?(text: string): void
}

export class HubClient {
  readonly #http: HttpClient

  constructor(
    readonly settings: HubSettings,
    readonly options: HubOptions,
    proxied: ClientOptions['proxied'],
  ) {
    this.#http = new HttpClient({ proxied, secrets: [settings.token] })
  }

  /** Throws what another attempt may get past. Any other status is the caller's to read. */
  async send(url: URL, options: RequestOptions, read?: BodyReader): Promise<Reply> {
    const { endpoint, token } = this.settings
    // Listings and redirects may lead anywhere, and only the Hub itself may see the token.
    const authorization = token && url.origin === endpoint.origin ? `Bearer ${token}` : undefined
    const headers = { ...options.headers, authorization, 'accept-encoding': 'identity' }
    const reply = await this.#http.send(url, { ...options, headers, signal: this.options.signal }, read)
    if (reply.error?.retryable) throw reply.error
    return reply
  }

  /** Repeats `attempt` while its fault may pass. `label` names what it fetches. */
  retry<T>(label: string, attempt: () => Promise<T>): Promise<T> {
    return retry(attempt, { retries: RETRIES, backoff: 0.75, signal: this.options.signal }).catch((error: unknown) => {
      throw error instanceof HttpError ? this.failure(label, `it ${error.message}`) : error
    })
  }

  failure(label: string, why: string): InputError {
    return new InputError(
      `Could not fetch ${label} from ${this.settings.endpoint.origin}: ${why}. ` +
        'Check the name, the network, HTTPS_PROXY and HF_ENDPOINT, and run again; or give a local path.',
    )
  }

  report(label: string, done: number, total: number): void {
    if (this.settings.progress) this.options.onProgress?.({ label, done, total, unit: 'bytes' })
  }
}
