// `rlvr worker`: serves every queue of its own config.
import { once } from 'node:events'
import { availableParallelism } from 'node:os'
import { type Command, type Entry, type Host, InputError, Kernel, type Plan } from '@rlvr/core'
import { addressOf, placeOf } from './address.js'
import type { Consumer, QueueEntry } from './consumer.js'
import { graderLimits, identityOf } from './identity.js'
import { NAME, type QueueOptions } from './options.js'
import { Turns } from './turns.js'

interface WorkerOptions {
  /** Jobs in hand at once, for each queue. The default is the number of cores. */
  concurrency?: number
  /** Its `signal` stops the worker. */
  host?: Partial<Host>
}

const MAX_CONCURRENCY = 4096
const MAX_PROCESSES = 256
const LINGER_MS = 500

/**
 * Serves until `host.signal` fires, and returns the number of verdicts sent.
 * `load` resolves the config with `extra` applied last, as `(extra) => loadPlan({ config, extra })` does.
 */
export async function runWorker(load: (extra: Entry[]) => Promise<Plan>, options: WorkerOptions = {}): Promise<number> {
  const { concurrency = availableParallelism() } = options
  if (!Number.isInteger(concurrency) || concurrency < 1 || concurrency > MAX_CONCURRENCY) {
    throw new InputError(`--concurrency must be a whole number from 1 to ${MAX_CONCURRENCY}.`)
  }
  const given = await load([])
  const entries = await entriesOf(given)
  const plan = await load(isolation(given, concurrency))
  const { Consumer } = await import('./consumer.js')

  const kernels = plan.stages.map(() => new Kernel(plan, options.host))
  const { host } = kernels[0]!
  const shared = { host, concurrency, turns: new Turns() }
  const consumers: Consumer[] = []
  try {
    for (const [stage, kernel] of kernels.entries()) await kernel.enter(stage)
    for (const entry of entries) {
      const consumer = new Consumer(entry, await kernels[entry.stage]!.get('verifier', entry.id), shared)
      consumers.push(consumer)
      await consumer.start()
      const [{ verifier }, redis] = [entry.options, placeOf(entry.address)]
      host.print(
        { type: 'ready', verifier, redis, queue: entry.identity.digest, concurrency },
        `Serving "${verifier}" from Redis at ${redis}, ${concurrency} at a time.`,
      )
    }
    if (!host.signal.aborted) await once(host.signal, 'abort')
  } finally {
    await Promise.all(consumers.map((consumer) => consumer.close()))
    await Promise.all(kernels.map((kernel) => kernel.close()))
  }
  return consumers.reduce((sum, { done }) => sum + done, 0)
}

function queuesIn({ instances }: Plan['stages'][number]): { id: string; options: QueueOptions }[] {
  return instances.flatMap(({ id, plugin, options }) =>
    plugin.name === NAME ? { id, options: options as QueueOptions } : [],
  )
}

/** Stages that agree on a verifier share its queue. */
async function entriesOf(plan: Plan): Promise<QueueEntry[]> {
  const entries = new Map<string, QueueEntry>()
  for (const [at, stage] of plan.stages.entries()) {
    for (const { id, options } of queuesIn(stage)) {
      const entry = {
        stage: at,
        id,
        options,
        address: addressOf(id, options.url),
        identity: await identityOf(plan, at, options),
      }
      const key = `${placeOf(entry.address)} ${options.prefix} ${entry.identity.digest}`
      if (!entries.has(key)) entries.set(key, entry)
    }
  }
  if (entries.size > 0) return [...entries.values()]
  throw new InputError(`The config has no queue. Add "${NAME}" to its plugins, here and for the trainer.`)
}

/** Puts the grader's own protection in each queue's place, so that a hang or a crash is judged as it is locally. */
function isolation({ stages }: Plan, concurrency: number): Entry[] {
  const workers = Math.min(concurrency, availableParallelism(), MAX_PROCESSES)
  return stages.map((stage) => ({
    stage: stage.name,
    plugins: queuesIn(stage).map(({ id, options: { verifier } }) => ({
      use: '@rlvr/plugin-reward#isolate',
      id,
      options: { verifier, concurrency, workers, ...graderLimits(stage) },
    })),
  }))
}

export const workerCommand: Command = {
  description: "Run a config's queued verifiers for trainers on other machines",
  usage: '[config|preset]',
  runFlags: true,
  flags: { '--concurrency <n>': 'concurrent jobs (default: the number of cores)' },
  async run({ args, flags, host, plan }) {
    const concurrency = flags.concurrency === undefined ? undefined : Number(flags.concurrency)
    const verdicts = await runWorker((extra) => plan(args[0], extra), { concurrency, host }).finally(() => {
      // A call that was handed back may still be running here, and nothing can cancel it.
      setTimeout(() => process.exit(), LINGER_MS).unref()
    })
    host.print({ type: 'stopped', verdicts }, `Stopped after ${verdicts} verdicts.`)
  },
}
