// The engine's state and operations, as the plugin calls them across the process boundary.
import type {
  Adapter,
  Completion,
  OptimizerSettings,
  SampleRequest,
  ScoreOptions,
  Sequence,
  Tensor,
  TokenScores,
  Update,
} from '@rlvr/core'
import { pathsInLayer, tensorsOf } from '@rlvr/core/engines'
import type { ModelConfig } from '../families/family.js'
import { architectureOf } from '../families/index.js'
import { type AdamState, adamStep, freshAdam, norm } from './adamw.js'
import { type Policy, policyOf } from './cached.js'
import { LoraLayout, type LoraOptions } from './lora.js'
import { Network } from './network.js'
import { type PackLoss, Pass } from './passes.js'
import { FIRST_TURNS, type SamplingEvents, sample } from './sampling.js'
import { Seats } from './seats.js'
import { type StreamEvents, Streams } from './streams.js'
import { Tape } from './tape.js'
import { readWeights, type WeightsSetup } from './weights.js'

export interface EngineSetup extends WeightsSetup {
  name: string
  config: ModelConfig
  stopIds: readonly number[]
  lora: LoraOptions
  seed: number
  budget: number
}

/** What the engine asks of the plugin during a call. */
export interface Callbacks extends SamplingEvents, StreamEvents {
  loss: PackLoss
  heartbeat(): void
}

type Tensors = Record<string, Tensor>

export interface EngineState {
  lora: LoraOptions
  weights: Record<string, { tensors: Tensors; adam?: { steps: number; mean: Tensors; variance: Tensors } }>
}

export class Engine {
  readonly streams: Streams
  /** The cache of `sample`. */
  private readonly seats: Seats
  private wasTraining = false
  private loaded: Policy | undefined
  private readonly weights = new Map<string, Float32Array>()
  private readonly tape = new Tape()
  private readonly optimizers = new Map<string, AdamState>()

  private constructor(
    private network: Network,
    private readonly setup: EngineSetup,
    private readonly callbacks: Callbacks,
  ) {
    this.weights.set('policy', network.lora.initial(setup.seed))
    this.streams = new Streams(() => this.policy, setup.stopIds, callbacks)
    this.seats = new Seats(network, FIRST_TURNS)
    this.restart()
  }

  static async open(setup: EngineSetup, callbacks: Callbacks): Promise<Engine> {
    const arch = architectureOf(setup.name, setup.config)
    const lora = new LoraLayout(arch, setup.lora)
    const resources = { threads: setup.threads, budget: setup.budget, heartbeat: callbacks.heartbeat }
    return new Engine(new Network(arch, await readWeights(arch, setup), lora, resources), setup, callbacks)
  }

  /** With `willTrain`, what it computes goes on the tape. */
  sample(requests: SampleRequest[], version: number, willTrain = false): Promise<Completion[][]> {
    const { policy, seats, tape, setup, callbacks } = this
    // The cache may need the whole budget.
    if (!willTrain) tape.shrinkTo(0)
    // A resumed run has no evaluation behind it, so training must owe nothing to one.
    if (willTrain !== this.wasTraining) seats.clear()
    this.wasTraining = willTrain
    const own = { policy, seats, version, stopIds: setup.stopIds }
    return sample(requests, { ...callbacks, ...own, tape: willTrain ? tape : undefined })
  }

  /** Empties the tape and the cache. Each step ends with this, so that a resumed run computes what an unbroken one does. */
  forget(): void {
    this.seats.clear()
    this.tape.clear()
  }

  score(sequences: Sequence[], options: ScoreOptions): Promise<TokenScores[]> {
    return this.pass(sequences, options).score()
  }

  async gradient(sequences: Sequence[], options: ScoreOptions): Promise<Adapter> {
    return this.network.lora.toAdapter((await this.pass(sequences, options).gradient(this.callbacks.loss)).gradient)
  }

  async update(sequences: Sequence[], options: ScoreOptions & { optimizer: OptimizerSettings }): Promise<Update> {
    const { weights: name = 'policy', optimizer } = options
    // No episode goes on now, and the pass needs the room.
    this.seats.clear()
    const { gradient, loss, metrics } = await this.pass(sequences, options).gradient(this.callbacks.loss)
    const gradNorm = norm(gradient)
    // The square must fit fp32 too, or it would poison Adam's variance for good.
    const applied = Number.isFinite(loss) && Number.isFinite(Math.fround(gradNorm ** 2))
    if (applied) {
      if (!this.optimizers.has(name)) this.optimizers.set(name, freshAdam(gradient.length))
      adamStep(this.named(name), gradient, this.optimizers.get(name)!, optimizer, gradNorm)
      if (name === 'policy') this.invalidate()
    }
    return { applied, loss, gradNorm, metrics }
  }

