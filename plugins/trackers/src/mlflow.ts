// MLflow's tracking server, over its REST API.
import { codeOf, InputError, messageOf, type RunResult } from '@rlvr/core'
import { HttpClient } from '@rlvr/http'
import type { MlflowOptions } from './options.js'
import { safeName } from './points.js'
import type { Point, Sink, TrackedRun } from './sink.js'

type Pair = { key: string; value: string }
type Run = { info: { run_id: string }; data?: { params?: Pair[] } }

const METRICS_AT_ONCE = 1000
const PARAMS_AT_ONCE = 100
const MAX_KEY = 230
/** Older servers take no more. */
const MAX_VALUE = 500
const STATUS = { finished: 'FINISHED', interrupted: 'KILLED', failed: 'FAILED' }

function chunks<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size))
}

/** The server's address without credentials, and the header that carries them. MLflow's own client reads the same. */
function serverOf(given: string | undefined): { url: string; authorization?: string | undefined } {
  const { env } = process
  const text = given ?? env.MLFLOW_TRACKING_URI ?? ''
  try {
    const { protocol, origin, pathname, search, hash, username, password } = new URL(text)
    // A password with an unencoded "/" spills into the path.
    if (!/^https?:$/.test(protocol) || search || hash || pathname.includes('@')) throw new Error()
    const user = decodeURIComponent(username) || env.MLFLOW_TRACKING_USERNAME
    const login = `${user}:${decodeURIComponent(password) || (env.MLFLOW_TRACKING_PASSWORD ?? '')}`
    const token = env.MLFLOW_TRACKING_TOKEN?.trim()
    const authorization = user ? `Basic ${Buffer.from(login).toString('base64')}` : token && `Bearer ${token}`
    return { url: origin + pathname.replace(/\/+$/, ''), authorization }
  } catch {
    throw new InputError('MLflow needs a server, such as http://HOST:5000. Set MLFLOW_TRACKING_URI, or mlflow.url.')
  }
}

export class Mlflow implements Sink {
  readonly label: string
  private readonly server: ReturnType<typeof serverOf>
  private readonly experiment: string
  private readonly workspace = process.env.MLFLOW_WORKSPACE?.trim() || undefined
  private client: HttpClient | undefined
  private runId = ''

  constructor(
    { url, experiment }: MlflowOptions,
    private readonly seconds: number,
  ) {
    this.server = serverOf(url)
    this.experiment = experiment ?? (process.env.MLFLOW_EXPERIMENT_NAME || 'rlvr')
    this.label = `MLflow at ${this.server.url}`
  }

  /** The run is found by a tag, so that a `runs/create` whose answer was lost makes no second one. */
  async open({ id, name, config }: TrackedRun, signal: AbortSignal): Promise<string> {
    const experiment = await this.findExperiment(signal)
    const query = { experiment_ids: [experiment], filter: `tags.\`rlvr.id\` = '${id}'`, max_results: 1 }
    const { runs = [] } = await this.request<{ runs?: Run[] }>('runs/search', query, signal)
    const tags = [{ key: 'rlvr.id', value: id }]
    const fresh = { experiment_id: experiment, run_name: name, start_time: Date.now(), tags }
    const run = runs[0] ?? (await this.request<{ run: Run }>('runs/create', fresh, signal)).run
    this.runId = run.info.run_id
    if (runs[0]) await this.request('runs/update', { run_id: this.runId, status: 'RUNNING' }, signal)
    await this.logConfig(config, run.data?.params ?? [], signal)
    return this.runId
  }

  async send(points: Point[], signal: AbortSignal): Promise<void> {
    const all = points.flatMap(({ step, time: timestamp, values }) =>
      Object.entries(values).map(([key, value]) => ({ key, value, timestamp, step })),
    )
    for (const metrics of chunks(all, METRICS_AT_ONCE)) await this.logBatch({ metrics }, signal)
  }

  async finish(status: RunResult['status'], signal: AbortSignal): Promise<void> {
    await this.request('runs/update', { run_id: this.runId, status: STATUS[status], end_time: Date.now() }, signal)
  }

  close(): void {
    this.client?.close().catch(() => {})
    this.client = undefined
  }

  private async findExperiment(signal: AbortSignal): Promise<string> {
    const { experiment: name } = this
    const path = `experiments/get-by-name?${new URLSearchParams({ experiment_name: name })}`
    const find = () => this.request<{ experiment: { experiment_id: string } }>(path, undefined, signal)
    const unless = (code: string) => (error: unknown) => {
      if (codeOf(error) !== code) throw error
    }
    const found = await find().catch(unless('RESOURCE_DOES_NOT_EXIST'))
    // Another run may be making it at this moment.
    if (!found) await this.request('experiments/create', { name }, signal).catch(unless('RESOURCE_ALREADY_EXISTS'))
    return (found ?? (await find())).experiment.experiment_id
  }

  /** A parameter cannot change, so one that a resume has changed becomes a tag. */
  private async logConfig(config: TrackedRun['config'], logged: Pair[], signal: AbortSignal): Promise<void> {
    const known = new Map(logged.map(({ key, value = '' }) => [key, value]))
    const pairs = Object.entries(config).map(([path, value]) => ({
      key: safeName(path, MAX_KEY),
      value: [...(typeof value === 'string' ? value : JSON.stringify(value))].slice(0, MAX_VALUE).join(''),
    }))
    const added = pairs.filter(({ key }) => !known.has(key))
    const changed = pairs.filter(({ key, value }) => (known.get(key) ?? value) !== value)
    for (const params of chunks(added, PARAMS_AT_ONCE)) await this.logBatch({ params }, signal)
    for (const some of chunks(changed, PARAMS_AT_ONCE)) {
      await this.logBatch({ tags: some.map(({ key, value }) => ({ key: `now.${key}`, value })) }, signal)
    }
  }

  private logBatch(batch: object, signal: AbortSignal): Promise<unknown> {
    return this.request('runs/log-batch', { run_id: this.runId, ...batch }, signal)
  }

  /** A refusal has MLflow's `error_code` as its code. */
  private async request<T>(path: string, json: object | undefined, signal: AbortSignal): Promise<T> {
    const { url, authorization } = this.server
    this.client ??= new HttpClient({
      headers: { authorization, 'x-mlflow-workspace': this.workspace },
      secrets: [authorization?.split(' ')[1]],
      proxied: 'none',
    })
    const reply = await this.client
      .send(`${url}/api/2.0/mlflow/${path}`, { json, seconds: this.seconds, followRedirects: true, signal })
      .catch((error: unknown) => Promise.reject(new Error(`it ${messageOf(error)}`)))
    if (!reply.error && reply.json instanceof Object) return reply.json as T
    if (reply.status === 401) {
      throw new Error('it wants credentials. Set MLFLOW_TRACKING_TOKEN, or MLFLOW_TRACKING_USERNAME and _PASSWORD')
    }
    const problem = `it ${reply.error?.message ?? 'does not answer as MLflow does'} for ${path.split('?')[0]}`
    throw Object.assign(new Error(problem), { code: Object(reply.json).error_code })
  }
}
