// Keeps account of the named sets of weights that the workers hold, and saves and loads them.
import { mkdir } from 'node:fs/promises'
import { resolve } from 'node:path'
import { type Adapter, InputError, type Model, type SaveOptions, sum } from '@rlvr/core'
import {
  adapterOf,
  isScratch,
  type LearnerIndex,
  type LoraState,
  learnerFile,
  modulesOf,
  pathsInLayer,
  readLearnerIndex,
  readLoraState,
  tensorsOf,
  writeLearnerIndex,
  writeLoraState,
} from '@rlvr/core/engines'
import { TRAINED_COPIES } from './budget.js'
import { checkShapes, type Form, shapesOf } from './lora.js'
import type { Kind, Tensors } from './methods.js'
import type { Workers } from './passes.js'

type Entry = LearnerIndex['weights'][number]

const kindsOf = ({ isBase, adamSteps }: Entry) =>
  isBase ? [] : adamSteps === undefined ? (['weights'] as const) : (['weights', 'mean', 'variance'] as const)

const filesOf = (folder: string, entries: Entry[]) =>
  entries.flatMap((entry, at) =>
    kindsOf(entry).map((kind) => ({ name: entry.name, kind, file: resolve(learnerFile(folder, at, kind)) })),
  )

export class Sets {
  /** When all weights are trained, a set that still `isBase` costs nothing until it is used. */
  private entries = new Map<string, Entry>([['policy', { name: 'policy', isBase: true }]])
  private lora?: Form & { modules: string[] }

  constructor(
    private readonly workers: Workers,
    private readonly model: Model,
    private readonly seed: number,
  ) {}

  /** The critic starts as a copy of the policy with a zero head, when it is first asked for. */
  async entry(name: string): Promise<Entry> {
    if (name === 'critic' && !this.entries.has(name)) await this.snapshot(name)
    const entry = this.entries.get(name)
    if (entry) return entry
    if (name === 'base') throw new Error('The base weights are for scoring only.')
    throw new Error(`There are no weights named "${name}". Make them with snapshot("${name}") first.`)
  }

  /** Refuses before anything is sampled for a step that could not be taken. A reference counts once it is used. */
  checkRoom(): void {
    const copiesOf = ({ name, isBase }: Entry): number =>
      name === 'policy' || name === 'critic' ? TRAINED_COPIES : Number(!isBase)
    this.workers.budget.checkRoom(this.lora ? 1 : sum([...this.entries.values()].map(copiesOf)))
  }

  async snapshot(name: string): Promise<void> {
    if (name === 'policy') return
    if (name === 'base') throw new Error('The base weights are for scoring only.')
    await this.workers.ranks.all('drop', { name })
    this.entries.set(name, { name, ...(!this.lora && { isBase: true }) })
    if (name === 'critic') this.checkRoom()
    await this.blend(name, 0)
  }

  async blend(name: string, keep: number, towards?: string): Promise<void> {
    const [target, source] = [await this.entry(name), await this.entry(towards ?? 'policy')]
    if (target === source || (target.isBase && source.isBase)) return
    await this.workers.ranks.all('blend', { name, keep, towards })
    delete target.isBase
  }

  async restart(): Promise<void> {
    for (const name of this.entries.keys()) await this.workers.ranks.all('drop', { name })
    this.entries = new Map([['policy', { ...this.entries.get('policy')!, adamSteps: undefined }]])
    await this.snapshot('reference')
  }

  async getAdapter(name: string, kind: Kind): Promise<Adapter> {
    return adapterOf(this.form(), await this.get(name, kind))
  }

  /** Refuses unless an adapter is what is trained. */
  form(): Form {
    if (this.lora) return this.lora
    throw new InputError('This engine trains all weights, so it has no adapter. Set engine.weights=lora for one.')
  }

  async setAdapter(adapter: Adapter): Promise<void> {
    const [tensors, modules] = [tensorsOf(adapter), Object.keys(adapter.modules)]
    checkShapes(tensors, shapesOf(this.workers.facts, modules, adapter.rank))
    await this.reshape(adapter, modules)
    await this.workers.ranks.all('put', { name: 'policy', kind: 'weights', tensors })
    await this.restart()
  }

  /** An adapter's files are written here, so only a run of all weights needs a folder that the ranks share. */
  async save(folder: string, options?: SaveOptions): Promise<void> {
    const entries = [...this.entries.values()].filter(({ name }) => !isScratch(name))
    if (this.lora) {
      const state = await this.getAdapters(this.lora, entries)
      return writeLoraState(this.model, folder, state, { ...options, seed: this.seed })
    }
    await mkdir(folder, { recursive: true })
    for (const part of filesOf(folder, entries)) await this.workers.ranks.all('write', part)
    await writeLearnerIndex(folder, { weights: entries })
  }

  async load(folder: string): Promise<void> {
    const { lora, weights } = await readLearnerIndex(folder)
    if (Boolean(lora) !== Boolean(this.lora)) {
      const trained = lora ? 'lora' : 'all'
      throw new InputError(`${folder} is from a run with engine.weights=${trained}. Set that to resume from it.`)
    }
    if (lora) await this.putAdapters(await readLoraState(this.model, folder))
    else await this.loadWhole(filesOf(folder, weights))
    this.entries = new Map(weights.map((entry) => [entry.name, entry]))
  }

  private async getAdapters(
    { rank, alpha, modules }: Form & { modules: string[] },
    entries: Entry[],
  ): Promise<LoraState> {
    const weights: LoraState['weights'] = {}
    for (const { name, adamSteps: steps } of entries) {
      const get = (kind: Kind) => this.get(name, kind)
      const adam = steps === undefined ? undefined : { steps, mean: await get('mean'), variance: await get('variance') }
      weights[name] = { tensors: await get('weights'), adam }
    }
    return { lora: { rank, alpha, targets: pathsInLayer(modules) }, weights }
  }

  private async putAdapters({ lora: form, weights }: LoraState): Promise<void> {
    const { facts, ranks } = this.workers
    const loaded = Object.entries(weights).flatMap(([name, { tensors, adam }]) => [
      { name, kind: 'weights' as Kind, tensors },
      ...(adam ? (['mean', 'variance'] as const).map((kind) => ({ name, kind, tensors: adam[kind] })) : []),
    ])
    // Everything is checked before anything is replaced.
    const modules = modulesOf(weights.policy?.tensors ?? {})
    const shapes = shapesOf(facts, modules, form.rank)
    for (const { name, tensors } of loaded) {
      checkShapes(tensors, name === 'critic' ? { ...shapes, value_head: [facts.width + 1] } : shapes)
    }
    await this.reshape(form, modules)
    for (const part of loaded) await ranks.all('put', part)
  }

  private async loadWhole(parts: { name: string; kind: Kind; file: string }[]): Promise<void> {
    const { ranks } = this.workers
    for (const name of this.entries.keys()) await ranks.all('drop', { name })
    const isMoved = !this.entries.get('policy')!.isBase
    if (isMoved && !parts.some(({ name }) => name === 'policy')) await ranks.all('reload', {})
    for (const part of parts) await ranks.all('read', part)
  }

  private async reshape({ rank, alpha }: Form, modules: string[]): Promise<void> {
    const { facts, ranks } = this.workers
    await ranks.all('shape', { scale: alpha / rank, shapes: shapesOf(facts, modules, rank) })
    this.lora = { rank, alpha, modules }
    this.entries = new Map([['policy', { name: 'policy' }]])
  }

  private async get(name: string, kind: Kind): Promise<Tensors> {
    return (await this.workers.ranks.all('get', { name, kind }))[0]!
  }
}
