// Drives TRL's GRPOTrainer, one step at a time, through test/python/trl_peer.py.
import { type ChildProcessByStdio, spawn } from 'node:child_process'
import { once } from 'node:events'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import type { Readable, Writable } from 'node:stream'
import { type Awaitable, InputError, type Json, type Model, type OptimizerSettings } from '@rlvr/core'
import { root } from '../../../scripts/workspace.js'
import { count, list } from './flags.js'
import { say } from './measure.js'

export const trlFlags = {
  microBatch: count(undefined, "TRL's micro-batch (default: the fastest that a search finds)"),
  trl: list("NAME=JSON, a further argument of TRL's GRPOConfig (repeatable)"),
}

/** test/python/trl_generation.py sets each of these up. */
export const GENERATIONS = ['vllm', 'continuous-flash', 'generate', 'continuous', 'compiled'] as const
export type Generation = (typeof GENERATIONS)[number]

export interface MicroBatch {
  microBatch: number
  /** Seconds per reply at each size that a search timed. */
  tried?: Record<string, number>
}

export interface TrlJob {
  /** The model's folder, so that the peer needs no network. */
  folder: string
  /** Every step's prompts, in order. The peer encodes the text, and must arrive at the ids. */
  prompts: { text: string; ids: number[] }[][]
  stopIds: readonly number[]
  groupSize: number
  /** A PEFT folder to start from, or the shape of a new adapter on all linear layers. */
  lora: string | { rank: number; alpha: number }
  device: 'cpu' | 'cuda'
  dtype: 'float32' | 'bfloat16'
  threads: number
  generation: Generation
  /** Whether every reply runs to the cap. */
  endless?: boolean
  /** Arguments of GRPOConfig. */
  config: Record<string, Json>
}

export interface TrlStep {
  /** Without the time that the rewards took. */
  seconds: number
  sample: number
  update: number
  cpuSeconds: number
  /** What the optimiser stepped with. */
  learningRate: number
  peakBytes: number
  devicePeakBytes?: number
}

export interface TrlAbout {
  versions: Record<string, string>
  /** Whether the processor computes in bf16 natively. */
  hasBf16: boolean
}

export interface StepRequest {
  learningRate: number
  /** Gets each group's replies, and gives their rewards. */
  reward(groups: number[][][]): Awaitable<(number | null)[][]>
  /** Where to write the adapter, once the clock has stopped. */
  saveTo?: string
}

export async function folderOf(model: Model): Promise<string> {
  return dirname(Object.values(await model.weights())[0]!.file)
}

export const adamArguments = (settings: OptimizerSettings): Record<string, Json> => ({
  adam_beta1: settings.beta1,
  adam_beta2: settings.beta2,
  adam_epsilon: settings.epsilon,
  weight_decay: settings.weightDecay,
  max_grad_norm: settings.maxGradNorm,
})

export function furtherArguments(assignments: string[]): Record<string, Json> {
  const entries = assignments.map((assignment) => {
    const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(assignment) ?? []
    try {
      return [name, JSON.parse(value)]
    } catch {
      throw new InputError(`--trl ${assignment}: write it as NAME=JSON, such as --trl torch_compile=true.`)
    }
  })
  return Object.fromEntries(entries)
}

export function checkMicroBatch(microBatch: number, replies: number): void {
  if (replies % microBatch !== 0) throw new InputError(`--micro-batch must divide the step's ${replies} replies.`)
}

export const pythonEnvironment = (threads: number): NodeJS.ProcessEnv => ({
  ...process.env,
  HF_HUB_OFFLINE: '1',
  HF_HUB_DISABLE_TELEMETRY: '1',
  HF_HUB_DISABLE_PROGRESS_BARS: '1',
  OMP_NUM_THREADS: String(threads),
  OPENBLAS_NUM_THREADS: String(threads),
})

export class Trl {
  about!: TrlAbout
  /** Settles once Python has made its imports, and is idle. */
  readonly imported: Promise<unknown>
  private readonly child: ChildProcessByStdio<Writable, Readable, null>
  private readonly closed: Promise<unknown>
  private readonly lines: AsyncIterator<string>

  /** The process holds no model until it is given a job, with `load` or `search`. */
  constructor(python: string, threads: number) {
    const script = join(root, 'test/python/trl_peer.py')
    this.child = spawn(python, [script], { env: pythonEnvironment(threads), stdio: ['pipe', 'pipe', 'inherit'] })
    this.closed = once(this.child, 'exit').catch((error: Error) => say(error.message))
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]()
    // A peer that has died is reported where its answer is missing.
    this.child.stdin.on('error', () => {})
    this.imported = this.answer()
    this.imported.catch(() => {})
  }

  get pid(): number | undefined {
    return this.child.pid
  }

  /** Resolves once the peer is idle, so that its start overlaps nothing that is timed. */
  async load(job: TrlJob, microBatch: number): Promise<this> {
    try {
      checkMicroBatch(microBatch, job.prompts[0]!.length * job.groupSize)
      this.about = await this.ask({ ...job, microBatch })
      return this
    } catch (error) {
      await this.kill()
      throw error
    }
  }

  /** Finds the fastest micro-batch. It uses this process up, so that it adds nothing to the peak memory of a step. */
  async search(job: TrlJob): Promise<MicroBatch> {
    const request = { ...job, microBatch: 1, search: true }
    const tried = await this.ask<Record<string, number>>(request).finally(() => this.close())
    const ranked = Object.entries(tried).sort(([, a], [, b]) => a - b)
    const times = ranked.map(([size, seconds]) => `${size}: ${seconds.toPrecision(3)}`)
    say(`TRL's seconds per reply, by micro-batch: ${times.join(', ')}`)
    return { microBatch: Number(ranked[0]![0]), tried }
  }

  async step({ reward, ...request }: StepRequest): Promise<TrlStep> {
    return this.ask(await reward(await this.ask(request)))
  }

  async close(): Promise<void> {
    this.child.stdin.end()
    await this.closed
  }

  /** For a process that may be busy or stuck. */
  async kill(): Promise<void> {
    this.child.kill('SIGKILL')
    await this.closed
  }

  private async ask<Answer>(message: object): Promise<Answer> {
    await this.imported
    this.child.stdin.write(`${JSON.stringify(message)}\n`)
    return this.answer()
  }

  private async answer<Answer>(): Promise<Answer> {
    const { value, done } = await this.lines.next()
    if (done) throw new Error('TRL ended early. Its error is above.')
    const answer = JSON.parse(value)
    if (answer.error) throw new Error(`TRL failed with ${answer.error}`)
    return answer
  }
}
