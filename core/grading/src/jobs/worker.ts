// A worker process: rebuilds its targets from the plan's source, and runs jobs on them.
import { Worker } from 'node:worker_threads'
import { Kernel, type Plan } from '@rlvr/core'
import { faultOf } from '@rlvr/faults'
import { type HasTargets, type Job, perform, type Targets, verifierTarget } from './job.js'
import type { Reply, Request, WorkerSetup } from './pool.js'

let targets: Targets = new Map()
let kernel: Kernel | undefined

const reply = (message: Reply): void => void process.send!(message, undefined, undefined, () => {})
const fail = (error: unknown): void => reply({ fatal: faultOf(error).message })

async function rebuild({ source, stage, id, verifiers }: WorkerSetup): Promise<void> {
  const plan: Plan = await (await import(source.module)).loadPlan(source.request)
  // The main process has set the same plugins up, and has shown their warnings.
  kernel = new Kernel(plan, { reporter: { message() {}, progress() {} } })
  await kernel.enter(stage)
  const owner = kernel.stage.instances.find((instance) => instance.id === id)
  if (!owner) throw new Error(`the config no longer has the entry "${id}"`)
  targets = (owner.plugin as Partial<HasTargets>).targetsOf?.(owner.options as never) ?? targets
  for (const verifier of verifiers) targets.set(...verifierTarget(verifier, await kernel.get('verifier', verifier)))
  reply({ ready: true })
}

async function work(ticket: number, job: Job): Promise<void> {
  const idle = setImmediate(reply, { waiting: ticket })
  const outcome = await perform(job, targets)
  clearImmediate(idle)
  reply({ ticket, outcome })
}

process.on('uncaughtException', fail)
process.on('message', (request: Request) => {
  if ('setup' in request) rebuild(request.setup).catch(fail)
  else if ('job' in request) work(request.ticket, request.job).catch(fail)
  else Promise.resolve(kernel?.close()).finally(() => process.exit())
})
// On Windows it shares the trainer's console, and Ctrl-C must not look like a crash.
process.on('SIGINT', () => {})
new Worker(new URL('./watchdog.js', import.meta.url), { workerData: Number(process.argv[2]) })
