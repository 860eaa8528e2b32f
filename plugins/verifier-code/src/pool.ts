// A bounded pool of warm runners, which also decides whose fault it is when one dies.
import { availableParallelism } from 'node:os'
import { fileURLToPath } from 'node:url'
import pLimit, { type LimitFunction } from 'p-limit'
import { type Answer, endedBy, type Job, type Language, type ResultOf, SandboxError } from './jobs.js'
import { DEFAULTS, type SandboxOptions } from './options.js'
import { type PythonCommand, pythonCommand, REFUSED } from './python/launch.js'
import { type Command, type Death, Runner } from './runner.js'

const QUICKJS = fileURLToPath(new URL('../dist/javascript/main.js', import.meta.url))

export class Pool {
  private readonly limit: LimitFunction
  private readonly idle: Record<'python' | 'quickjs', Runner[]> = { python: [], quickjs: [] }
  private readonly all = new Set<Runner>()
  private python: Promise<PythonCommand> | undefined
  isClosed = false

  constructor(private readonly options: SandboxOptions) {
    this.limit = pLimit(options.workers ?? Math.min(8, availableParallelism()))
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
    let outcome = await this.attempt(job)
    if ('death' in outcome && !outcome.late) outcome = await this.attempt(job, true)
    if ('result' in outcome) return outcome.result
    // The reply is to blame if the same job ends well without it.
    const without = await this.attempt({ ...job, programs: [''] }, true)
    if ('result' in without) {
      const status = outcome.late ? 'timeout' : 'runtime-error'
      return endedBy(job, { status, message: outcome.late ? 'ran out of time' : `crashed: ${outcome.death}` })
    }
    if (without.late && job.kind === 'tests') return { problem: 'they run out of time without the reply' }
    throw new SandboxError('sandbox-fault', `The sandbox failed: ${without.death}`)
  }

  private async attempt(job: Job, fresh = false): Promise<Answer | Death> {
    const command = await this.commandFor(job.language)
    const idle = this.idle[job.language === 'python' ? 'python' : 'quickjs']
    const runner = (fresh ? undefined : idle.pop()) ?? this.spawn(command)
    const outcome = await runner.run(job)
    if ('result' in outcome && !outcome.spent) idle.push(runner)
    else await this.retire(runner)
    return outcome
  }

  private async retire(runner: Runner): Promise<void> {
    await runner.close()
    this.all.delete(runner)
  }

  private async commandFor(language: Language): Promise<Command> {
    const memory = this.options.memory ?? DEFAULTS.memory
    if (language !== 'python') return { program: process.execPath, args: [QUICKJS, `${memory}`] }
    this.python ??= this.provePython(memory)
    return this.python
  }

  private spawn(command: Command): Runner {
    if (this.isClosed) throw new SandboxError('sandbox-fault', 'The sandbox is closed.')
    const runner = new Runner(command)
    this.all.add(runner)
    return runner
  }

  /** Containers and security modules may forbid what bubblewrap needs, and only a trial shows it. */
  private async provePython(memory: number): Promise<PythonCommand> {
    const command = await pythonCommand({ ...this.options, memory })
    const runner = this.spawn(command)
    const trial: Job = { kind: 'program', language: 'python', programs: [''], stdin: '', seconds: 10, maxOutput: 1000 }
    const outcome = await runner.run(trial)
    const ending = 'death' in outcome ? outcome.death : (outcome.result as ResultOf<typeof trial>)
    if (typeof ending !== 'string' && ending.status === 'exit') {
      this.idle.python.push(runner)
      return command
    }
    await this.retire(runner)
    const cause = typeof ending === 'string' ? ending : ending.message
    throw new SandboxError('no-sandbox', `${REFUSED} bubblewrap could not confine it (${cause}). ${ALLOW}`)
  }
}

const ALLOW =
  'It needs user namespaces: in Docker, add --security-opt seccomp=unconfined --security-opt apparmor=unconfined; ' +
  'on Ubuntu 24.04, install apparmor-profiles and enable bwrap-userns-restrict.'
