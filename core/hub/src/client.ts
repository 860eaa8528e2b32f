// Requests to the Hub, for models and data sets alike.
import { setTimeout as sleep } from 'node:timers/promises'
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
import { offTheClock } from './clock.js'
import type { HubSettings } from './settings.js'

const RETRIES = 3
/** The Hub's windows last 5 minutes, so a limit that outlasts these will not pass by itself. */
const MAX_WAITS = 10
const MAX_WAIT_SECONDS = 3600

export interface HubOptions {
  signal?: AbortSignal | undefined
  /** Called as files download. */
  onProgress?: ((progress: Progress) => void) | undefined
  onWarning?(text: string): void
}

export class HubClient {
  readonly #http: HttpClient
  #token: string | undefined

  constructor(
    readonly settings: HubSettings,
    readonly options: HubOptions,
    proxied: ClientOptions['proxied'],
  ) {
    this.#http = new HttpClient({ proxied, secrets: [settings.token] })
    this.#token = settings.token
  }

  /** Waits out a rate limit. Throws what another attempt may get past. Any other status is the caller's to read. */
  send(url: URL, options: RequestOptions, read?: BodyReader): Promise<Reply> {
    const ask = (token: string | undefined): Promise<Reply> => {
      const headers = { ...options.headers, authorization: token && `Bearer ${token}`, 'accept-encoding': 'identity' }
      return this.#patiently(() => this.#http.send(url, { ...options, headers, signal: this.options.signal }, read))
    }
    return offTheClock(async () => {
      // Listings and redirects may lead anywhere, and only the Hub itself may see the token.
      const token = url.origin === this.settings.endpoint.origin ? this.#token : undefined
      const reply = await ask(token)
      if (!token || reply.status !== 401) return reply
      // The Hub refuses an expired token even for what is public.
      const anonymous = await ask(undefined)
      if (anonymous.status === 401) return reply
      this.#token = undefined
      this.options.onWarning?.(`${this.#renewal()} Until then, only what is public can be fetched.`)
      return anonymous
    })
  }

  /** Repeats `attempt` while its fault may pass. `label` names what it fetches. */
  retry<T>(label: string, attempt: () => Promise<T>): Promise<T> {
    const options = { retries: RETRIES, backoff: 0.75, signal: this.options.signal }
    return offTheClock(() => retry(attempt, options)).catch((error: unknown) => {
      if (!(error instanceof HttpError)) throw error
      throw error.code === 'rate-limited' ? this.#limited() : this.failure(label, `it ${error.message}`)
    })
  }

  failure(label: string, why: string): InputError {
    return new InputError(
      `Could not fetch ${label} from ${this.settings.endpoint.origin}: ${why}. ` +
        'Check the name, the network, HTTPS_PROXY and HF_ENDPOINT, and run again; or give a local path.',
    )
  }

  /** What to do about the token, where the Hub has refused a repository with this status. */
  accessAdvice(status: number): string {
    const { token, tokenSource } = this.settings
    if (!token) return 'For a private or gated repository, set HF_TOKEN to a token that has access.'
    if (status === 401) return this.#renewal()
    return `For a private or gated repository, check that the token in ${tokenSource} has access.`
  }

  report(label: string, done: number, total: number): void {
    if (this.settings.progress) this.options.onProgress?.({ label, done, total, unit: 'bytes' })
  }

  async #patiently(ask: () => Promise<Reply>): Promise<Reply> {
    const { signal, onWarning } = this.options
    for (let waits = 0; ; waits++) {
      const reply = await ask()
      const { error } = reply
      if (!error?.retryable) return reply
      if (error.code !== 'rate-limited' || error.retryAfter === 0) throw error
      const seconds = Math.ceil(error.retryAfter / 1000)
      if (waits === MAX_WAITS || seconds > MAX_WAIT_SECONDS) throw this.#limited(`in ${seconds} s`)
      onWarning?.(`The Hub's rate limit is reached. Waiting ${seconds} s for it to reset. ${this.#higherLimit()}`)
      await sleep(error.retryAfter, undefined, { signal })
    }
  }

  #limited(when = 'in a few minutes'): InputError {
    const { origin } = this.settings.endpoint
    return new InputError(`The rate limit of ${origin} is reached (429). Run again ${when}. ${this.#higherLimit()}`)
  }

  #higherLimit(): string {
    return this.#token
      ? 'The limit applies to your account. The HF_TOKEN of a paid account has a higher limit.'
      : 'For a higher limit, set HF_TOKEN or run `hf auth login`.'
  }

  #renewal(): string {
    const { tokenSource } = this.settings
    const fix = /^\w+$/.test(tokenSource) ? 'Set it to a new one.' : 'Log in again with `hf auth login`.'
    return `The Hub refuses the token in ${tokenSource}, which may have expired. ${fix}`
  }
}