  snapshot(name: string): void {
    const copy = new Float32Array(name === 'critic' ? this.network.lora.criticSize : this.network.lora.size)
    copy.set(this.named('policy'))
    this.weights.set(name, copy)
  }

  blend(name: string, keep: number, towards = 'policy'): void {
    const [target, source] = [this.named(name), this.named(towards)]
    // A copy, so that weights which have overflowed are replaced too.
    if (keep === 0) target.set(source)
    else for (let i = 0; i < source.length; i++) target[i] = keep * target[i]! + (1 - keep) * source[i]!
    if (name === 'policy') this.invalidate()
  }

  restart(): void {
    for (const name of [...this.weights.keys()]) if (name !== 'policy') this.weights.delete(name)
    this.optimizers.clear()
    this.snapshot('reference')
  }

  getAdapter(): Adapter {
    return this.network.lora.toAdapter(this.named('policy'))
  }

  async setAdapter(adapter: Adapter): Promise<void> {
    const lora = { rank: adapter.rank, alpha: adapter.alpha, targets: pathsInLayer(Object.keys(adapter.modules)) }
    await this.setState({ lora, weights: { policy: { tensors: tensorsOf(adapter) } } })
    this.restart()
  }

  getState(): EngineState {
    const { lora } = this.network
    const sets = [...this.weights].map(([name, vector]) => {
      const adam = this.optimizers.get(name)
      const moments = adam && {
        steps: adam.steps,
        mean: lora.toTensors(adam.mean),
        variance: lora.toTensors(adam.variance),
      }
      return [name, { tensors: lora.toTensors(vector), adam: moments }]
    })
    return { lora: { ...lora.options, targets: lora.targets }, weights: Object.fromEntries(sets) }
  }

  async setState(state: EngineState): Promise<void> {
    const lora = new LoraLayout(this.network.arch, state.lora)
    // Everything is checked before anything is replaced.
    const sets = Object.entries(state.weights).map(([name, { tensors, adam }]) => ({
      name,
      vector: lora.fromTensors(tensors),
      adam: adam && { steps: adam.steps, mean: lora.fromTensors(adam.mean), variance: lora.fromTensors(adam.variance) },
    }))
    await this.adopt(lora)
    this.weights.clear()
    this.optimizers.clear()
    for (const { name, vector, adam } of sets) {
      this.weights.set(name, vector)
      if (adam) this.optimizers.set(name, adam)
    }
  }

  memory(): { current: number; peak: number } {
    return { current: process.memoryUsage.rss(), peak: process.resourceUsage().maxRSS * 1024 }
  }

  /** Lets go of all that the policy computed, as it changes. */
  private invalidate(): void {
    this.forget()
    this.streams.invalidate()
    this.loaded = undefined
  }

  private get policy(): Policy {
    this.loaded ??= policyOf(this.network, this.named('policy'))
    return this.loaded
  }

  private pass(sequences: Sequence[], { weights = 'policy', temperature = 1, approximate }: ScoreOptions): Pass {
    const { network, tape } = this
    const programs = approximate ? network.rough : network.precise
    const [own, policy] = [this.named(weights), this.named('policy')]
    // Equal weights must give equal scores, or rounding would show as drift from the reference.
    const isPolicy = own === policy || (own.length === policy.length && own.every((value, at) => value === policy[at]))
    const replays = isPolicy && programs === network.rough
    return new Pass(network, sequences, { programs, weights: own, temperature, tape, replays })
  }

  /** The critic starts as a copy of the policy with a zero head, when it is first asked for. */
  private named(name: string): Float32Array {
    if (name === 'base') return new Float32Array(this.network.lora.size)
    if (name === 'critic' && !this.weights.has(name)) this.snapshot(name)
    const vector = this.weights.get(name)
    if (!vector) throw new Error(`There are no weights named "${name}". Make them with snapshot("${name}") first.`)
    return vector
  }

  /** Prepares for new weights. The graphs hold the adapter's modules and scale, so another layout needs new ones. */
  private async adopt(lora: LoraLayout): Promise<void> {
    const { arch, base, resources, lora: old } = this.network
    this.invalidate()
    const signature = ({ options, targets }: LoraLayout): string =>
      JSON.stringify([options.rank, options.alpha, targets])
    if (signature(lora) === signature(old)) return
    await this.network.release()
    this.network = new Network(arch, base, lora, resources)
  }
}
