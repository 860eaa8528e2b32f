// Starts the worker process and calls it. Every wait ends with an answer, the worker's death or a deadline.
import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import type { Socket } from 'node:net'
import { InputError, type Runtime, type SampleOptions, type StreamRequest } from '@rlvr/core'
import type { TokenSink } from '@rlvr/core/engines'
import pLimit from 'p-limit'
import type { Failure, FromWorker, ToWorker } from './protocol.js'
import type { Engine, EngineSetup } from './worker/engine.js'
import type { ExportSetup } from './worker/exported.js'

type Methods = Omit<Engine, 'streams'> & {
  loadRuntime(): void
  open(setup: EngineSetup): void
  openExport(setup: ExportSetup): void
  completeExport: Runtime['complete']
}

export interface CallOptions {
  signal?: AbortSignal | undefined
  /** Answers the worker's questions during the call. */
  answer?(input: never): unknown
  onProgress?(finished: number): void
  onReply?: SampleOptions['onReply']
}

const environment = {
  ORT_DISABLE_TELEMETRY: '1',
  // glibc would hand every large buffer back to the system, and fault its pages in again for the next layer.
  MALLOC_MMAP_THRESHOLD_: String(2 ** 25),
  MALLOC_TRIM_THRESHOLD_: String(2 ** 32),
  // With an arena for each thread, what sampling frees could not serve the update.
  MALLOC_ARENA_MAX: '1',
  // Huge pages spare most page faults and address lookups. The user's own tunables come last, so they win.
  GLIBC_TUNABLES: ['glibc.malloc.hugetlb=1', process.env.GLIBC_TUNABLES].filter(Boolean).join(':'),
}

const errorOf = ({ message, isInput, code }: Failure): Error =>
  isInput ? new InputError(message, { code }) : new Error(message)

export class WorkerClient {
  private readonly child: ChildProcess
  private readonly inTurn = pLimit(1)
  private stderr = ''
  private death?: Error
  private openCall: { receive(message: FromWorker): void; fail(error: Error): void } | undefined
  private readonly streams = new Map<number, TokenSink>()
  private lastStream = 0
  private watchdog: NodeJS.Timeout | undefined
  /** Ticks are counted, not read off a clock, so a laptop that slept does not look like a hang. */
  private silent = 0

  /** `timeout` is how many seconds the worker may stay silent while it has work. */
  constructor(private readonly timeout: number) {
    this.child = fork(createRequire(import.meta.url).resolve('#worker'), {
      serialization: 'advanced',
      // The collector's own threads would take cores from the graphs' threads, which wait for each other.
      // It counts buffers against its small heap, and would mark all of that for every few megabytes of them.
      execArgv: ['--expose-gc', '--single-threaded-gc', '--heap-growing-percent=1000'],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      env: { ...process.env, ...environment },
    })
    this.child.stderr!.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-2000)
    })
    // Only the watchdog keeps the program alive, so one that never closes the engine still ends. The worker follows.
    for (const handle of [this.child, this.child.channel, this.child.stderr as Socket]) handle?.unref()
    this.child.on('message', (message: FromWorker) => this.receive(message))
    this.child.on('error', (error) => this.die(`failed: ${error.message}`))
    this.child.on('close', (code, signal) => {
      const fix =
        signal === 'SIGKILL' ? ' The machine may be out of memory: lower engine.memory, or use a smaller model.' : ''
      this.die(`ended (${signal ?? `exit code ${code}`}).${fix} ${this.stderr}`.trim())
    })
  }

  call<Name extends keyof Methods>(
    method: Name,
    args: Parameters<Methods[Name]>,
    options: CallOptions = {},
  ): Promise<Awaited<ReturnType<Methods[Name]>>> {
    return this.inTurn(() => this.exchange({ type: 'call', method, args }, options)) as never
  }

  /** The reply is drawn until `over` aborts, which it must do after the last token or a failure too. */
  join(request: StreamRequest, sink: TokenSink, over: AbortSignal): void {
    if (this.death) throw this.death
    const stream = ++this.lastStream
    this.send({ type: 'join', stream, request })
    this.streams.set(stream, sink)
    this.watch()
    over.addEventListener('abort', () => {
      this.send({ type: 'leave', stream })
      this.streams.delete(stream)
      this.watch()
    })
  }

  async close(): Promise<void> {
    if (this.child.exitCode !== null || this.child.signalCode !== null || !this.child.pid) return
    const exited = once(this.child, 'exit')
    this.child.ref()
    this.die('was closed.')
    await exited
  }

  private die(how: string): void {
    this.death ??= new Error(`The ONNX engine's worker ${how}`)
    this.child.kill('SIGKILL')
    for (const waiter of [this.openCall, ...this.streams.values()]) waiter?.fail(this.death)
  }

  /** A failed send means that the worker is gone, which `close` reports with its cause. */
  private send(message: ToWorker): void {
    this.child.send(message, () => {})
  }

  private receive(message: FromWorker): void {
    this.silent = 0
    if (message.type === 'drawn') for (const [stream, token] of message.tokens) this.streams.get(stream)?.push(token)
    else if (message.type === 'dropped') this.streams.get(message.stream)?.fail(errorOf(message.failure))
    else this.openCall?.receive(message)
  }

  /** Runs the watchdog for as long as a call or a stream is open. */
  private watch(): void {
    if (this.openCall || this.streams.size > 0) {
      this.watchdog ??= setInterval(() => {
        if (++this.silent > this.timeout)
          this.die(`did not respond for ${this.timeout} s. Raise engine.timeout if the machine is just slow.`)
      }, 1000)
    } else {
      clearInterval(this.watchdog)
      this.watchdog = undefined
      this.silent = 0
    }
  }

  private async exchange(request: ToWorker, { signal, answer, onProgress, onReply }: CallOptions): Promise<unknown> {
    if (this.death) throw this.death
    signal?.throwIfAborted()
    const abort = (): void => this.send({ type: 'abort' })
    let ownError: unknown
    try {
      return await new Promise((resolve, fail) => {
        const receive = (message: FromWorker): void => {
          if (message.type === 'result') resolve(message.value)
          else if (message.type === 'failure')
            fail(ownError ?? (signal?.aborted ? signal.reason : errorOf(message.failure)))
          else if (message.type === 'alive') message.finished !== undefined && onProgress?.(message.finished)
          else if (message.type === 'reply') onReply?.(...message.reply)
          else if (message.type === 'ask') {
            try {
              this.send({ type: 'answer', value: answer!(message.input as never) })
            } catch (error) {
              ownError = error
              this.send({ type: 'answer' })
            }
          }
        }
        this.openCall = { receive, fail }
        this.watch()
        signal?.addEventListener('abort', abort)
        this.send(request)
      })
    } finally {
      signal?.removeEventListener('abort', abort)
      this.openCall = undefined
      this.watch()
    }
  }
}
