// The order in which training tasks are handed out. It follows from the seed and a few counters.
import { createRandom, InputError, suggest } from '@rlvr/core'
import type { Catalog } from './catalog.js'
import { Curriculum } from './curriculum.js'
import type { Lengths } from './lengths.js'
import { quoted } from './messages.js'
import type { FullOptions } from './options.js'
import { Rota } from './rota.js'

export type DrawState = { turns: number[]; places: number[]; mixed: [number, number][] }

/** The tasks of one domain, or all of them. */
interface Stream {
  domain: string | undefined
  tasks: number[]
  /** Tasks passed so far, over all epochs. */
  place: number
  shuffled?: { epoch: number; order: number[] }
}

export class Draws {
  readonly curriculum = new Curriculum()
  private readonly streams: Stream[]
  private readonly rota: Rota
  private readonly replayShare: number

  constructor(
    private readonly catalog: Catalog,
    train: number[],
    private readonly options: Pick<FullOptions, 'weights' | 'shuffle' | 'curriculum'>,
    private readonly seed: number,
    private readonly lengths: Lengths | undefined,
  ) {
    const { weights, curriculum } = options
    this.streams = weights ? streamsByDomain(catalog, train, weights) : [{ domain: undefined, tasks: train, place: 0 }]
    this.rota = new Rota(this.streams.map(({ domain }) => (domain === undefined ? 1 : weights![domain]!)))
    this.replayShare = curriculum === true ? 0.5 : Number(curriculum)
  }

  /** Indexes into the catalog. */
  async take(count: number): Promise<number[]> {
    const taken: number[] = []
    while (taken.length < count) {
      const at = this.rota.next()
      const stream = this.streams[at]!
      taken.push(this.replay(stream, this.rota.turns[at]!, taken) ?? (await this.advance(stream)))
    }
    return taken
  }

  /** Throws now if a stream would later find nothing to give. */
  async checkUsable(): Promise<void> {
    const { sizes } = this.catalog
    for (const stream of this.streams) {
      const shortest = stream.tasks.reduce((best, index) => (sizes[index]! < sizes[best]! ? index : best))
      const candidates = [shortest, ...stream.tasks.slice(0, 200)]
      while (candidates.length > 0 && this.lengths && !(await this.lengths.fits(candidates[0]!))) candidates.shift()
      if (candidates.length === 0) throw this.nothingFits(stream)
    }
  }

  save(): DrawState {
    return {
      turns: [...this.rota.turns],
      places: this.streams.map(({ place }) => place),
      mixed: [...this.curriculum.mixed],
    }
  }

  load({ turns, places, mixed }: DrawState): void {
    this.rota.turns = [...turns]
    for (const [at, stream] of this.streams.entries()) stream.place = places[at]!
    this.curriculum.mixed = new Map(mixed)
  }

  private replay({ domain }: Stream, turn: number, taken: number[]): number | undefined {
    if (Math.floor(turn * this.replayShare) === Math.floor((turn - 1) * this.replayShare)) return undefined
    const allowed = (index: number): boolean =>
      !taken.includes(index) && (domain === undefined || this.catalog.domains[index] === domain)
    return this.curriculum.pick(createRandom(this.seed, 'replay', domain ?? '', turn), allowed)
  }

  private async advance(stream: Stream): Promise<number> {
    const { tasks } = stream
    // Twice round covers every task, wherever in an epoch it starts.
    for (let tries = 0; tries < 2 * tasks.length; tries++) {
      const epoch = Math.floor(stream.place / tasks.length)
      if (stream.shuffled?.epoch !== epoch) {
        const random = createRandom(this.seed, 'epoch', stream.domain ?? '', epoch)
        stream.shuffled = { epoch, order: this.options.shuffle ? random.shuffle(tasks) : tasks }
      }
      const index = stream.shuffled.order[stream.place++ % tasks.length]!
      if (!this.lengths || (await this.lengths.fits(index))) return index
    }
    throw this.nothingFits(stream)
  }

  private nothingFits({ domain }: Stream): InputError {
    return this.lengths!.refusal(
      `No training task${domain === undefined ? '' : ` of the domain "${domain}"`} fits the model`,
    )
  }
}

function streamsByDomain({ domains }: Catalog, train: number[], weights: Record<string, number>): Stream[] {
  const byDomain = new Map<string | undefined, number[]>()
  for (const index of train) {
    if (!byDomain.has(domains[index])) byDomain.set(domains[index], [])
    byDomain.get(domains[index])!.push(index)
  }
  if (byDomain.has(undefined)) {
    throw new InputError(
      `"weights" needs each task's domain, but ${byDomain.get(undefined)!.length} have none. Name its column in the option "domain".`,
    )
  }
  const names = [...byDomain.keys()] as string[]
  const unknown = Object.keys(weights).find((name) => !byDomain.has(name))
  if (unknown !== undefined) {
    throw new InputError(
      `"weights" names the domain "${unknown}", which no training task has.${suggest(unknown, names)} The domains are ${quoted(names)}.`,
    )
  }
  const missing = names.filter((name) => !Object.hasOwn(weights, name))
  if (missing.length > 0)
    throw new InputError(`"weights" leaves out ${quoted(missing)}. Give every domain a weight, 0 to leave it out.`)
  return names
    .filter((domain) => weights[domain]! > 0)
    .map((domain) => ({ domain, tasks: byDomain.get(domain)!, place: 0 }))
}
