// Generates tasks a round at a time, and keeps those that pass every filter.
import { deriveSeed, InputError, type Task } from '@rlvr/core'
import { type Counts, FATES, type Fate } from './fates.js'
import { type Kind, lineOf, taskOf } from './kinds.js'
import { type Poser, pose } from './pose.js'
import { type GenerateOptions, kindOf } from './schema.js'
import { Seen } from './seen.js'
import { type Examiner, faultOf, isSame, isTrivial, tryOut } from './sieve.js'

/** One kind's past. It is plain JSON, for checkpoints. */
type History = {
  /** Lines that were kept. */
  kept: string[]
  /** Rounds since one was. */
  barren: number
}

export type GeneratorState = { round: number; counts: Counts; histories: Record<string, History> }

export class TaskGenerator {
  private readonly kinds: Kind[]
  readonly state: GeneratorState
  private readonly seen = new Map<Kind, Seen>()

  constructor(
    private readonly poser: Poser,
    private readonly examiner: Examiner,
    private readonly options: GenerateOptions,
    private readonly seed: number,
  ) {
    this.kinds = options.kinds.map((name) => kindOf(name, options))
    this.state = {
      round: 0,
      counts: Object.fromEntries(FATES.map((fate) => [fate, 0])) as Counts,
      histories: Object.fromEntries(options.kinds.map((name) => [name, { kept: [], barren: 0 }])),
    }
    for (const kind of this.kinds)
      this.seen.set(kind, new Seen((line, earlier) => isSame(examiner, kind, line, earlier)))
  }

  /** Checks that the verifier suits the recipes, and rules out their examples and the `heldOut` tasks. */
  async prepare(heldOut: readonly Task[]): Promise<void> {
    for (const [kind, seen] of this.seen) {
      for (const example of kind.examples) {
        const fault = await faultOf(this.examiner, taskOf(kind, example))
        if (fault) {
          throw new InputError(
            `the verifier cannot check the example "${example}" of the kind "${kind.name}" (${fault}). ` +
              'Fix the recipe, or use a verifier that reads its fields.',
          )
        }
      }
      for (const line of [...kind.examples, ...heldOut.flatMap((task) => lineOf(kind, task) ?? [])]) seen.add(line)
    }
  }

  restore(state: GeneratorState): void {
    Object.assign(this.state, structuredClone(state))
    for (const [kind, seen] of this.seen) for (const line of this.historyOf(kind).kept) seen.add(line)
  }

  /** The kinds that have not been given up. */
  get live(): Kind[] {
    return this.kinds.filter((kind) => this.historyOf(kind).barren < this.options.patience)
  }

  /** Takes the live kind that has the fewest tasks, so that an easy one does not crowd the others out. */
  async round(): Promise<Task[]> {
    const [kind] = this.live.toSorted((a, b) => this.historyOf(a).kept.length - this.historyOf(b).kept.length)
    const history = this.historyOf(kind!)
    const seed = deriveSeed(this.seed, this.state.round++)
    const request = { ...this.options, kind: kind!, kept: history.kept, seed, signal: this.examiner.signal }
    const kept = await this.measure(kind!, await this.screen(kind!, await pose(this.poser, request)), seed)
    for (const line of kept.keys()) {
      history.kept.push(line)
      this.seen.get(kind!)!.add(line)
    }
    history.barren = kept.size > 0 ? 0 : history.barren + 1
    return [...kept.values()]
  }

  private historyOf({ name }: Kind): History {
    return this.state.histories[name]!
  }

  /** The filters that need no model. A line that was only too hard or too easy may come again, as the policy changes. */
  private async screen(kind: Kind, lines: (string | undefined)[]): Promise<string[]> {
    const { examiner } = this
    const inRound = new Seen((line, earlier) => isSame(examiner, kind, line, earlier))
    const fateOf = async (line: string | undefined): Promise<Fate | undefined> => {
      if (line === undefined) return 'malformed'
      if ((await inRound.has(line)) || (await this.seen.get(kind)!.has(line))) return 'duplicate'
      if (await faultOf(examiner, taskOf(kind, line))) return 'uncheckable'
      inRound.add(line)
      return (await isTrivial(examiner, kind, line)) ? 'trivial' : undefined
    }
    const passed: string[] = []
    for (const line of lines) {
      const fate = await fateOf(line)
      if (fate) this.state.counts[fate]++
      else passed.push(line!)
    }
    return passed
  }

  /** The tasks of the right difficulty, by line. */
  private async measure(kind: Kind, lines: string[], seed: number): Promise<Map<string, Task>> {
    const { samples, lenient, minPassRate, maxPassRate } = this.options
    const tasks = lines.map((line) => taskOf(kind, line))
    const trials = samples > 0 ? await tryOut(this.examiner, tasks, { samples, lenient, seed }) : []
    const fateOf = (rate: number | null): Fate =>
      rate === null ? 'uncheckable' : rate < minPassRate ? 'tooHard' : rate > maxPassRate ? 'tooEasy' : 'kept'
    const kept = new Map<string, Task>()
    for (const [at, task] of tasks.entries()) {
      const trial = trials[at]
      const fate = trial ? fateOf(trial.passRate) : 'kept'
      this.state.counts[fate]++
      if (fate !== 'kept') continue
      // An accepted answer is what a supervised stage would teach. Every task has one or none has, as a file needs.
      const reference = task.reference ?? (minPassRate > 0 ? trial?.answer : undefined)
      const fields = { ...task.fields, ...(trial && { passRate: trial.passRate }) }
      kept.set(lines[at]!, { ...task, ...(reference !== undefined && { reference }), fields })
    }
    return kept
  }
}
