// All of TRL's set-ups for one step, and which of them is the fastest.
import type { Generation, MicroBatch, TrlJob } from '../harness/trl.js'
import type { Options } from './options.js'
import { Peer } from './peer.js'

export class Rivals {
  private readonly peers: Peer[]
  private readonly searcher?: Peer
  private found?: MicroBatch

  /** The processes start together, because Python's imports are slow. They load no model until their turn. */
  constructor(python: string, generations: Generation[], options: Options) {
    const { microBatch } = options
    this.peers = generations.map((generation) => new Peer(python, generation, options))
    if (microBatch) this.found = { microBatch }
    else if (generations.length > 0) this.searcher = new Peer(python, 'generate', options)
  }

  private get all(): Peer[] {
    return this.searcher ? [...this.peers, this.searcher] : this.peers
  }

  get pids(): (number | undefined)[] {
    return this.all.map(({ trl }) => trl.pid)
  }

  get fastest(): Peer | undefined {
    return this.peers.filter(({ figures }) => figures).sort((a, b) => a.figures!.seconds - b.figures!.seconds)[0]
  }

  get report() {
    const { fastest, found } = this
    return {
      trl: fastest ? { ...fastest.report, ...found, versions: fastest.trl.about.versions } : null,
      trlOthers: this.peers.filter((peer) => peer !== fastest).map(({ report }) => report),
    }
  }

  async idle(): Promise<void> {
    await Promise.allSettled(this.all.map(({ trl }) => trl.imported))
  }

  /** Loads the next set-up that has not run. The first call searches for the micro-batch. */
  async next(job: TrlJob): Promise<Peer | undefined> {
    const peer = this.peers.find(({ hasStepsLeft }) => hasStepsLeft)
    if (!peer) return undefined
    this.found ??= await this.searcher?.search(job)
    if (this.found) await peer.load(job, this.found.microBatch)
    else peer.error = `The search for a micro-batch failed. ${this.searcher?.error}`
    return peer
  }

  /** Each set-up has the device to itself, from loading to its last step. */
  async race(job: TrlJob): Promise<void> {
    for (let peer = await this.next(job); peer; peer = await this.next(job)) {
      const toBeat = this.fastest?.figures?.seconds
      while (peer.hasStepsLeft) await peer.step(toBeat)
    }
  }

  async kill(): Promise<void> {
    await Promise.all(this.all.map(({ trl }) => trl.kill()))
  }
}
