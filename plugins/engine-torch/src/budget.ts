// How much work goes into one call. It comes from the model's shape and the device's size, never from free memory.
import { InputError, sum } from '@rlvr/core'
import { OutOfMemory } from './link.js'
import { type Facts, shares } from './methods.js'
import type { Options } from './options.js'
import type { PackSize } from './pack.js'
import type { Ranks } from './ranks.js'

const MIB = 2 ** 20
const GIB = 2 ** 30
/** Activations per number that enters or leaves a linear module. */
const KEPT_PER_NUMBER = 2
/** Copies of a row's logits that are alive at once. */
const LOGIT_COPIES = 4
/** A set of weights that is trained has a gradient and Adam's two moments besides. */
export const TRAINED_COPIES = 4
const [ROW_UNIT, LENGTH_UNIT] = [64, 256]
/** CUDA itself and the smallest pass need about this much. */
const LEAST_ROOM = 1.5 * GIB

/** What a pass keeps of each layer: its activations, only its input, or nothing. */
export type Keeps = 'activations' | 'inputs' | 'nothing'

export class Budget {
  /** CUDA graphs point into the cache, so it stays while the model trains. */
  readonly keepsCache: boolean
  private bytes: number
  /** Of the copy that `merges` describes, or Infinity if it would leave too little room. */
  private readonly copyBytes: number
  private readonly layerBytes: number
  private readonly logitBytes: number
  private readonly isCpu: boolean

  constructor(
    private readonly facts: Facts,
    { weights, memory, shards }: Pick<Options, 'weights' | 'memory'> & { shards: boolean },
    private readonly warn: (text: string) => void,
  ) {
    const { layers, numberBytes, vocabulary, width, device, deviceBytes, weightBytes } = facts
    const linears = Object.values(facts.linears)
    this.layerBytes = (KEPT_PER_NUMBER * sum(linears.flat()) * numberBytes) / layers
    this.logitBytes = LOGIT_COPIES * vocabulary * 4
    this.isCpu = device === 'cpu'
    this.keepsCache = deviceBytes !== null && shares(facts) && !shards

    // Training all weights also holds a reference.
    const spare = (deviceBytes ?? 0) - weightBytes * (weights === 'all' ? TRAINED_COPIES + 1 : 1)
    const copyBytes = numberBytes * (sum(linears.map(([inputs, outputs]) => inputs * outputs)) + vocabulary * width)
    const hasRoom = this.keepsCache && copyBytes <= spare / 3
    this.copyBytes = hasRoom ? copyBytes : Infinity
    const onDevice = (spare - (hasRoom ? copyBytes : 0)) * (this.keepsCache ? 0.75 : 0.5)
    this.bytes = memory === undefined ? (deviceBytes === null ? 2 * GIB : Math.max(GIB, onDevice)) : memory * MIB
  }

  /** Refuses a run whose device cannot hold this many copies of the weights. */
  checkRoom(copies: number): void {
    const { device, deviceBytes, weightBytes } = this.facts
    const needed = copies * weightBytes + LEAST_ROOM
    if (deviceBytes === null || needed <= deviceBytes) return
    const [wanted, present] = [needed, deviceBytes].map((bytes) => `${(bytes / GIB).toFixed(1)} GiB`)
    const fsdp = 'shard it over more GPUs with engine.parallel=fsdp and engine.processes'
    const [what, fix] =
      copies === 1
        ? ['this model', `Choose a smaller model, or ${fsdp}.`]
        : ["all of this model's weights", `Train a LoRA adapter with engine.weights=lora, or ${fsdp}.`]
    throw new InputError(`Training ${what} takes at least ${wanted} on each GPU, and ${device} has ${present}. ${fix}`)
  }

  /** Whether sampling has its own copy of the linear weights, with the adapter merged in. */
  get merges(): boolean {
    return this.copyBytes <= this.bytes
  }

  /** Larger packs gain nothing, and on a CPU they leave its cache. */
  get preferredRows(): number {
    return this.isCpu ? 512 : 32_768
  }

  get logitRows(): number {
    return Math.max(1, Math.min(this.isCpu ? 256 : 2048, Math.floor(this.bytes / 4 / this.logitBytes)))
  }

  /** The most tokens that one call draws for a reply. A CPU takes long over each, and a stop has to wait for them. */
  get steps(): number {
    return this.isCpu ? 8 : 16
  }

  private get cacheBytes(): number {
    return this.bytes * (this.keepsCache ? 1 / 3 : 3 / 4)
  }

  fitsPack({ rows, members, depth }: PackSize, keeps: Keeps): boolean {
    const { layers, width, keyWidth, numberBytes } = this.facts
    const kept = { activations: this.layerBytes, inputs: width * numberBytes, nothing: 0 }[keeps]
    const computed = shares(this.facts) ? rows : members * depth
    // Flash attention gives each member its own copy of the keys and values that it shares.
    const copied = this.isCpu
      ? 0
      : members * depth * 2 * keyWidth * numberBytes * (keeps === 'activations' ? layers : 1)
    const room = this.bytes - (this.keepsCache ? this.cacheBytes : 0)
    return computed * (layers * kept + this.layerBytes) + copied <= room
  }

  /** Whether prompts can be computed together beside a full cache. */
  fitsPrefill({ rows, members, depth }: PackSize): boolean {
    return (shares(this.facts) ? rows : members * depth) * this.layerBytes <= this.bytes - this.cacheBytes
  }

  /** The cache for this many replies. Every shape needs CUDA graphs of its own, so there are few. */
  cacheFor(count: number, length: number): { capacity: number; length: number } {
    return {
      capacity: Math.min(this.rounded(count, ROW_UNIT), this.capacity(length)),
      length: this.rounded(length, LENGTH_UNIT),
    }
  }

  private rounded(size: number, unit: number): number {
    return this.keepsCache ? Math.ceil(size / unit) * unit : size
  }

  /** How many replies of this length, with their prompts, can be decoded together. */
  capacity(length: number): number {
    const { layers, keyWidth, numberBytes, obstacles } = this.facts
    const tokenBytes = obstacles.caching ? this.layerBytes : 2 * layers * keyWidth * numberBytes
    const rows = Math.floor(this.cacheBytes / (this.rounded(length, LENGTH_UNIT) * tokenBytes + this.logitBytes))
    return Math.max(1, Math.min(this.isCpu ? 256 : 2048, rows))
  }

  /**
   * Runs the attempt that `plan` makes from the budget. When a rank runs out of memory, every gradient is cleared and the
   * budget is halved until the plan's signature, which tells how the work is split, has changed.
   */
  async halving<T>(ranks: Ranks, what: string, plan: () => [signature: string, attempt: () => Promise<T>]): Promise<T> {
    let [signature, attempt] = plan()
    for (;;) {
      try {
        return await attempt()
      } catch (error) {
        if (!(error instanceof OutOfMemory)) throw error
        await ranks.all('release', { deeply: true })
        const [failed, before] = [signature, this.bytes]
        while (signature === failed && this.bytes > 1) {
          this.bytes /= 2
          ;[signature, attempt] = plan()
        }
        if (signature === failed) {
          this.bytes = before
          const fix = 'Shorten the prompts or run.maxTokens, or shard the model with engine.parallel=fsdp.'
          throw new Error(`Out of memory while ${what} one sequence at a time. ${fix}\n${error.message}`)
        }
        const mib = Number((this.bytes / MIB).toPrecision(3))
        this.warn(`Out of memory while ${what}. Trying again with smaller batches, as with engine.memory=${mib}.`)
      }
    }
  }
}
