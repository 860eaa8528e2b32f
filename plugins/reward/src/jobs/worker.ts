// A worker process: rebuilds the verifiers and parts from the plan's source, and runs jobs on them.
import { Worker } from 'node:worker_threads'
import { Kernel, type Plan } from '@rlvr/core'
import { readParts } from '../options.js'
import type { RewardOptions } from '../types.js'
import { faultOf, type Job, perform, type Targets } from './job.js'
import type { Recipe, Reply, Request } from './pool.js'

const targets: Targets = { verifiers: new Map(), parts: new Map() }
let kernel: Kernel | undefined

const reply = (message: Reply): void => void process.send!(message, undefined, undefined, () => {})
const fail = (error: unknown): void => reply({ fatal: faultOf(error).message })

async function rebuild({ source, stage, id, verifiers }: Recipe): Promise<void> {
  const plan: Plan = await (await import(source.module)).loadPlan(source.request)
  // The main process has set the same plugins up, and has shown their warnings.
  kernel = new Kernel(plan, { reporter: { message() {}, progress() {} } })
  await kernel.enter(stage)
  const reward = kernel.stage.instances.find((instance) => instance.id === id)
  if (!reward) throw new Error(`the config no longer has the entry "${id}"`)
  const { parts = {} } = reward.options as Partial<RewardOptions>
  for (const part of readParts(parts)) targets.parts.set(part.name, part)
  for (const verifier of verifiers) targets.verifiers.set(verifier, await kernel.get('verifier', verifier))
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
  if ('recipe' in request) rebuild(request.recipe).catch(fail)
  else if ('job' in request) work(request.ticket, request.job).catch(fail)
  else Promise.resolve(kernel?.close()).finally(() => process.exit())
})
new Worker(new URL('./watchdog.js', import.meta.url), { workerData: Number(process.argv[2]) })
