// Starts the worker process and calls it. Every wait ends with an answer, the worker's death or a deadline.
import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { InputError, type SampleOptions } from '@rlvr/core'
import pLimit from 'p-limit'
import type { FromWorker, ToWorker } from './protocol.js'
import type { Engine, EngineSetup } from './worker/engine.js'

type Methods = Engine & { loadRuntime(): void; open(setup: EngineSetup): void }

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

export class WorkerClient {
  private readonly child: ChildProcess
  private readonly inTurn = pLimit(1)
  private stderr = ''
  private death?: Error
  private onDeath?: (error: Error) => void

  /** `timeout` is how many seconds the worker may stay silent during a call. */
  constructor(private readonly timeout: number) {
    this.child = fork(createRequire(import.meta.url).resolve('#worker'), {
      serialization: 'advanced',
      // The collector's own threads would take cores from the graphs' threads, which wait for each other.
      execArgv: ['--expose-gc', '--single-threaded-gc'],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      env: { ...process.env, ...environment },
    })
    this.child.stderr!.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-2000)
    })
    this.child.on('error', (error) => this.die(`failed: ${error.message}`))
    this.child.on('close', (code, signal) => {
      const cure =
        signal === 'SIGKILL' ? ' The machine may be out of memory: lower engine.memory, or use a smaller model.' : ''
      this.die(`ended (${signal ?? `exit code ${code}`}).${cure} ${this.stderr}`.trim())
    })
  }

  call<Name extends keyof Methods>(
    method: Name,
    args: Parameters<Methods[Name]>,
    options: CallOptions = {},
  ): Promise<Awaited<ReturnType<Methods[Name]>>> {
    return this.inTurn(() => this.exchange({ type: 'call', method, args }, options)) as never
  }

  async close(): Promise<void> {
    if (this.child.exitCode !== null || this.child.signalCode !== null || !this.child.pid) return
    const exited = once(this.child, 'exit')
    this.die('was closed.')
    await exited
  }

  private die(how: string): void {
    this.death ??= new Error(`The ONNX engine's worker ${how}`)
    this.child.kill('SIGKILL')
    this.onDeath?.(this.death)
  }

  private async exchange(request: ToWorker, { signal, answer, onProgress, onReply }: CallOptions): Promise<unknown> {
    if (this.death) throw this.death
    signal?.throwIfAborted()
    // A failed send means that the worker is gone, which `close` reports with its cause.
    const send = (message: ToWorker): unknown => this.child.send(message, () => {})
    const abort = (): unknown => send({ type: 'abort' })
    // Ticks are counted, not read off a clock, so a laptop that slept does not look like a hang.
    let silent = 0
    const watchdog = setInterval(() => {
      if (++silent > this.timeout)
        this.die(`gave no sign of life for ${this.timeout} s. Raise engine.timeout if the machine is just slow.`)
    }, 1000)
    let ownError: unknown
    try {
      return await new Promise((resolve, reject) => {
        this.onDeath = reject
        this.child.on('message', (message: FromWorker) => {
          silent = 0
          if (message.type === 'result') resolve(message.value)
          else if (message.type === 'failure') {
            const failure = message.isInput ? new InputError(message.message) : new Error(message.message)
            reject(ownError ?? (signal?.aborted ? signal.reason : failure))
          } else if (message.type === 'alive') message.finished !== undefined && onProgress?.(message.finished)
          else if (message.type === 'reply') onReply?.(...message.reply)
          else {
            try {
              send({ type: 'answer', value: answer!(message.input as never) })
            } catch (error) {
              ownError = error
              send({ type: 'answer' })
            }
          }
        })
        signal?.addEventListener('abort', abort)
        send(request)
      })
    } finally {
      clearInterval(watchdog)
      signal?.removeEventListener('abort', abort)
      this.child.removeAllListeners('message')
      this.onDeath = undefined
    }
  }
}
