// A server that keeps vLLM's documented contract, traps included, and samples from the real ONNX engine.
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { type Adapter, Kernel, resolvePlan } from '@rlvr/core'
import engine from '@rlvr/plugin-engine-onnx'
import model from '@rlvr/plugin-model-hf'
import { tinyModel } from './models.js'

/** What a request that leaves a field out gets, as from a model's generation_config.json. */
const GENERATION_CONFIG = { temperature: 0.6, top_p: 0.8, top_k: 20, min_p: 0.05, repetition_penalty: 1.1 }

// biome-ignore lint/suspicious/noExplicitAny: a request's body is whatever the client sent
type Body = Record<string, any>
type Reply = [status: number, body: object | string]

const failure = (code: number, message: string): Reply => [
  code,
  { error: { message, type: 'Error', param: null, code } },
]

/** Rounding as a real server's looks from outside: unbiased, the same for the same input, and `size` on average. */
const blurred = (logprobs: number[], size: number): number[] =>
  logprobs.map((logprob) => Math.min(0, logprob + (size * Math.PI * Math.sin(1e6 * logprob)) / 2))

/** One engine, which any number of servers share by taking turns. */
export async function openBackend(folder = tinyModel()) {
  const plugins = [
    { use: model, id: 'model', options: { name: folder } },
    { use: engine, id: 'engine', options: { rank: 1, threads: 1 } },
  ]
  const kernel = new Kernel(await resolvePlan({ plugins }))
  const [source, sampler, learner] = [
    await kernel.get('model'),
    await kernel.get('sampler'),
    await kernel.get('learner'),
  ]
  const base = await learner.getAdapter()
  let current = base
  let queue: Promise<unknown> = Promise.resolve()

  async function generate(adapter: Adapter, promptIds: number[], body: Body, j: number, flags: Flags) {
    if (current !== adapter) await learner.setAdapter(adapter)
    current = adapter
    const { temperature, top_k, top_p, max_tokens = 16, seed = Math.floor(Math.random() * 1e9), stop } = body
    const request = { promptIds, temperature, topK: top_k || undefined, topP: top_p, maxTokens: max_tokens, stop }
    const [[reply]] = await sampler.sample([{ ...request, seeds: [seed + j], ignoreStopIds: body.ignore_eos }])
    const spans = [{ start: 0, end: reply.tokens.length, version: 0 }]
    const asDrawn = flags.processed || temperature === 1
    const [{ logprobs }] = asDrawn ? [reply] : await learner.score([{ promptIds, tokens: reply.tokens, spans }])
    const isTrained = Object.values(adapter.modules).some(({ b }) => b.data.some(Boolean))
    const rounding = flags.rounding?.[isTrained ? 'trained' : 'untrained'] ?? 0
    return {
      text: source.tokenizer.decode(reply.tokens),
      finish_reason: reply.stop === 'length' ? 'length' : 'stop',
      logprobs: typeof body.logprobs === 'number' ? { token_logprobs: blurred(logprobs, rounding) } : null,
      token_ids: body.return_token_ids ? reply.tokens : null,
      prompt_token_ids: body.return_token_ids ? promptIds : null,
    }
  }
  return {
    source,
    base,
    generate(...args: Parameters<typeof generate>) {
      const choice = queue.then(() => generate(...args))
      queue = choice.catch(() => {})
      return choice
    },
    close: () => kernel.close(),
  }
}

export type Backend = Awaited<ReturnType<typeof openBackend>>

export interface Flags {
  apiKey?: string
  /** As with `--logprobs-mode processed_logprobs`. */
  processed?: boolean
  /** The mean error of its logprobs, in nats. Without it the server is exact, as with `--dtype float32`. */
  rounding?: { untrained: number; trained: number }
  maxModelLen?: number
  maxLoraRank?: number
  /** As without `VLLM_ALLOW_RUNTIME_LORA_UPDATING`. */
  fixedAdapters?: boolean
  /** From a path in a request to the one on this machine. */
  mount?(path: string): string
}

/** About the worst that plugins/sampler-vllm/README.md reports for a real server in its default dtype. */
export const BFLOAT16: Flags = { rounding: { untrained: 0.05, trained: 0.15 } }

export class TestVllm {
  url = ''
  readonly adapters = new Map<string, Adapter>()
  readonly requests: { path: string; body: Body }[] = []
  /** Answers in the server's place, or lets it answer. `hang` never answers, and `reset` drops the connection. */
  intercept?: (path: string, body: Body) => Reply | 'hang' | 'reset' | undefined
  /** From now on, a new name gets the weights that were loaded last. */
  isStuck = false
  /** The prefix cache is keyed by name, so a name that is used again keeps its first weights. */
  private readonly cached = new Map<string, Adapter>()
  private readonly http = createServer((request, response) => void this.handle(request, response))

