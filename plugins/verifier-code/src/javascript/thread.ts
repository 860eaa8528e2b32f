// Runs each job in fresh WebAssembly instances. Only the compiled engine is shared.
import { parentPort, workerData } from 'node:worker_threads'
import type { Answer, Job } from '../jobs.js'
import { Candidate } from './candidate.js'
import { Clock } from './clock.js'
import { Realm } from './realm.js'
import { runTests } from './trial.js'

const { memory, started } = workerData as { memory: number; started: Float64Array }

async function perform(job: Job): Promise<Answer['result']> {
  const clock = new Clock(started)
  const create = async (): Promise<Candidate> => new Candidate(await Realm.create(memory), job, clock)
  if (job.kind === 'tests') return runTests(await Realm.create(2 * memory), create, job, clock)
  const candidate = await create()
  clock.allow(job.seconds)
  candidate.load('')
  return { ...candidate.ended!, seconds: clock.spent, ...candidate.output }
}

parentPort!.on('message', async (job: Job) => parentPort!.postMessage(await perform(job)))
