// Weights & Biases, through its own Python client in a child process. One JSON line goes each way for a request.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import type { RunResult } from '@rlvr/core'
import type { WandbOptions } from './options.js'
import type { Point, Sink, TrackedRun } from './sink.js'

const PROTOCOL = 1
const RELAY = fileURLToPath(new URL('../python/relay.py', import.meta.url))
const PYTHON = process.platform === 'win32' ? 'python' : 'python3'
const MAX_LAST_WORDS = 300

interface Reply {
  error?: string
  remote?: string
}

export class Wandb implements Sink {
  readonly label = 'Weights & Biases'
  readonly advice = 'What its client has already taken is in the run folder, for "wandb sync".'
  private child: ChildProcessWithoutNullStreams | undefined
  /** Why the child is gone. */
  private death: string | undefined
  private settle = (_: Reply): void => {}

  constructor(
    private readonly options: WandbOptions,
    private readonly folder: string,
  ) {}

  async open({ id, name, config }: TrackedRun, signal: AbortSignal): Promise<string> {
    const { project = process.env.WANDB_PROJECT || 'rlvr', entity, mode } = this.options
    this.start()
    const run = { id, name, config, project, entity, mode, dir: this.folder }
    return (await this.ask({ do: 'open', protocol: PROTOCOL, run }, signal)).remote!
  }

  async send(points: Point[], signal: AbortSignal): Promise<void> {
    await this.ask({ do: 'log', rows: points.map(({ step, values }) => ({ ...values, step })) }, signal)
  }

  async finish(status: RunResult['status'], signal: AbortSignal): Promise<void> {
    await this.ask({ do: 'finish', status }, signal)
  }

  /** The client's own service process ends when it sees that this one has. */
  close(): void {
    const { child } = this
    this.child = undefined
    child?.kill('SIGKILL')
    // That process shares these pipes, and must not hold this one open through them.
    for (const stream of child?.stdio ?? []) stream?.destroy()
  }

  private start(): void {
    const { python = PYTHON } = this.options
    const env = { ...process.env, WANDB_ERROR_REPORTING: 'false', PYTHONUTF8: '1' }
    // Its own process group hides it from Ctrl-C, so it can still mark the run as interrupted.
    const child = spawn(python, [RELAY], { env, detached: process.platform !== 'win32', windowsHide: true })
    let lastWords = ''
    const die = (cause: string): void => {
      if (child !== this.child) return
      this.death ??= cause
      this.settle({ error: this.death })
    }
    ;[this.child, this.death] = [child, undefined]
    child.on('error', ({ code }: NodeJS.ErrnoException) =>
      die(`${python} cannot be run (${code}). Install Python and wandb, or set the option wandb.python`),
    )
    child.on('exit', (code, signal) =>
      setImmediate(() => die(`${python} ended with ${signal ?? code}: ${lastWords.trim()}`)),
    )
    child.stdin.on('error', () => {})
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      lastWords = (lastWords + text).slice(-MAX_LAST_WORDS)
    })
    createInterface({ input: child.stdout }).on('line', (line) => {
      const reply = parse(line)
      if (reply && child === this.child) this.settle(reply)
    })
  }

  private ask(request: object, signal: AbortSignal): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.settle = (reply) => (reply.error === undefined ? resolve(reply) : reject(new Error(reply.error)))
      signal.addEventListener('abort', () => reject(signal.reason))
      if (this.death !== undefined) this.settle({ error: this.death })
      else this.child!.stdin.write(`${JSON.stringify(request)}\n`)
    })
  }
}

/** A wrapper around the interpreter may print lines of its own. */
function parse(line: string): Reply | undefined {
  try {
    return JSON.parse(line).reply
  } catch {
    return undefined
  }
}