  constructor(
    private readonly backend: Backend,
    private readonly flags: Flags = {},
  ) {}

  async start(): Promise<this> {
    await once(this.http.listen(0, '127.0.0.1'), 'listening')
    this.url = `http://127.0.0.1:${(this.http.address() as AddressInfo).port}`
    return this
  }

  stop(): void {
    this.http.close().closeAllConnections()
  }

  /** The bodies of the requests to a route. */
  sent(route: string): Body[] {
    return this.requests.filter(({ path }) => path === `/v1/${route}`).map(({ body }) => body)
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path, body] = [request.url!, (await json(request).catch(() => ({}))) as Body]
    this.requests.push({ path, body })
    const { apiKey } = this.flags
    const given = request.headers.authorization
    const refusal: Reply | undefined =
      apiKey && given !== `Bearer ${apiKey}` ? [401, { error: `Unauthorized: ${given}` }] : undefined
    const reply =
      refusal ??
      this.intercept?.(path, body) ??
      (await this.route(path, body).catch((error) => failure(500, `${error}`)))
    if (reply === 'reset') request.socket.destroy()
    if (typeof reply === 'string') return
    response.writeHead(reply[0]).end(typeof reply[1] === 'string' ? reply[1] : JSON.stringify(reply[1]))
  }

  private async route(path: string, body: Body): Promise<Reply> {
    const { maxModelLen = 2048, fixedAdapters } = this.flags
    if (path === '/v1/models') return [200, { data: [{ id: 'base', max_model_len: maxModelLen }] }]
    if (path === '/v1/completions') return this.complete({ ...GENERATION_CONFIG, ...body }, maxModelLen)
    if (path === '/v1/load_lora_adapter' && !fixedAdapters) return this.load(body)
    if (path !== '/v1/unload_lora_adapter' || fixedAdapters) return [404, { detail: 'Not Found' }]
    if (this.adapters.delete(body.lora_name)) return [200, `Success: LoRA adapter '${body.lora_name}' removed.`]
    return failure(404, `The lora adapter '${body.lora_name}' cannot be found.`)
  }

  private async load({ lora_name: name, lora_path: path }: Body): Promise<Reply> {
    const { maxLoraRank = 16, mount = String } = this.flags
    if (this.adapters.has(name)) return failure(400, `The lora adapter '${name}' has already been loaded.`)
    if (!existsSync(mount(path))) return failure(404, `Loading lora ${name} failed: No adapter found for ${path}`)
    const adapter = await this.backend.source.readAdapter(mount(path))
    if (adapter.rank > maxLoraRank) {
      return failure(500, `LoRA rank ${adapter.rank} is greater than max_lora_rank ${maxLoraRank}.`)
    }
    if (!this.cached.has(name)) {
      this.cached.set(name, this.isStuck ? ([...this.cached.values()].at(-1) ?? this.backend.base) : adapter)
    }
    this.adapters.set(name, this.cached.get(name)!)
    return [200, `Success: LoRA adapter '${name}' added successfully.`]
  }

  private async complete(body: Body, maxModelLen: number): Promise<Reply> {
    const { model: name = 'base', prompt, n = 1, max_tokens = 16, stop = [] } = body
    const adapter = name === 'base' ? this.backend.base : this.adapters.get(name)
    if (!adapter) return failure(404, `The model \`${name}\` does not exist.`)
    const prompts: number[][] = Array.isArray(prompt[0]) ? prompt : [prompt]
    if (prompts.some(({ length }) => length + max_tokens > maxModelLen)) {
      return failure(400, `This model's maximum context length is ${maxModelLen} tokens.`)
    }
    if (stop.length > 4 || stop.includes('')) return failure(400, 'stop takes up to 4 strings, none of them empty.')
    // The engine cannot apply these, and ignoring them would hide a client that leaves them to the defaults.
    if (body.repetition_penalty !== 1 || body.min_p !== 0) return failure(400, 'A penalty or min_p was inherited.')
    const choices = []
    for (const promptIds of prompts) {
      for (let j = 0; j < n; j++) {
        const choice = await this.backend.generate(adapter, promptIds, body, j, this.flags)
        choices.push({ index: choices.length, ...choice })
      }
    }
    return [200, { object: 'text_completion', model: name, choices }]
  }
}
