// The host's hold on the reply's code: its limits, its output and its end. Nothing that it says is trusted.
import type { Ending, Failure, Job } from '../jobs.js'
import type { Clock } from './clock.js'
import { createAssert } from './inside/assert.js'
import { guest } from './inside/guest.js'
import { createInspect } from './inside/inspect.js'
import { createNode, seedRandom } from './inside/node.js'
import { createWire, type Host } from './inside/wire.js'
import { MAX_MESSAGE, type Realm, Thrown } from './realm.js'
import { messageOf, toScript } from './source.js'

export class Candidate {
  /** Why it may not run on. Set here, where its own `catch` cannot reach. */
  ended: Ending | undefined
  readonly output = { stdout: '', stderr: '' }
  /** Calls a function that a test passed in. */
  callBack: (request: string) => string | undefined = () => undefined
  private printed = 0
  private readonly serve: Host

  constructor(
    private readonly realm: Realm,
    private readonly job: Job,
    private readonly clock: Clock,
  ) {
    const used = [createWire, createInspect, createAssert, createNode, seedRandom]
    this.serve = realm.install(guest, used, (operation, text = '') => this.host(operation, text))
    realm.stopWhen(() => this.isOver())
  }

  /** Runs the reply's top level. A whole program runs to its end. */
  load(prelude: string): void {
    const { realm, job } = this
    const code = this.firstThatCompiles()
    if (code === undefined) return
    this.guard(() => {
      if (job.kind === 'program') this.serve('start')
      if (prelude) realm.evaluate(prelude, 'prompt.js')
      const last = realm.evaluate(code, 'solution.js')
      if (job.kind !== 'program') return
      this.serve('finish')
      // QuickJS does not report unhandled rejections, but most programs end with the promise of their `main()`.
      realm.rethrow(last)
    })
    if (job.kind === 'program' && !this.isOver()) this.end('exit', '')
  }

  /** Gives its reply to the judge's request, unless it has ended. */
  ask(request: string): string | undefined {
    const reply = this.guard(() => this.serve('ask', request))
    if (reply && reply.length > MAX_MESSAGE) this.end('output-limit', `returned more than ${MAX_MESSAGE >> 20} MiB`)
    if (reply === undefined) this.end('runtime-error', 'broke the channel to the judge')
    return this.isOver() ? undefined : reply
  }

  end(status: Failure, message: string): void {
    this.ended ??= { status, message }
  }

  /** Lets it try the next test. */
  revive(): void {
    this.ended = undefined
    this.realm.memory.wasRefused = false
    this.printed = 0
    Object.assign(this.output, { stdout: '', stderr: '' })
  }

  isOver(): boolean {
    if (this.clock.spent > this.clock.seconds) this.end('timeout', `ran for more than ${this.clock.seconds} s`)
    if (this.realm.memory.wasRefused) this.end('memory-limit', 'InternalError: out of memory')
    return this.ended !== undefined
  }

  private firstThatCompiles(): string | undefined {
    const { kind, programs, language } = this.job
    // As in Node, a whole program may await or return at its top level.
    const forms = [(script: string) => script]
    if (kind === 'program') forms.push((script) => `(async () => {${script}\n})()`)
    let problem: string | undefined
    for (const program of programs) {
      for (const form of forms) {
        try {
          const script = form(toScript(program, language))
          this.realm.evaluate(script, 'solution.js', true)
          return script
        } catch (error) {
          problem ??= error instanceof Thrown ? error.message : `SyntaxError: ${messageOf(error).slice(0, 1000)}`
        }
      }
    }
    this.end('syntax-error', problem!)
    return undefined
  }

  private guard<T>(work: () => T): T | undefined {
    if (this.ended) return undefined
    try {
      return work()
    } catch (error) {
      const message = error instanceof Thrown ? error.message : `crashed: ${messageOf(error)}`
      this.end(/out of memory|string too long/.test(message) ? 'memory-limit' : 'runtime-error', message)
      return undefined
    }
  }

  private host(operation: string, text: string): string | undefined {
    const { job } = this
    if (this.ended) return undefined
    if (operation === 'stdin') return job.kind === 'program' ? job.stdin : ''
    if (operation === 'callback') return text.length > MAX_MESSAGE ? undefined : this.callBack(text)
    if (operation === 'drain') this.guard(() => this.realm.drain())
    if (operation === 'missing') this.end('missing-function', `does not define ${text.slice(0, 100)}`)
    if (operation === 'exit') {
      if (text === '0') this.end('exit', 'ended before its tests did')
      else this.end('runtime-error', `exit(${text.slice(0, 20)})`)
    }
    if (operation === 'stdout' || operation === 'stderr') {
      this.output[operation] += text.slice(0, Math.max(0, job.maxOutput - this.printed))
      this.printed += Buffer.byteLength(text)
      if (this.printed > job.maxOutput) this.end('output-limit', `printed more than ${job.maxOutput} bytes`)
    }
    return undefined
  }
}
