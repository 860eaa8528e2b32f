// One warm process that takes jobs and gives answers, a line of JSON each.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { createInterface } from 'node:readline'
import { type Answer, budgetOf, type Job, toLine } from './jobs.js'

export interface Command {
  program: string
  args: string[]
}

/** The runner ended instead of answering. */
export interface Death {
  death: string
  /** It ran out of time. */
  late: boolean
}

/** A judge that was busy for too long ends on SIGPROF. */
const LATE = 128 + 27

export class Runner {
  private readonly child: ChildProcessWithoutNullStreams
  private readonly closed: Promise<void>
  private settle: ((outcome: Answer | Death) => void) | undefined
  private death: Death | undefined

  constructor(readonly command: Command) {
    // In a group or a console of its own, Ctrl-C reaches it only through `close`, and so cannot look like a crash.
    this.child = spawn(command.program, command.args, {
      env: {},
      detached: process.platform !== 'win32',
      windowsHide: true,
    })
    let errors = ''
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => {
      errors = (errors + text).slice(-1000)
    })
    this.child.stdin.on('error', () => {})
    createInterface({ input: this.child.stdout }).on('line', (line) => {
      try {
        this.settle?.(JSON.parse(line))
      } catch {
        this.end({ death: `it printed ${JSON.stringify(line.slice(0, 100))}`, late: false })
      }
    })
    this.child.on('error', (error) => this.end({ death: error.message, late: false }))
    this.closed = new Promise((resolve) => {
      this.child.on('close', (code, signal) => {
        const last = errors.trim().split('\n').at(-1)
        this.end({ death: last || `it ended with ${signal ?? `code ${code}`}`, late: code === LATE })
        resolve()
      })
    })
  }

  run(job: Job): Promise<Answer | Death> {
    if (this.death) return Promise.resolve(this.death)
    this.hold('ref')
    return new Promise((resolve) => {
      // A runner keeps to its own limits, in CPU time. This only ends one that is stuck.
      const seconds = 60 + 15 * budgetOf(job)
      const timer = setTimeout(() => this.end({ death: `no answer in ${seconds} s`, late: true }), 1000 * seconds)
      this.settle = (outcome) => {
        clearTimeout(timer)
        this.settle = undefined
        if (!this.death) this.hold('unref')
        resolve(outcome)
      }
      this.child.stdin.write(toLine(job))
    })
  }

  close(): Promise<void> {
    this.hold('ref')
    this.end({ death: 'it was closed', late: false })
    return this.closed
  }

  private end(death: Death): void {
    this.death ??= death
    this.child.kill('SIGKILL')
    this.settle?.(this.death)
  }

  /** An idle runner does not keep the host alive. */
  private hold(change: 'ref' | 'unref'): void {
    const { child } = this
    for (const part of [child, child.stdin as Socket, child.stdout as Socket, child.stderr as Socket]) part[change]()
  }
}
