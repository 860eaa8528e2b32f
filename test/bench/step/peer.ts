// TRL with one way of generating. Its failure is a result, so that the other set-ups' figures are not lost with it.
import { messageOf } from '@rlvr/core'
import { mebibytes, say } from '../harness/measure.js'
import { type Generation, type MicroBatch, Trl, type TrlJob, type TrlStep } from '../harness/trl.js'
import { ADAM, rewardAt } from '../harness/workload.js'
import { describe, type Figures, labelOf, type Step, summarize } from './figures.js'
import type { Options } from './options.js'

/** Covers what a first generation does only once, such as loading kernels. */
const GRACE_SECONDS = 10
/** A set-up makes no further step once its best takes this many times as long as the leader's median. */
const FAR_BEHIND = 1.25
/** These compile the model, while loading or in the warm-up, and get five times the timeout for it. */
const COMPILES: Generation[] = ['vllm', 'compiled']

export class Peer {
  readonly trl: Trl
  error?: string
  private readonly steps: (TrlStep & Step)[] = []
  private job!: TrlJob
  private stopped?: string

  constructor(
    python: string,
    readonly generation: Generation,
    private readonly options: Options,
  ) {
    this.trl = new Trl(python, options.threads)
  }

  get figures(): Figures | undefined {
    return this.steps.length > 1 ? summarize(this.steps) : undefined
  }

  get report() {
    const { generation, figures, stopped, error } = this
    const deviceBytes = this.steps.at(-1)?.devicePeakBytes
    return { generation, ...figures, devicePeakMiB: deviceBytes && mebibytes(deviceBytes), stopped, error }
  }

  get hasStepsLeft(): boolean {
    return !this.error && !this.stopped && this.steps.length <= this.options.repeats
  }

  async search(job: TrlJob): Promise<MicroBatch | undefined> {
    return this.error ? undefined : this.attempt(() => this.trl.search(job))
  }

  async load(job: TrlJob, microBatch: number): Promise<void> {
    this.job = { ...job, generation: this.generation }
    await this.attempt(() => this.trl.load(this.job, microBatch))
  }

  /** `toBeat` is the seconds of the fastest set-up so far. */
  async step(toBeat = Infinity): Promise<void> {
    if (!this.hasStepsLeft) return
    const limit = this.isCompiling ? Infinity : toBeat + GRACE_SECONDS
    const outrun = this.killAfter(limit, () => {
      this.stopped = `It was still generating after ${limit.toFixed(1)} s, and the fastest step takes ${toBeat.toFixed(1)} s.`
    })
    await this.attempt(async () => {
      let lengths: number[] = []
      const reward = (groups: number[][][]): number[][] => {
        clearTimeout(outrun)
        lengths = this.lengthsOf(groups.flat())
        return groups.map((replies) => replies.map((_, index) => rewardAt(index)))
      }
      const step = { ...(await this.trl.step({ learningRate: ADAM.learningRate, reward })), lengths }
      say(`TRL (${this.generation}), ${labelOf(this.steps.length)}: ${describe(step)}`)
      this.steps.push(step)
    })
    clearTimeout(outrun)
    const isFarBehind = this.figures?.everyStep.every((seconds) => seconds > FAR_BEHIND * toBeat)
    if (this.hasStepsLeft && isFarBehind) this.stopped = 'It was far behind the fastest.'
    // Its ending must not overlap a step that is timed.
    if (!this.hasStepsLeft) await this.end()
  }

  /** Closing lets Python clean up, but a thread that is stuck must not hold the benchmark up. */
  private async end(): Promise<void> {
    const stuck = this.killAfter(GRACE_SECONDS)
    await this.trl.close()
    clearTimeout(stuck)
  }

  private get isCompiling(): boolean {
    return this.steps.length === 0 && COMPILES.includes(this.generation)
  }

  /** A set-up must not win by writing less. */
  private lengthsOf(replies: number[][]): number[] {
    const { prompts, groupSize, replyTokens } = this.options
    const { endless, stopIds } = this.job
    const whole = replies.filter((ids) => ids.length === replyTokens || (!endless && stopIds.includes(ids.at(-1)!)))
    if (whole.length !== prompts * groupSize) throw new Error("One of TRL's replies was missing or cut short.")
    return replies.map(({ length }) => length)
  }

  private async attempt<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    const { device, timeout = device === 'cuda' ? 120 : Infinity } = this.options
    const limit = timeout * (this.isCompiling ? 5 : 1)
    const hang = this.killAfter(limit, () => {
      this.error = `It gave no answer in ${limit} s. Raise --timeout to wait longer.`
    })
    try {
      return await work()
    } catch (error) {
      if (!this.stopped) this.error ??= messageOf(error)
      say(`TRL (${this.generation}): ${this.stopped ?? this.error}`)
      await this.end()
      return undefined
    } finally {
      clearTimeout(hang)
    }
  }

  private killAfter(seconds: number, note?: () => void): NodeJS.Timeout | undefined {
    if (seconds === Infinity) return undefined
    return setTimeout(() => {
      note?.()
      void this.trl.kill()
    }, seconds * 1000)
  }
}
