// Keeps prompts that are too long for the model away from it, and counts them.
import { codeOf, InputError, isInputError, messageOf, type Opening, type Task } from '@rlvr/core'
import type { Catalog } from './catalog.js'
import { type Log, plural, Tally } from './messages.js'

/** The survey at the start tokenises no more than this, and ends once so many prompts in a row fit. */
const SURVEY_CHARACTERS = 2_000_000
const SURVEY_TASKS = 5000
const ENOUGH_FITTING = 50
/** No vocabulary averages this many characters a token, so a longer prompt needs no measuring. */
const MAX_CHARACTERS_PER_TOKEN = 64
/** So many tasks in a row that the environment cannot open show that it is down. */
const MAX_UNANSWERED = 2

export interface Limits {
  promptTokens: number
  contextLength: number
}

export class Lengths {
  readonly skipped = new Tally()
  private reported = 0
  private unanswered = 0
  private readonly known = new Map<number, boolean>()

  constructor(
    private readonly catalog: Catalog,
    private readonly open: (task: Task) => Promise<Opening>,
    private readonly limits: Limits,
    private readonly log: Log,
  ) {}

  /** Every task passes through here before it is handed out, so nothing rests on the survey. */
  async fits(index: number): Promise<boolean> {
    if (!this.known.has(index)) {
      const problem = await this.measure(index)
      if (problem) this.skipped.add(() => `${this.catalog.place(index)}: ${problem}`)
      this.known.set(index, !problem)
    }
    return this.known.get(index)!
  }

  /** Measures from the longest text down, so that a bounded look finds nearly all that is too long. */
  async survey(tasks: number[], policy: 'skip' | 'refuse'): Promise<void> {
    const { sizes } = this.catalog
    const order = Uint32Array.from(tasks).sort((a, b) => sizes[b]! - sizes[a]!)
    let [characters, fitting, measured] = [0, 0, 0]
    for (const index of order) {
      if (fitting >= ENOUGH_FITTING || measured >= SURVEY_TASKS || characters >= SURVEY_CHARACTERS) break
      fitting = (await this.fits(index)) ? fitting + 1 : 0
      characters += Math.min(sizes[index]!, this.limits.promptTokens * MAX_CHARACTERS_PER_TOKEN)
      measured++
    }
    const isComplete = measured === order.length || fitting >= ENOUGH_FITTING
    if (policy === 'refuse' && this.skipped.count > 0) {
      throw this.refusal(
        `${isComplete ? '' : 'At least '}${plural(this.skipped.count, 'prompt')} cannot be used`,
        ' Or set data.longPrompts=skip.',
      )
    }
    this.report(isComplete ? '' : 'at least ')
  }

  refusal(problem: string, more = ''): InputError {
    return new InputError(`${problem}:${this.skipped.list(5)}\n${this.fix()}${more}`)
  }

  /** Says how many tasks were skipped so far, if that has changed. */
  report(qualifier = ''): void {
    if (this.skipped.count === this.reported) return
    const examples = this.reported === 0 ? `:${this.skipped.list(5)}\n${this.fix()}` : ' so far.'
    this.log.warn(
      `Skipping ${qualifier}${plural(this.skipped.count, 'task')} too long or unfit for the model${examples}`,
    )
    this.reported = this.skipped.count
  }

  /** Like `report`, but ever more rarely. */
  reportGrowth(): void {
    if (this.skipped.count >= 2 * this.reported) this.report()
  }

  private fix(): string {
    return `Prompts may have ${this.limits.promptTokens} tokens (data.maxPromptTokens) of the model's ${this.limits.contextLength}. Shorten them, or raise the limit.`
  }

  private async measure(index: number): Promise<string | undefined> {
    const { promptTokens } = this.limits
    const size = this.catalog.sizes[index]!
    if (size > promptTokens * MAX_CHARACTERS_PER_TOKEN) return `its prompt has ${plural(size, 'character')}`
    const task = this.catalog.task(index)
    try {
      const { length } = (await this.open(task)).promptIds
      this.unanswered = 0
      return length > promptTokens ? `its prompt has ${plural(length, 'token')}` : undefined
    } catch (error) {
      if (codeOf(error) === 'runaway-template') throw error
      // Such as a conversation that the chat template refuses, which would end the run when it was drawn.
      if (isInputError(error)) return `the environment refuses it (${messageOf(error)})`
      if (codeOf(error) === 'error') return messageOf(error)
      // An outage or a hang says nothing about the row.
      if (++this.unanswered >= MAX_UNANSWERED || !['timeout', 'infrastructure'].includes(String(codeOf(error))))
        throw error
      return undefined
    }
  }
}
