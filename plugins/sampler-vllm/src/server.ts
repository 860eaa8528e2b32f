// One vLLM server's routes, and what each of its answers means.
import { setTimeout as sleep } from 'node:timers/promises'
import { HttpClient, HttpError, type Reply } from '@rlvr/http'
import type { VllmOptions } from './options.js'

const MAX_REPLY_BYTES = 64 * 2 ** 20
/** Deadlines for routes that do next to no work. */
const QUICK_SECONDS = 30
const UNLOAD_SECONDS = 5
/** A network disk may take a moment to show new files. */
const SLOW_DISK_MS = 2000

export interface AdapterFiles {
  name: string
  /** On the server's disk. */
  path: string
  rank: number
}

/** Its methods throw an `HttpError`. One that is not retryable says what to change in the server or the config. */
export class Server {
  private readonly client: HttpClient
  /** Loads that have succeeded or are under way, by name. */
  private readonly loads = new Map<string, Promise<void>>()
  /** Every adapter that the server may hold, since a load whose answer was lost may have taken place. */
  private readonly held = new Set<string>()

  constructor(
    readonly address: string,
    key: string | undefined,
    private readonly options: Pick<VllmOptions, 'timeout' | 'apiKeyEnv'>,
    /** Fires when the plugin closes. */
    private readonly closing: AbortSignal,
  ) {
    this.client = new HttpClient({
      proxied: 'none',
      headers: { authorization: key && `Bearer ${key}` },
      secrets: [key],
    })
  }

  /** Infinity if the server does not say, as behind a gateway that passes on only some routes. */
  async contextLength(signal: AbortSignal): Promise<number> {
    const { status, error, json } = await this.send('/v1/models', undefined, this.quick, signal)
    if (error && status !== 404) throw this.withFix(error)
    const length: unknown = Object(json).data?.[0]?.max_model_len
    return typeof length === 'number' && length > 0 ? length : Infinity
  }

  /** Asks for a token, since the other routes still answer when the engine behind them hangs. */
  async probe(): Promise<void> {
    const { error } = await this.send('/v1/completions', { prompt: [0], max_tokens: 1 }, this.quick, this.closing)
    if (error?.retryable) throw error
    // It may have restarted, with no adapters.
    this.loads.clear()
  }

  /** Loads the adapter first, if need be. */
  async complete(adapter: AdapterFiles, fields: object, signal: AbortSignal): Promise<unknown> {
    await orAbort(this.loadOnce(adapter), signal)
    const body = { model: adapter.name, ...fields }
    const { status, error, json } = await this.send('/v1/completions', body, this.options.timeout, signal)
    if (!error) return json
    throw status === 404 ? new HttpError('bad-reply', `has lost the adapter: it ${error.message}`) : this.withFix(error)
  }

  /** Never fails. An adapter that could not be unloaded is tried again the next time. */
  async unloadAllBut(kept: readonly string[]): Promise<void> {
    const unloading = [...this.held]
      .filter((name) => !kept.includes(name))
      .map(async (name) => {
        this.loads.delete(name)
        const seconds = Math.min(UNLOAD_SECONDS, this.options.timeout)
        const { error } = await this.send('/v1/unload_lora_adapter', { lora_name: name }, seconds)
        if (!error?.retryable) this.held.delete(name)
      })
    await Promise.allSettled(unloading)
  }

  async close(): Promise<void> {
    await this.unloadAllBut([])
    await this.client.close()
  }

  /** A GET without `json`. Closing the connection, at the deadline or on the signal, makes vLLM drop the work. */
  private send(path: string, json: object | undefined, seconds: number, signal?: AbortSignal): Promise<Reply> {
    return this.client.send(this.address + path, { json, seconds, maxBytes: MAX_REPLY_BYTES, signal })
  }

  private get quick(): number {
    return Math.min(QUICK_SECONDS, this.options.timeout)
  }

  private loadOnce(adapter: AdapterFiles): Promise<void> {
    if (!this.loads.has(adapter.name)) this.loads.set(adapter.name, this.load(adapter))
    return this.loads.get(adapter.name)!
  }

  private async load(adapter: AdapterFiles, looksAgain = true): Promise<void> {
    const { name, path, rank } = adapter
    this.held.add(name)
    const body = { lora_name: name, lora_path: path }
    const { status, error, text } = await this.send('/v1/load_lora_adapter', body, this.options.timeout, this.closing)
    // No two sets of weights share a name, so a duplicate is our own earlier attempt.
    if (!error || (status === 400 && /already|duplicate/i.test(text))) return
    const problem = `cannot load the adapter: it ${error.message}`
    const refusal = (fix: string): HttpError => new HttpError('refused', `${problem}. ${fix}`)
    if (/lora[ _-]rank/i.test(text)) throw refusal(`Start it with a --max-lora-rank of ${rank} or more`)
    if (text.includes(path) || /no adapter|no such file/i.test(text)) {
      if (!looksAgain) throw refusal(`It must be able to read ${path}. Set "folder" to one that it shares`)
      await sleep(SLOW_DISK_MS, undefined, { signal: this.closing })
      return this.load(adapter, false)
    }
    if ([404, 405].includes(status) || /not enabled|lora_manager/i.test(text)) {
      throw refusal('Start it with --enable-lora and VLLM_ALLOW_RUNTIME_LORA_UPDATING=True')
    }
    throw this.withFix(error, problem)
  }

  private withFix({ code, retryable, message }: HttpError, problem = message): HttpError {
    const fix =
      code === 'unauthorized'
        ? `Put its key in the environment variable ${this.options.apiKeyEnv}`
        : "Check that it is vLLM, and that it serves the run's model"
    return new HttpError(code, retryable ? problem : `${problem}. ${fix}`)
  }
}

/** Stops waiting on an abort, while the work goes on for the others that share it. */
function orAbort(work: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort)
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}
