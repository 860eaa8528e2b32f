// The JavaScript runner's process. QuickJS runs in a thread, which gives it a deep stack and leaves this one free to
// stop work that QuickJS cannot interrupt, such as one huge multiplication.
import { createInterface } from 'node:readline'
import { Worker } from 'node:worker_threads'
import { type Answer, budgetOf, endedBy, type Job, toLine } from '../jobs.js'
import { cpuSeconds } from './clock.js'

/** WebAssembly's memory never shrinks, so a runner that has grown past this gives way to a fresh one. */
const MAX_RESIDENT = 400 << 20
const GRACE_SECONDS = 2

/** When the thread's clock last started, in CPU seconds. */
const started = new Float64Array(new SharedArrayBuffer(8))
const thread = new Worker(new URL('./thread.js', import.meta.url), {
  workerData: { memory: Number(process.argv[2]), started },
  resourceLimits: { stackSizeMb: 64, maxOldGenerationSizeMb: 1024 },
})
let watch: NodeJS.Timeout | undefined

function answer(result: Answer['result'], spent: boolean): void {
  clearInterval(watch)
  process.stdout.write(toLine({ result, spent }))
}

thread.on('message', (result) => answer(result, process.memoryUsage.rss() > MAX_RESIDENT))
thread.on('error', (error) => {
  console.error(error.message)
  process.exit(1)
})
createInterface({ input: process.stdin })
  .on('line', (line) => {
    const job: Job = JSON.parse(line)
    started[0] = cpuSeconds()
    const limit = Math.min(job.seconds, budgetOf(job))
    watch = setInterval(() => {
      if (cpuSeconds() - started[0]! < limit + GRACE_SECONDS) return
      answer(endedBy(job, { status: 'timeout', message: `ran for more than ${limit} s` }), true)
    }, 100)
    thread.postMessage(job)
  })
  .on('close', () => process.kill(process.pid, 'SIGKILL'))
