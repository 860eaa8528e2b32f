// A bounded pool of warm runners, which also decides whose fault it is when one dies.
import { availableParallelism } from 'node:os'
import { fileURLToPath } from 'node:url'
import pLimit, { type LimitFunction } from 'p-limit'
import { type Answer, endedBy, type Job, type ResultOf, SandboxError } from './jobs.js'
import type { Settings } from './options.js'
import { type PythonCommand, pythonCommand, refusal } from './python.js'
import { type Command, type Death, Runner } from './runner.js'

const QUICKJS = fileURLToPath(new URL('../dist/javascript/main.js', import.meta.url))
const ALLOW =
  'It needs user namespaces: in Docker, add --security-opt seccomp=unconfined --security-opt apparmor=unconfined; ' +
  'on Ubuntu 24.04, install apparmor-profiles and enable bwrap-userns-restrict.'

export class Pool {
  private readonly limit: LimitFunction
  private readonly quickjs: Command
  private readonly idle = new Set<Runner>()
  private readonly all = new Set<Runner>()
  private python: Promise<PythonCommand> | undefined
  isClosed = false

  constructor(private readonly settings: Settings) {
    this.limit = pLimit(settings.workers ?? Math.min(8, availableParallelism()))
    this.quickjs = { program: process.execPath, args: [QUICKJS, `${settings.memory}`] }
  }

  /** A job's clock starts when it leaves the queue. Throws `SandboxError`. */
  run<J extends Job>(job: J): Promise<ResultOf<J>> {
    return this.limit(() => this.settle(job)) as Promise<ResultOf<J>>
  }

  /** Whether Python code may import this package, and cannot. */
  async lacks(name: string): Promise<boolean> {
    return (await this.python)?.absent.includes(name) ?? false
  }

  async close(): Promise<void> {
    this.isClosed = true
    await Promise.all([...this.all].map((runner) => runner.close()))
  }

  private async settle(job: Job): Promise<Answer['result']> {
    if (job.language === 'python') this.python ??= this.provePython()
    const command = job.language === 'python' ? await this.python! : this.quickjs
    let outcome = await this.attempt(command, job)
    if ('death' in outcome && !outcome.late) outcome = await this.attempt(command, job, true)
    if ('result' in outcome) return outcome.result
    // The reply is to blame if the same job ends well without it.
    const without = await this.attempt(command, { ...job, programs: [''] }, true)
    if ('result' in without) {
      const status = outcome.late ? 'timeout' : 'runtime-error'
      return endedBy(job, { status, message: outcome.late ? 'ran out of time' : `crashed: ${outcome.death}` })
    }
    if (without.late && job.kind === 'tests') return { problem: 'they run out of time without the completion' }
    throw new SandboxError('sandbox-fault', `The sandbox failed: ${without.death}`)
  }

  private async attempt(command: Command, job: Job, fresh = false): Promise<Answer | Death> {
    if (this.isClosed) throw new SandboxError('sandbox-fault', 'The sandbox is closed.')
    const warm = fresh ? undefined : [...this.idle].findLast((one) => one.command === command)
    const runner = warm ?? new Runner(command)
    this.idle.delete(runner)
    this.all.add(runner)
    const outcome = await runner.run(job)
    if ('result' in outcome && !outcome.spent) this.idle.add(runner)
    else await runner.close().then(() => this.all.delete(runner))
    return outcome
  }

  /** Containers and security modules may forbid what bubblewrap needs, and only a trial shows it. */
  private async provePython(): Promise<PythonCommand> {
    const command = await pythonCommand(this.settings)
    const trial: Job = { kind: 'program', language: 'python', programs: [''], stdin: '', seconds: 10, maxOutput: 1000 }
    const outcome = await this.attempt(command, trial)
    const ending = 'death' in outcome ? outcome.death : (outcome.result as ResultOf<typeof trial>)
    if (typeof ending !== 'string' && ending.status === 'exit') return command
    throw refusal(`bubblewrap could not confine it (${typeof ending === 'string' ? ending : ending.message}). ${ALLOW}`)
  }
}
